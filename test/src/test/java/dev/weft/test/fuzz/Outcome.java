package dev.weft.test.fuzz;

import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.ShortArray;
import dev.weft.test.fuzz.Type.Primitive;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What came of running a random kernel on the inputs that belong to its seed. */
sealed interface Outcome {
    int LENGTH = Buffer.ROWS * Buffer.ROW_LENGTH;

    /** Every element of every array. Boxes are equal when their bits are, except that all NaNs are alike. */
    record Finished(List<Object> elements) implements Outcome {
        @Override
        public String toString() {
            return "no fault";
        }
    }

    record Faulted(int line, long item, long index, long length) implements Outcome {}

    /** Anything that no random kernel should cause, a race among them. */
    record Broke(String message) implements Outcome {}

    static Outcome of(RandomKernel kernel, Class<?> launchers, Device device) throws ReflectiveOperationException {
        Values values = new Values(new Dice(~kernel.seed()));
        List<DeviceArray> arrays = new ArrayList<>(List.of(LongArray.allocate(device, LENGTH)));
        Buffer.ALL.forEach(buffer -> arrays.add(upload(device, buffer, values)));
        List<Object> arguments = new ArrayList<>(List.of(device, range(kernel.size())));
        arguments.addAll(arrays);
        Primitive.ALL.forEach(type -> arguments.add(values.boxed(type)));
        try {
            launcher(launchers).invoke(null, arguments.toArray());
            device.synchronize();
            return new Finished(download(arrays));
        } catch (KernelException fault) {
            return fault.getMessage().matches(".*(data race|nothing has written).*")
                    ? new Broke(fault.getMessage())
                    : new Faulted(
                            fault.line(),
                            fault.workItem(),
                            fault.index().orElse(0),
                            fault.length().orElse(0));
        } catch (InvocationTargetException refused) {
            return new Broke(refused.getCause().toString());
        } catch (RuntimeException thrown) {
            return new Broke(thrown.toString());
        } finally {
            arrays.forEach(DeviceArray::close);
        }
    }

    default Optional<String> differenceFrom(Outcome expected) {
        if (this instanceof Finished(List<Object> actual) && expected instanceof Finished(List<Object> wanted)) {
            return IntStream.range(0, wanted.size())
                    .filter(at -> !wanted.get(at).equals(actual.get(at)))
                    .mapToObj(at -> (at < LENGTH ? "out" : Buffer.ALL.get(at / LENGTH - 1)) + "[" + at % LENGTH
                            + "] is " + actual.get(at) + ", not " + wanted.get(at))
                    .findFirst();
        }
        return equals(expected) ? Optional.empty() : Optional.of(this + ", not " + expected);
    }

    private static Range range(List<Long> size) {
        return switch (size.size()) {
            case 1 -> Range.of(size.get(0));
            case 2 -> Range.of(size.get(0), size.get(1));
            default -> Range.of(size.get(0), size.get(1), size.get(2));
        };
    }

    private static Method launcher(Class<?> launchers) {
        return Stream.of(launchers.getMethods())
                .filter(method -> method.getName().equals("run") && method.getParameterTypes()[0] == Device.class)
                .findFirst()
                .orElseThrow();
    }

    private static DeviceArray upload(Device device, Buffer buffer, Values values) {
        Object data = Array.newInstance(Class.forPrimitiveName(buffer.element.toString()), LENGTH);
        for (int i = 0; i < LENGTH; i++) {
            Array.set(data, i, values.boxed(buffer.element));
        }
        return switch (buffer) {
            case BYTES -> ByteArray.of(device, (byte[]) data);
            case SHORTS -> ShortArray.of(device, (short[]) data);
            case INTS -> IntArray.of(device, (int[]) data);
            case LONGS -> LongArray.of(device, (long[]) data);
            case HALVES -> HalfArray.of(device, (float[]) data);
            case BFLOATS -> BFloat16Array.of(device, (float[]) data);
            case FLOATS -> FloatArray.of(device, (float[]) data);
            case DOUBLES -> DoubleArray.of(device, (double[]) data);
        };
    }

    private static List<Object> download(List<DeviceArray> arrays) throws ReflectiveOperationException {
        List<Object> elements = new ArrayList<>();
        for (DeviceArray array : arrays) {
            Object data = array.getClass().getMethod("toArray").invoke(array);
            IntStream.range(0, LENGTH).forEach(i -> elements.add(Array.get(data, i)));
        }
        return elements;
    }
}
