package dev.weft.benchmarks.wide;

import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.StructArray;
import dev.weft.benchmarks.Element;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An array that a kernel takes: its Java original, and how a device holds it. An output starts as zeros. */
public record Buffer(
        MemorySegment host,
        Element element,
        boolean output,
        List<Integer> extents,
        @Nullable Class<? extends Record> struct) {
    /** Takes an array of primitives. Shorts are the bits of halves. */
    public static Buffer in(Object array) {
        return of(array, false);
    }

    public static Buffer out(Object array) {
        return of(array, true);
    }

    private static Buffer of(Object array, boolean output) {
        return switch (array) {
            case byte[] a -> new Buffer(MemorySegment.ofArray(a), Element.BYTE, output, List.of(), null);
            case short[] a -> new Buffer(MemorySegment.ofArray(a), Element.HALF, output, List.of(), null);
            case int[] a -> new Buffer(MemorySegment.ofArray(a), Element.INT, output, List.of(), null);
            case long[] a -> new Buffer(MemorySegment.ofArray(a), Element.LONG, output, List.of(), null);
            case float[] a -> new Buffer(MemorySegment.ofArray(a), Element.FLOAT, output, List.of(), null);
            case double[] a -> new Buffer(MemorySegment.ofArray(a), Element.DOUBLE, output, List.of(), null);
            default -> throw new IllegalArgumentException("Not an array of numbers: " + array);
        };
    }

    public Buffer bfloat16s() {
        return new Buffer(host, Element.BFLOAT16, output, extents, struct);
    }

    public Buffer view(Integer... shape) {
        return new Buffer(host, element, output, List.of(shape), struct);
    }

    /** The numbers are the components of one record after another. */
    public Buffer structs(Class<? extends Record> type) {
        return new Buffer(host, element, output, extents, type);
    }

    DeviceArray allocate(Device device) {
        long length = host.byteSize() / element.bytes;
        if (struct != null) {
            return StructArray.allocate(device, struct, length / numbersIn(struct));
        }
        return switch (element) {
            case BYTE -> ByteArray.allocate(device, length);
            case INT -> IntArray.allocate(device, length);
            case LONG -> LongArray.allocate(device, length);
            case HALF -> HalfArray.allocate(device, length);
            case BFLOAT16 -> BFloat16Array.allocate(device, length);
            case FLOAT -> FloatArray.allocate(device, length);
            case DOUBLE -> DoubleArray.allocate(device, length);
        };
    }

    private static int numbersIn(Class<?> type) {
        return type.isRecord()
                ? Stream.of(type.getRecordComponents())
                        .mapToInt(part -> numbersIn(part.getType()))
                        .sum()
                : 1;
    }
}
