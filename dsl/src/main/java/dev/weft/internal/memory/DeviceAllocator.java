package dev.weft.internal.memory;

import dev.weft.DeviceOutOfMemoryException;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.SharedMemory;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.memory.BufferPool.Sized;
import dev.weft.internal.queue.DeviceContext;
import dev.weft.internal.queue.Fence;
import dev.weft.internal.queue.TrackedBuffer;
import dev.weft.internal.threads.Background;
import java.lang.foreign.MemorySegment;
import java.lang.ref.PhantomReference;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A device's memory. A buffer is <em>open</em> while the user may use it, <em>closing</em> while commands still do, then
 * <em>pooled</em>, and at last <em>evicted</em>, until the reaper gives it back to the driver. Guarded by the device's
 * lock.
 */
public final class DeviceAllocator {
    private static final long MAX_SLACK = 1L << 30;

    /** From this size, a driver may take long to allocate. */
    private static final long SLOW_BYTES = 256 << 20;

    /** Of every open device, since several may share one memory. */
    private static final Set<DeviceAllocator> ALL = ConcurrentHashMap.newKeySet();

    private final DeviceContext device;
    private final DeviceFacts facts;

    /** How much may sit in the pool, and how much may be closing before allocation waits. */
    private final long slack;

    private final BufferPool pool;
    private final Set<AllocationState> blocks = new HashSet<>();
    private final List<Sized> evicted = new ArrayList<>();

    /** Held while evicted buffers are freed. Taken before the device's lock. */
    private final ReentrantLock freeing = new ReentrantLock();

    private long heldBytes;
    private long openBytes;
    private long closingBytes;
    private long collectAt;

    /** An allocation's buffer, which for a pooled one may be larger than was asked for. */
    final class AllocationState extends TrackedBuffer {
        /** What it takes of Weft's memory, which is nothing if another library owns it. */
        private final long capacity;

        private final long extent;
        private final PhantomReference<Object> owner;

        private AllocationState(Buffer buffer, long capacity, long bytes, Object owner) {
            super(buffer, bytes, capacity > 0 && buffer.hostMemory() == null);
            this.capacity = capacity;
            this.extent = Math.max(capacity, bytes);
            this.owner = new PhantomReference<>(owner, null);
        }

        boolean isWrapped() {
            return capacity == 0;
        }

        private boolean isDropped() {
            return owner.refersTo(null);
        }

        void close() {
            if (!isClosed()) {
                openBytes -= capacity;
                closingBytes += capacity;
                retire();
            }
        }

        @Override
        protected void recycle() {
            takeBack(this);
        }
    }

    DeviceAllocator(DeviceContext device) {
        this.device = device;
        facts = device.facts;
        slack = Math.min(facts.globalMemoryBytes() / 8, MAX_SLACK);
        pool = new BufferPool(slack);
        collectAt = 2 * slack;
        ALL.add(this);
    }

    /** Called without the lock. The block counts as dropped once {@code owner} is unreachable. */
    AllocationState allocate(BufferShape shape, Object owner) {
        try (var visit = device.visit()) {
            if (shape.elements() > facts.maxAllocationBytes() / shape.elementBytes()) {
                BigInteger bytes =
                        BigInteger.valueOf(shape.elements()).multiply(BigInteger.valueOf(shape.elementBytes()));
                throw new DeviceOutOfMemoryException("Cannot allocate " + bytes + " bytes on " + facts
                        + ": the limit for one array is " + facts.maxAllocationBytes() + " bytes.");
            }
            keepPace(shape.bytes());
            try {
                return obtain(visit.driver(), shape, owner);
            } catch (DeviceOutOfMemoryException first) {
                makeRoom();
                return obtain(visit.driver(), shape, owner);
            }
        }
    }

    /** Tracks a buffer that another library owns. Called during a visit. */
    AllocationState adopt(Buffer wrapped, long bytes, Object owner) {
        AllocationState block = new AllocationState(wrapped, 0, bytes, owner);
        try (var _ = device.locked()) {
            blocks.add(block);
        }
        return block;
    }

    /** Of this device, and of the others that are open on its memory. */
    List<DeviceAllocator> sharers() {
        return ALL.stream().filter(other -> other.facts.id().equals(facts.id())).toList();
    }

    /** Waits for the work of closed arrays that wrap any of this memory. Called without the lock. */
    void awaitClosedWraps(SharedMemory memory, long address, long bytes) {
        try (var _ = device.locked()) {
            blocksOver(memory, address, bytes)
                    .filter(block -> block.isWrapped() && block.isClosed())
                    .flatMap(block -> block.conflicts(true).stream())
                    .toList()
                    .forEach(Fence::await);
        }
    }

    /** Throws the reason, as a clause, if any of this memory is an array's or the pool's. Called without the lock. */
    void requireUnused(SharedMemory memory, long address, long bytes) {
        try (var _ = device.locked()) {
            List<AllocationState> users = blocksOver(memory, address, bytes).toList();
            if (users.stream().anyMatch(AllocationState::isWrapped)) {
                throw new IllegalArgumentException(
                        "another array wraps some of it. Close that first, or wrap the whole once and take slices");
            } else if (!users.isEmpty()
                    || Stream.concat(pool.contents().stream(), evicted.stream())
                            .anyMatch(spare ->
                                    overlap(memory.addressOf(spare.buffer()), spare.bytes(), address, bytes))) {
                throw new IllegalArgumentException("Weft allocated it. Use its array, or a slice of that");
            }
        }
    }

    private Stream<AllocationState> blocksOver(SharedMemory memory, long address, long bytes) {
        return blocks.stream().filter(block -> overlap(memory.addressOf(block.buffer()), block.extent, address, bytes));
    }

    /** Addresses are unsigned. */
    private static boolean overlap(long one, long oneBytes, long other, long otherBytes) {
        return oneBytes > 0
                && (Long.compareUnsigned(other - one, oneBytes) < 0
                        || Long.compareUnsigned(one - other, otherBytes) < 0);
    }

    /**
     * A driver that takes the host's memory may never refuse, and the collector does not see that memory run short. So
     * the host is kept from running far ahead of the frees, and dropped arrays are looked for whenever use has doubled.
     */
    private void keepPace(long bytes) {
        if (facts.kind() != DeviceFacts.Kind.DISCRETE_GPU && hasDoubled(bytes)) {
            System.gc();
            closeDropped();
            try (var _ = device.locked()) {
                collectAt = 2 * Math.max(slack, openBytes + bytes);
            }
        }
        try (var _ = device.locked()) {
            if (closingBytes > slack) {
                awaitClosing();
            }
        }
    }

    private boolean hasDoubled(long bytes) {
        try (var _ = device.locked()) {
            return openBytes + bytes > collectAt;
        }
    }

    /** Returns how much is held now. */
    private long hold(long bytes) {
        try (var _ = device.locked()) {
            heldBytes += bytes;
            return heldBytes;
        }
    }

    private AllocationState obtain(DriverDevice driver, BufferShape shape, Object owner) {
        Sized pooled;
        try (var _ = device.locked()) {
            pooled = pool.take(shape.bytes());
        }
        Sized sized = pooled != null ? pooled : new Sized(allocateFresh(driver, shape), shape.bytes());
        AllocationState block = new AllocationState(sized.buffer(), sized.bytes(), shape.bytes(), owner);
        try (var _ = device.locked()) {
            blocks.add(block);
            openBytes += block.capacity;
        }
        return block;
    }

    private Buffer allocateFresh(DriverDevice driver, BufferShape shape) {
        long bytes = shape.bytes();
        boolean allocated = false;
        try {
            if (hold(bytes) > facts.globalMemoryBytes()) {
                throw new DeviceOutOfMemoryException(shortage(bytes));
            }
            try {
                Buffer buffer = bytes < SLOW_BYTES
                        ? driver.allocate(shape)
                        : Background.offCarrier(() -> driver.allocate(shape));
                allocated = true;
                return buffer;
            } catch (DeviceOutOfMemoryException refusal) {
                throw new DeviceOutOfMemoryException(shortage(bytes) + " " + refusal.getMessage(), refusal);
            }
        } finally {
            if (!allocated) {
                hold(-bytes);
            }
        }
    }

    private String shortage(long bytes) {
        try (var _ = device.locked()) {
            return "Cannot allocate " + bytes + " bytes on " + facts + ": open arrays take " + openBytes + " of its "
                    + facts.globalMemoryBytes() + " bytes.";
        }
    }

    /** Repeats, once, a step that the driver may refuse for want of memory. Called without the lock. */
    public <T> T withRoom(Supplier<T> step) {
        try {
            return step.get();
        } catch (DeviceOutOfMemoryException first) {
            makeRoom();
            return step.get();
        }
    }

    /** Called without the lock. */
    public void makeRoom() {
        System.gc();
        for (DeviceAllocator sharer : sharers()) {
            sharer.closeDropped();
            try (var _ = sharer.device.locked()) {
                sharer.awaitClosing();
            }
            sharer.emptyPool();
        }
    }

    /** Does not wait for the cleaner, which would only come to the same blocks later. */
    private void closeDropped() {
        try (var _ = device.locked()) {
            blocks.stream().filter(AllocationState::isDropped).toList().forEach(AllocationState::close);
        }
    }

    /** Leaves out work that waits for the host, since this may be the thread that is to signal. */
    private void awaitClosing() {
        blocks.stream()
                .filter(AllocationState::isClosed)
                .flatMap(block -> block.conflicts(true).stream())
                .filter(fence -> !fence.isHeld())
                .toList()
                .forEach(Fence::await);
    }

    /** Takes back a closed block that no command uses. */
    private void takeBack(AllocationState block) {
        blocks.remove(block);
        closingBytes -= block.capacity;
        Buffer buffer = block.takeBuffer();
        MemorySegment contents = buffer.hostMemory();
        if (contents != null && !contents.isNative()) {
            heldBytes -= block.capacity;
            buffer.close();
            return;
        }
        boolean reaperIsDue = !evicted.isEmpty();
        if (contents == null && !block.isWrapped()) {
            pool.put(new Sized(buffer, block.capacity), evicted);
        } else {
            evicted.add(new Sized(buffer, block.capacity));
        }
        if (!reaperIsDue && !evicted.isEmpty() && device.isOpen()) {
            device.release(this::freeEvicted);
        }
    }

    private void emptyPool() {
        try (var _ = device.locked()) {
            pool.evictAll(evicted);
        }
        freeEvicted();
    }

    /** Without the device's lock, since a driver may wait for the device to fall idle before it frees anything. */
    private void freeEvicted() {
        freeing.lock();
        try {
            List<Sized> batch;
            try (var _ = device.locked()) {
                batch = List.copyOf(evicted);
                evicted.clear();
            }
            for (Sized sized : batch) {
                sized.buffer().close();
                hold(-sized.bytes());
            }
        } finally {
            freeing.unlock();
        }
    }

    /** Frees everything. Called without the lock, when all work has ended. */
    void close() {
        try (var _ = device.locked()) {
            List.copyOf(blocks).forEach(AllocationState::close);
        }
        emptyPool();
        ALL.remove(this);
    }
}
