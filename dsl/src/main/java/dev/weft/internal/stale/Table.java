package dev.weft.internal.stale;

import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An array that was compiled into a kernel, and that Java code could change; or a value that was computed from one. */
public final class Table {
    // How far Math may take an element from what StrictMath gave the compiler, with room for some cancellation.
    private static final int FLOAT_ULPS = 1 << 4;
    private static final int DOUBLE_ULPS = 1 << 16;

    private final ClassPath classPath;
    private final String className;
    private final String path;
    private final boolean isApproximate;
    private final List<long[]> allowed = new ArrayList<>();
    private volatile @Nullable Verified verified;

    /** The objects at the path, and copies of them that were found right. */
    private record Verified(Object values, Object copy) {}

    Table(ClassPath classPath, String className, String path, boolean isApproximate) {
        this.classPath = classPath;
        this.className = className;
        this.path = path;
        this.isApproximate = isApproximate;
    }

    /** Several are allowed only for what a lambda has captured, whose variables have no names. */
    void allow(long[] numbers) {
        allowed.add(numbers);
    }

    /** After the first time this is one comparison of arrays, and allocates nothing. */
    public void requireUnchanged(KernelFacts kernel) {
        Verified last = verified;
        if (last == null || !same(last.values(), last.copy())) {
            verified = verify(kernel);
        }
    }

    private Verified verify(KernelFacts kernel) {
        @Nullable
        Object[] values = classPath
                .load(className)
                .map(owner -> FieldValues.follow(owner, path, kernel))
                .orElse(List.of())
                .toArray();
        @Nullable Object[] copy = (Object[]) copy(values);
        for (Object value : copy) {
            List<@Nullable Object> leaves = new ArrayList<>();
            flatten(value, leaves, kernel);
            if (allowed.stream().noneMatch(numbers -> matches(leaves, numbers))) {
                throw new UnsupportedKernelException(kernel.name() + " cannot be launched: " + className + "."
                        + path.replace(".*", "") + " does not hold the values of its initialiser, which were compiled"
                        + " into the kernel. Pass values that change as an array parameter.");
            }
        }
        return new Verified(values, copy);
    }

    @SuppressWarnings("ReferenceEquality") // A record's own equals may ignore a component.
    static boolean same(@Nullable Object value, @Nullable Object copy) {
        if (value instanceof Object[] elements && copy instanceof Object[] copies && elements.length == copies.length) {
            for (int i = 0; i < elements.length; i++) {
                if (!same(elements[i], copies[i])) {
                    return false;
                }
            }
            return true;
        }
        return value == copy || (value != null && value.getClass().isArray() && Objects.deepEquals(value, copy));
    }

    static Object copy(Object value) {
        if (!value.getClass().isArray()) {
            return value;
        }
        int length = Array.getLength(value);
        Object copy = Array.newInstance(value.getClass().componentType(), length);
        System.arraycopy(value, 0, copy, 0, length);
        if (copy instanceof Object[] elements) {
            for (int i = 0; i < length; i++) {
                if (elements[i] != null) {
                    elements[i] = copy(elements[i]);
                }
            }
        }
        return copy;
    }

    /** An array is its length and then its elements, and a record its components. */
    private static void flatten(@Nullable Object value, List<@Nullable Object> leaves, KernelFacts kernel) {
        if (value != null && value.getClass().isArray()) {
            leaves.add(Array.getLength(value));
            for (int i = 0; i < Array.getLength(value); i++) {
                flatten(Array.get(value, i), leaves, kernel);
            }
        } else if (value instanceof Record) {
            FieldValues.of(value, kernel).forEach(component -> flatten(component, leaves, kernel));
        } else {
            leaves.add(value);
        }
    }

    private boolean matches(List<@Nullable Object> leaves, long[] numbers) {
        return leaves.size() == numbers.length
                && IntStream.range(0, numbers.length).allMatch(i -> matches(leaves.get(i), numbers[i]));
    }

    @SuppressWarnings("EnumOrdinal")
    private boolean matches(@Nullable Object leaf, long bits) {
        return switch (leaf) {
            case Float value -> isNear(value, Float.intBitsToFloat((int) bits), FLOAT_ULPS * Math.ulp(value));
            case Double value -> isNear(value, Double.longBitsToDouble(bits), DOUBLE_ULPS * Math.ulp(value));
            case Boolean value -> value == (bits != 0);
            case Byte value -> value == (byte) bits;
            case Short value -> value == (short) bits;
            case Character value -> value == (char) bits;
            case Integer value -> value == (int) bits;
            case Long value -> value == bits;
            case Enum<?> value -> value.ordinal() == bits;
            case null, default -> false;
        };
    }

    private boolean isNear(double value, double compiled, double tolerance) {
        return Double.compare(value, compiled) == 0 || (isApproximate && Math.abs(value - compiled) < tolerance);
    }
}
