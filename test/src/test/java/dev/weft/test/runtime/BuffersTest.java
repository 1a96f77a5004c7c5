package dev.weft.test.runtime;

import static dev.weft.test.runtime.Work.counting;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
import dev.weft.StructArray;
import dev.weft.test.DeviceTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Copies to and from NIO buffers give what the buffers' own methods would. */
class BuffersTest {
    /** Odd, so that nothing is aligned. */
    private static final int MARGIN = 3;

    enum Side {
        LEFT,
        RIGHT
    }

    record Inner(short s, char c) {}

    record Mixed(byte b, Inner inner, double d, Side side, boolean flag) {}

    /**
     * Copies every kind of buffer that {@code put} has written, through a view of it, into the array and out again. What
     * is copied out must be what {@code put} wrote, and nothing around it may change.
     */
    private static <B extends Buffer> void roundTrips(
            DeviceArray array,
            int bytes,
            Consumer<ByteBuffer> put,
            Function<ByteBuffer, B> view,
            Consumer<B> copyFrom,
            Consumer<B> copyTo,
            Runnable check) {
        try (Arena pinned = array.device().newPinnedArena()) {
            List<IntFunction<ByteBuffer>> kinds = List.of(
                    ByteBuffer::allocate,
                    ByteBuffer::allocateDirect,
                    size -> pinned.allocate(size).fill((byte) 0).asByteBuffer());
            for (IntFunction<ByteBuffer> kind : kinds) {
                for (ByteOrder order : List.of(BIG_ENDIAN, LITTLE_ENDIAN)) {
                    Supplier<ByteBuffer> fresh = () -> kind.apply(bytes + 2 * MARGIN)
                            .order(order)
                            .position(MARGIN)
                            .limit(MARGIN + bytes);
                    ByteBuffer written = fresh.get();
                    put.accept(written);
                    B source =
                            view.apply(written.asReadOnlyBuffer().order(order).position(MARGIN));
                    copyFrom.accept(source);
                    check.run();

                    ByteBuffer read = fresh.get();
                    B target = view.apply(read);
                    copyTo.accept(target);
                    assertEquals(List.of(0, 0), List.of(source.remaining(), target.remaining()));
                    assertEquals(-1, written.clear().mismatch(read.clear()), order::toString);
                }
            }
        }
    }

    /** As itself and as bytes. */
    private static <A extends DeviceArray, B extends Buffer> void roundTrips(
            A array,
            int bytes,
            Consumer<ByteBuffer> put,
            Function<ByteBuffer, B> view,
            BiConsumer<A, B> copyFrom,
            BiConsumer<A, B> copyTo,
            Consumer<A> check) {
        Runnable checked = () -> check.accept(array);
        roundTrips(
                array, bytes, put, view, in -> copyFrom.accept(array, in), out -> copyTo.accept(array, out), checked);
        roundTrips(array, bytes, put, buffer -> buffer, array::copyFrom, array::copyTo, checked);
    }

    @DeviceTest
    void integersKeepTheirValuesInEitherOrder(Device device) {
        ByteArray bytes = ByteArray.allocate(device, 2);
        roundTrips(
                bytes,
                2,
                buffer -> buffer.put((byte) 1).put((byte) -2),
                buffer -> buffer,
                bytes::copyFrom,
                bytes::copyTo,
                () -> assertArrayEquals(new byte[] {1, -2}, bytes.toArray()));
        roundTrips(
                ShortArray.allocate(device, 2),
                4,
                buffer -> buffer.putShort((short) 1).putShort((short) -2),
                ByteBuffer::asShortBuffer,
                ShortArray::copyFrom,
                ShortArray::copyTo,
                array -> assertArrayEquals(new short[] {1, -2}, array.toArray()));
        roundTrips(
                IntArray.allocate(device, 5).slice(1, 3),
                8,
                buffer -> buffer.putInt(0x01020304).putInt(-2),
                ByteBuffer::asIntBuffer,
                IntArray::copyFrom,
                IntArray::copyTo,
                array -> assertArrayEquals(new int[] {0x01020304, -2}, array.toArray()));
        roundTrips(
                LongArray.allocate(device, 2),
                16,
                buffer -> buffer.putLong(0x0102030405060708L).putLong(-2),
                ByteBuffer::asLongBuffer,
                LongArray::copyFrom,
                LongArray::copyTo,
                array -> assertArrayEquals(new long[] {0x0102030405060708L, -2}, array.toArray()));
    }

    @DeviceTest
    void floatingPointKeepsItsValuesInEitherOrder(Device device) {
        float[] values = {1.5f, -0.375f};
        Consumer<ByteBuffer> floats = buffer -> buffer.putFloat(1.5f).putFloat(-0.375f);
        roundTrips(
                FloatArray.allocate(device, 2),
                8,
                floats,
                ByteBuffer::asFloatBuffer,
                FloatArray::copyFrom,
                FloatArray::copyTo,
                array -> assertArrayEquals(values, array.toArray()));
        roundTrips(
                DoubleArray.allocate(device, 2),
                16,
                buffer -> buffer.putDouble(Math.PI).putDouble(-0.0),
                ByteBuffer::asDoubleBuffer,
                DoubleArray::copyFrom,
                DoubleArray::copyTo,
                array -> assertArrayEquals(new double[] {Math.PI, -0.0}, array.toArray()));
        roundTrips(
                HalfArray.allocate(device, 2),
                4,
                buffer -> buffer.putShort((short) 0x3E00).putShort((short) 0xB600),
                ByteBuffer::asShortBuffer,
                HalfArray::copyFrom,
                HalfArray::copyTo,
                array -> assertArrayEquals(values, array.toArray()));
        BFloat16Array brains = BFloat16Array.allocate(device, 2);
        roundTrips(
                brains,
                8,
                floats,
                ByteBuffer::asFloatBuffer,
                brains::copyFrom,
                brains::copyTo,
                () -> assertArrayEquals(values, brains.toArray()));
    }

    @DeviceTest
    void eachComponentOfARecordIsInTheBuffersOrder(Device device) {
        Mixed value = new Mixed((byte) 1, new Inner((short) 2, 'c'), 4.5, Side.RIGHT, true);
        Consumer<ByteBuffer> put = buffer -> buffer.put(new byte[] {1, 0})
                .putShort((short) 2)
                .putChar('c')
                .put(new byte[2])
                .putDouble(4.5)
                .putInt(1)
                .put(new byte[] {1, 0, 0, 0});
        StructArray<Mixed> array = StructArray.allocate(device, Mixed.class, 2);
        roundTrips(
                array,
                48,
                put.andThen(put),
                buffer -> buffer,
                array::copyFrom,
                array::copyTo,
                () -> assertEquals(List.of(value, value), List.of(array.toArray())));
    }

    @DeviceTest
    void aBufferOverAJavaArrayIsReadFromItsPositionToItsLimit(Device device) {
        float[] values = {0, 1, 2, 3, 4, 5};
        FloatBuffer window = FloatBuffer.wrap(values).slice(1, 5).position(1).limit(3);
        assertArrayEquals(new float[] {2, 3}, FloatArray.of(device, window).toArray());
        HalfArray halves = HalfArray.of(device, window.position(1));
        halves.copyTo(window.limit(5).position(3));
        assertArrayEquals(new float[] {0, 1, 2, 3, 2, 3}, values);
        assertEquals(0, FloatArray.of(device, window).length());
    }

    @DeviceTest
    void aLongCopyKeepsEveryElementInPlace(Device device) {
        int[] values = counting(0, 2_500_001);
        IntBuffer buffer = ByteBuffer.allocate(4 * values.length).asIntBuffer();
        IntArray array = IntArray.of(device, buffer.put(values).flip());
        assertArrayEquals(values, array.toArray());
        IntBuffer copy = ByteBuffer.allocate(4 * values.length).asIntBuffer();
        array.copyTo(copy);
        assertEquals(-1, buffer.flip().mismatch(copy.flip()));
    }

    @DeviceTest
    void aCopyThatFailsLeavesThePosition(Device device) {
        IntArray array = IntArray.allocate(device, 2);
        IntBuffer unflipped = IntBuffer.allocate(2).put(1).put(2);
        String message = assertThrows(IllegalArgumentException.class, () -> array.copyFrom(unflipped))
                .getMessage();
        assertTrue(message.contains("2 elements and a buffer with 0 remaining"), message);
        assertThrows(IllegalArgumentException.class, () -> array.copyTo(ByteBuffer.allocate(9)));

        ByteBuffer buffer = ByteBuffer.allocate(8);
        assertThrows(ReadOnlyBufferException.class, () -> array.copyTo(buffer.asReadOnlyBuffer()));
        WorkKernels.add(device, Range.of(3), array, 1, array);
        assertThrows(KernelException.class, () -> array.copyTo(buffer));
        array.close();
        assertThrows(IllegalStateException.class, () -> array.copyFrom(buffer));
        assertEquals(0, buffer.position());
    }

    @DeviceTest
    void partsOfJavaArraysAndSegmentsAreCopied(Device device) {
        HalfArray halves = HalfArray.of(device, new float[] {1, 2, 3, 4}, 1, 3);
        float[] target = {9, 9, 9, 9};
        halves.copyTo(target, 2);
        assertArrayEquals(new float[] {9, 9, 2, 3}, target);
        halves.copyFrom(target, 1);
        assertArrayEquals(new float[] {9, 2}, halves.toArray());
        assertThrows(IndexOutOfBoundsException.class, () -> halves.copyTo(target, 3));
        assertThrows(IndexOutOfBoundsException.class, () -> ByteArray.of(device, new byte[2], 2, 1));

        MemorySegment bytes = MemorySegment.ofArray(new byte[] {1, 2, 0, 0, 3, 0});
        assertArrayEquals(new short[] {513, 0, 3}, ShortArray.of(device, bytes).toArray());
        assertThrows(IllegalArgumentException.class, () -> IntArray.of(device, bytes));
    }
}
