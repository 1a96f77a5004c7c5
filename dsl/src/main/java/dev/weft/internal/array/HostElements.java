package dev.weft.internal.array;

import dev.weft.backend.Carrier;
import dev.weft.internal.memory.Allocation;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongUnaryOperator;

/** Single elements as the host sees them: each access is a transfer. */
final class HostElements implements Elements {
    private final Allocation allocation;
    private final ReentrantLock atomics;

    HostElements(Allocation allocation) {
        this(allocation, new ReentrantLock());
    }

    private HostElements(Allocation allocation, ReentrantLock atomics) {
        this.allocation = allocation;
        this.atomics = atomics;
    }

    @Override
    public int elementBytes() {
        return allocation.shape().elementBytes();
    }

    @Override
    public Elements resized(int elementBytes) {
        Carrier bits = switch (elementBytes) {
            case Byte.BYTES -> Carrier.BYTE;
            case Short.BYTES -> Carrier.SHORT;
            case Integer.BYTES -> Carrier.INT;
            default -> Carrier.LONG;
        };
        return new HostElements(allocation.as(bits), atomics);
    }

    @Override
    public long get(long index) {
        long[] bits = {0};
        read(index, MemorySegment.ofArray(bits));
        return bits[0];
    }

    @Override
    public void set(long index, long bits) {
        // Or an atomic that has read the old value would write over this one.
        atomics.lock();
        try {
            write(index, MemorySegment.ofArray(new long[] {bits}));
        } finally {
            atomics.unlock();
        }
    }

    @Override
    public long getAcquire(long index) {
        return get(index);
    }

    @Override
    public void setRelease(long index, long bits) {
        set(index, bits);
    }

    @Override
    public long getAndUpdate(long index, LongUnaryOperator update) {
        atomics.lock();
        try {
            long old = get(index);
            set(index, update.applyAsLong(old));
            return old;
        } finally {
            atomics.unlock();
        }
    }

    @Override
    public void getRecord(long index, byte[] bytes) {
        read(index, MemorySegment.ofArray(bytes));
    }

    @Override
    public void setRecord(long index, byte[] bytes) {
        write(index, MemorySegment.ofArray(bytes));
    }

    private void read(long index, MemorySegment target) {
        allocation.read(index, 1, (element, done) -> target.copyFrom(element));
    }

    private void write(long index, MemorySegment source) {
        allocation.write(index, 1, (element, done) -> element.copyFrom(source.asSlice(0, element.byteSize())));
    }
}
