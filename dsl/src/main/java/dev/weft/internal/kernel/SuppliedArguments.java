package dev.weft.internal.kernel;

import dev.weft.Device;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.backend.KernelFacts.Parameter;
import dev.weft.internal.array.DeviceConstants;
import dev.weft.internal.array.Region;
import dev.weft.internal.stale.HostValue;
import dev.weft.spi.KernelDescription;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The arguments of a kernel that its launcher does not pass: stand-ins for arrays that are absent, the JVM's
 * constants, and the array of the numbers that a driver has no room for.
 */
public final class SuppliedArguments {
    static final SuppliedArguments NONE = new SuppliedArguments(List.of(), List.of(), new int[0]);

    private final List<OptionalArray> optional;
    private final List<HostValue> hostValues;
    private final int[] spilled;

    /** As {@link KernelDescription#optionalArray} takes it. */
    record OptionalArray(int number, Class<?> carrier, boolean isNullable) {}

    /** The launch that is being collected. */
    public interface Sink {
        void scalar(long bits);

        void dense(Region region);

        /** One of the arrays and views so far. */
        Region region(int number);

        /** One of the numbers so far. */
        long word(int number);
    }

    SuppliedArguments(List<OptionalArray> optional, List<HostValue> hostValues, int[] spilled) {
        this.spilled = spilled;
        this.optional = List.copyOf(optional);
        this.hostValues = List.copyOf(hostValues);
    }

    public boolean isEmpty() {
        return optional.isEmpty() && hostValues.isEmpty() && spilled.length == 0;
    }

    public boolean isNullable(int array) {
        return optional.stream().anyMatch(each -> each.number == array && each.isNullable);
    }

    /** Passes a zero or an empty array for each of the parameters that follow so many words. */
    public void skip(KernelFacts kernel, int words, int count, Device device, Sink launch) {
        int word = 0;
        int array = 0;
        int left = count;
        for (Parameter parameter : kernel.parameters()) {
            if (word >= words && left-- > 0) {
                passNothing(parameter, array, device, launch);
            }
            word += parameter.words();
            array += parameter instanceof ArrayParameter ? 1 : 0;
        }
    }

    private void passNothing(Parameter parameter, int number, Device device, Sink launch) {
        if (parameter instanceof ArrayParameter array) {
            launch.dense(standIn(
                    optional.stream()
                            .filter(each -> each.number == number)
                            .findFirst()
                            .orElseThrow(),
                    device));
            // A view's extents, then its strides.
            for (int i = 0; i < 2 * array.rank(); i++) {
                launch.scalar(i < array.rank() ? 0 : 1);
            }
        } else {
            launch.scalar(0);
        }
    }

    /** Adds all that follows the launcher's arguments. */
    public void append(KernelFacts kernel, Device device, Sink launch) {
        for (OptionalArray array : optional) {
            if (array.isNullable) {
                launch.scalar(launch.region(array.number).equals(standIn(array, device)) ? 0 : 1);
            }
        }
        for (HostValue value : hostValues) {
            HostValue.Found found = value.get(kernel);
            if (found.copy().getClass().isArray()) {
                passTable(kernel, value, found, device, launch);
            } else {
                launch.scalar(bits(found.copy()));
            }
        }
        if (spilled.length > 0) {
            launch.dense(constantsOf(device)
                    .longs(IntStream.of(spilled).mapToLong(launch::word).toArray()));
        }
    }

    private static void passTable(
            KernelFacts kernel, HostValue value, HostValue.Found table, Device device, Sink launch) {
        List<Integer> extents = new ArrayList<>();
        Object first = table.copy();
        for (Class<?> type = first.getClass(); type.isArray(); type = type.componentType()) {
            extents.add(first == null ? 0 : Array.getLength(first));
            first = extents.getLast() == 0 ? null : Array.get(first, 0);
        }
        try {
            launch.dense(constantsOf(device).table(value.name(), table.copy(), table.types(), extents));
        } catch (NullPointerException | IllegalArgumentException e) {
            throw (UnsupportedKernelException) value.refusal(
                            kernel, "is a table, so it must have rows of one length, and no nulls. " + e.getMessage())
                    .initCause(e);
        }
        if (extents.size() > 1) {
            extents.forEach(launch::scalar);
        }
    }

    void requireUnchanged(KernelFacts kernel) {
        for (int i = 0; i < hostValues.size(); i++) {
            hostValues.get(i).requireUnchanged(kernel);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private static long bits(Object value) {
        return switch (value) {
            case Float number -> Float.floatToRawIntBits(number);
            case Double number -> Double.doubleToRawLongBits(number);
            case Boolean flag -> flag ? 1 : 0;
            case Character character -> character;
            case Enum<?> constant -> constant.ordinal();
            default -> ((Number) value).longValue();
        };
    }

    private static Region standIn(OptionalArray array, Device device) {
        return constantsOf(device).empty(array.carrier);
    }

    private static DeviceConstants constantsOf(Device device) {
        return ((DeviceConstants.Owner) device).constants();
    }
}
