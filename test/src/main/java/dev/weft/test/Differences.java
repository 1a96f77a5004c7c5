package dev.weft.test;

import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.DeviceArray;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.ShortArray;
import dev.weft.StructArray;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.platform.commons.support.ReflectionSupport;

/** Finds and words the differences between two arrays of one type and length. */
final class Differences {
    private static final int SHOWN = 10;

    private final DeviceArray kind;
    private final long tolerance;
    private final List<String> first = new ArrayList<>();

    private Differences(DeviceArray kind, long tolerance) {
        this.kind = kind;
        this.tolerance = tolerance;
    }

    static Optional<String> between(DeviceArray expected, DeviceArray actual, long tolerance) {
        Differences differences = new Differences(expected, tolerance);
        Object expectedElements = elements(expected);
        Object actualElements = elements(actual);
        int count = 0;
        for (int i = 0; i < expected.length(); i++) {
            Object wanted = Array.get(expectedElements, i);
            Object found = Array.get(actualElements, i);
            if (!wanted.equals(found) && differences.differ("[" + i + "]", wanted, found)) {
                count++;
            }
        }
        return count == 0
                ? Optional.empty()
                : Optional.of((count == 1 ? "1 element differs" : count + " elements differ") + "\n  "
                        + String.join("\n  ", differences.first));
    }

    static String ulps(long count) {
        return Long.toUnsignedString(count) + (count == 1 ? " ulp" : " ulps");
    }

    private static Object elements(DeviceArray array) {
        return switch (array) {
            case ByteArray bytes -> bytes.toArray();
            case ShortArray shorts -> shorts.toArray();
            case IntArray ints -> ints.toArray();
            case LongArray longs -> longs.toArray();
            case HalfArray halves -> halves.toArray();
            case BFloat16Array bfloats -> bfloats.toArray();
            case FloatArray floats -> floats.toArray();
            case DoubleArray doubles -> doubles.toArray();
            case StructArray<?> records -> records.toArray();
        };
    }

    private boolean differ(String place, Object expected, Object actual) {
        if (expected instanceof Record && expected.getClass() == actual.getClass()) {
            boolean any = false;
            for (RecordComponent component : expected.getClass().getRecordComponents()) {
                any |= differ(
                        place + "." + component.getName(),
                        ReflectionSupport.invokeMethod(component.getAccessor(), expected),
                        ReflectionSupport.invokeMethod(component.getAccessor(), actual));
            }
            return any;
        }
        if (expected.getClass().isArray()
                && expected.getClass() == actual.getClass()
                && Array.getLength(expected) == Array.getLength(actual)) {
            boolean any = false;
            for (int i = 0; i < Array.getLength(expected); i++) {
                any |= differ(place + "[" + i + "]", Array.get(expected, i), Array.get(actual, i));
            }
            return any;
        }
        if (expected.equals(actual)) {
            return false;
        }
        String line = place + " is " + actual + ", expected " + expected;
        if (isFiniteFloatingPoint(expected) && isFiniteFloatingPoint(actual)) {
            long from = ordinal((Number) expected);
            long to = ordinal((Number) actual);
            // Doubles of opposite signs may be more than Long.MAX_VALUE apart.
            long distance = Math.max(from, to) - Math.min(from, to);
            if (Long.compareUnsigned(distance, tolerance) <= 0) {
                return false;
            }
            line += " (" + ulps(distance) + ")";
        }
        if (first.size() < SHOWN) {
            first.add(line);
        }
        return true;
    }

    private static boolean isFiniteFloatingPoint(Object value) {
        return (value instanceof Float || value instanceof Double) && Double.isFinite(((Number) value).doubleValue());
    }

    /** Numbers the values of the stored type in order, from 0 for positive zero. */
    private long ordinal(Number value) {
        long magnitude = switch (value) {
            case Double wide -> Double.doubleToRawLongBits(Math.abs(wide));
            case Float half when kind instanceof HalfArray -> Float.floatToFloat16(Math.abs(half));
            case Float brain when kind instanceof BFloat16Array -> Float.floatToRawIntBits(Math.abs(brain)) >> 16;
            default -> Float.floatToRawIntBits(Math.abs(value.floatValue()));
        };
        return Math.copySign(1, value.doubleValue()) < 0 ? ~magnitude : magnitude;
    }
}
