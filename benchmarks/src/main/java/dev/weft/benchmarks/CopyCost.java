package dev.weft.benchmarks;

import static dev.weft.benchmarks.RawOpenCl.check;
import static org.lwjgl.opencl.CL10.*;

import dev.weft.Device;
import dev.weft.IntArray;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Copies of one large array to the device and back. */
final class CopyCost implements AutoCloseable {
    /** The seconds for one copy each way. */
    record Times(Duel up, Duel down) {}

    /** One way of copying between a side's memory on the host and its array on the device. */
    private record Side(MemorySegment host, Runnable up, Runnable down) {}

    private final RawOpenCl raw;
    private final Arena pinned;
    private final IntArray array;
    private final long buffer;
    private final MemorySegment expected;

    CopyCost(Device device, RawOpenCl raw, int ints) {
        this.raw = raw;
        pinned = device.newPinnedArena();
        array = IntArray.allocate(device, ints);
        expected = MemorySegment.ofArray(new SplittableRandom(1).ints(ints).toArray());
        buffer = raw.buffer(CL_MEM_READ_WRITE, bytes());
    }

    long bytes() {
        return expected.byteSize();
    }

    /** The raw side has ordinary native memory, since LWJGL's calls that take a Java array first copy all of it. */
    Times javaArrays(int rounds) {
        int[] values = new int[(int) array.length()];
        try (Arena arena = Arena.ofConfined()) {
            return measure(
                    rounds,
                    new Side(MemorySegment.ofArray(values), () -> array.copyFrom(values), () -> array.copyTo(values)),
                    rawSide(arena.allocate(bytes())));
        }
    }

    Times pinnedMemory(int rounds) {
        MemorySegment ours = pinned.allocate(bytes());
        return measure(
                rounds,
                new Side(ours, () -> array.copyFrom(ours), () -> array.copyTo(ours)),
                rawSide(raw.pinned(bytes())));
    }

    private Side rawSide(MemorySegment host) {
        return new Side(
                host,
                () -> check(clEnqueueWriteBuffer(raw.queue, buffer, true, 0, host.asByteBuffer(), null, null)),
                () -> check(clEnqueueReadBuffer(raw.queue, buffer, true, 0, host.asByteBuffer(), null, null)));
    }

    private Times measure(int rounds, Side weft, Side other) {
        array.fill(0);
        weft.host().copyFrom(expected);
        other.host().copyFrom(expected);
        Duel up = Duel.of(1, rounds, () -> Duel.seconds(weft.up()), () -> Duel.seconds(other.up()));
        requireArrival(weft);
        requireArrival(other);
        Duel down = Duel.of(1, rounds, () -> Duel.seconds(weft.down()), () -> Duel.seconds(other.down()));
        requireArrival(weft);
        requireArrival(other);
        return new Times(up, down);
    }

    private void requireArrival(Side side) {
        side.host().fill((byte) 0);
        side.down().run();
        Duel.requireRight(side.host().mismatch(expected) < 0, "Copying");
    }

    @Override
    public void close() {
        array.close();
        pinned.close();
    }
}
