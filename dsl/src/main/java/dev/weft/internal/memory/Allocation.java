package dev.weft.internal.memory;

import dev.weft.Device;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.Carrier;
import dev.weft.backend.SharedMemory;
import dev.weft.internal.fault.Spoilage.Reach;
import dev.weft.internal.memory.Transfers.Transfer;
import dev.weft.internal.queue.Command;
import dev.weft.internal.queue.DeviceContext;
import dev.weft.internal.queue.Recording;
import dev.weft.internal.queue.Step;
import dev.weft.internal.queue.Timeline;
import dev.weft.internal.queue.TrackedBuffer;
import dev.weft.internal.threads.Background;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The memory that an array shares with its slices and views, freed when closed or when they have all been dropped.
 * Positions and counts are in elements, and have been checked. {@link #as} gives the same memory with other elements.
 */
public final class Allocation {
    /** How much crosses between devices at a time. */
    private static final int RELAY_BYTES = 16 << 20;

    private final DeviceAllocator.AllocationState block;
    private final Device device;
    private final DeviceMemory memory;
    private final BufferShape shape;
    private final Cleaner.Cleanable cleanable;

    /** The one that was allocated, which this keeps from being dropped. */
    private final Allocation original;

    /** Whether it was closed while a graph was recorded, which then keeps the block open for its replays. */
    private volatile boolean isTemporary;

    /** Reads or fills a chunk of whole elements, which is {@code done} bytes into the transfer. */
    public interface ChunkVisitor {
        void visit(MemorySegment chunk, long done);
    }

    public Allocation(Device device, BufferShape shape) {
        this(device, shape, null);
    }

    public Allocation(Device device, BufferShape shape, @Nullable WrappedMemory wrapped) {
        this.device = device;
        this.shape = shape;
        this.original = this;
        this.memory = ((DeviceMemory.Owner) device).memory();
        this.block = wrapped == null ? memory.allocator.allocate(shape, this) : wrapped.claim(memory, shape, this);
        this.cleanable = Background.CLEANER.register(this, closer(memory.device, block));
        Recording recording = recording();
        if (recording != null) {
            Step.Fill clear = new Step.Fill(
                    writing(0, shape.elements()), 0, shape.bytes(), 0, TrackedBuffer.widestPattern(shape.bytes()));
            recording.allocated(clear, this::free);
        }
    }

    private Allocation(Allocation original, BufferShape shape) {
        this.original = original;
        this.shape = shape;
        device = original.device;
        memory = original.memory;
        block = original.block;
        cleanable = original.cleanable;
    }

    /** The same memory, counted in elements of this type. */
    public Allocation as(Carrier carrier) {
        BufferShape other = new BufferShape(carrier, carrier.bytes(), original.shape.bytes() / carrier.bytes());
        return other.equals(original.shape) ? original : new Allocation(original, other);
    }

    /** Whether its elements are stored as another type than they were allocated as. */
    public boolean isReinterpreted() {
        return original != this;
    }

    public boolean sharesMemoryWith(Allocation other) {
        return original == other.original;
    }

    private static Runnable closer(DeviceContext state, DeviceAllocator.AllocationState block) {
        return () -> {
            try (var _ = state.locked()) {
                block.close();
            }
        };
    }

    public Device device() {
        return device;
    }

    public TrackedBuffer state() {
        return block;
    }

    public BufferShape shape() {
        return shape;
    }

    public Buffer buffer() {
        return block.buffer();
    }

    /** The graph that this thread is recording on the device, if any. */
    public @Nullable Recording recording() {
        return memory.recording();
    }

    public boolean isClosed() {
        return original.isTemporary || block.isClosed() || !memory.device.isOpen();
    }

    public IllegalStateException closedException() {
        return new IllegalStateException(
                memory.device.isOpen() ? "The array is closed." : "The array's device, " + device + ", is closed.");
    }

    public void close() {
        Recording recording = recording();
        if (recording != null && recording.adopt(block)) {
            isTemporary = true;
        } else if (!isTemporary) {
            free();
        }
    }

    private void free() {
        cleanable.clean();
    }

    public void reuse() {
        Recording recording = recording();
        if (recording != null) {
            recording.reuse(block);
            return;
        }
        try (var _ = memory.device.locked()) {
            block.reuse();
        }
    }

    /** Where some elements are, once they are ready for another library to read and write. */
    public long settledAddress(long from, long count) {
        memory.device.refuseIfRecording("wait for an array's address");
        SharedMemory shared = memory.device.sharedMemory();
        try {
            return shared.addressOf(memory.transfers.settle(block, reach(from, count))) + bytes(from);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    public void read(long from, long count, ChunkVisitor reader) {
        transfer(from, count, false, reader, null);
    }

    public void write(long from, long count, ChunkVisitor writer) {
        transfer(from, count, true, writer, null);
    }

    public void read(long from, long count, MemorySegment target) {
        if (target.isReadOnly()) {
            throw new IllegalArgumentException("Cannot copy to a read-only segment.");
        }
        transfer(
                from,
                count,
                false,
                (chunk, done) -> MemorySegment.copy(chunk, 0, target, done, chunk.byteSize()),
                target);
    }

    public void write(long from, long count, MemorySegment source) {
        transfer(
                from,
                count,
                true,
                (chunk, done) -> MemorySegment.copy(source, done, chunk, 0, chunk.byteSize()),
                source);
    }

    private void transfer(long from, long count, boolean writes, ChunkVisitor visitor, @Nullable MemorySegment host) {
        try {
            memory.transfers.run(
                    new Transfer(block, bytes(from), bytes(count), shape.elementBytes(), writes, visitor), host);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    public void fill(long from, long count, long bits) {
        if (count > 0) {
            enqueue(new Step.Fill(writing(from, count), bytes(from), bytes(count), bits, shape.elementBytes()));
        }
    }

    /** For elements that are no driver's pattern. The first is written word by word, and copies then double it. */
    public void fill(long from, long count, MemorySegment element) {
        int width = TrackedBuffer.widestPattern(shape.elementBytes());
        long[] word = {0};
        for (long at = 0; count > 0 && at < shape.elementBytes(); at += width) {
            MemorySegment.copy(element, at, MemorySegment.ofArray(word), 0, width);
            enqueue(new Step.Fill(writing(from, 1), bytes(from) + at, width, word[0], width));
        }
        for (long filled = 1; filled < count; filled *= 2) {
            enqueueCopy(this, from, from + filled, Math.min(filled, count - filled));
        }
    }

    public void copyFrom(Allocation source, long sourceFrom, long from, long count) {
        if (count == 0 || (sharesMemoryWith(source) && sourceFrom == from)) {
            return;
        }
        if (source.device != device) {
            relayFrom(source, sourceFrom, from, count);
        } else if (sharesMemoryWith(source) && Math.abs(sourceFrom - from) < count) {
            // Drivers refuse a copy between ranges that overlap.
            Allocation spare = new Allocation(device, new BufferShape(shape.carrier(), shape.elementBytes(), count));
            try {
                spare.reuse();
                spare.enqueueCopy(this, sourceFrom, 0, count);
                enqueueCopy(spare, 0, from, count);
            } finally {
                spare.close();
            }
        } else {
            enqueueCopy(source, sourceFrom, from, count);
        }
    }

    private void enqueueCopy(Allocation source, long sourceFrom, long from, long count) {
        Command.Access read = new Command.Access(source.block, true, false, reach(sourceFrom, count));
        try {
            enqueue(new Step.Copy(read, bytes(sourceFrom), writing(from, count), bytes(from), bytes(count)));
        } finally {
            Reference.reachabilityFence(source);
        }
    }

    private Command.Access writing(long from, long count) {
        return new Command.Access(block, false, true, reach(from, count));
    }

    public Reach reach(long from, long count) {
        return new Reach(bytes(from), bytes(from + count));
    }

    /** Gives the default queue a step that writes this allocation. */
    private void enqueue(Step step) {
        Recording recording = recording();
        if (recording != null) {
            recording.add(step);
            return;
        }
        Timeline timeline = memory.device.defaultTimeline;
        List<Command.Access> accesses = step.accesses();
        try (var _ = memory.device.locked()) {
            timeline.awaitTurn(false, accesses);
            for (Command.Access access : accesses) {
                access.target().requireOpen();
            }
            step.submitTo(timeline);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Through the heap: holding staging memory of both devices at once could deadlock with a copy the other way. */
    private void relayFrom(Allocation source, long sourceFrom, long from, long count) {
        long step = Math.min(count, RELAY_BYTES / shape.elementBytes());
        MemorySegment relay = MemorySegment.ofArray(new byte[(int) bytes(step)]);
        for (long at = 0; at < count; at += step) {
            long part = Math.min(step, count - at);
            source.read(sourceFrom + at, part, relay.asSlice(0, bytes(part)));
            write(from + at, part, relay.asSlice(0, bytes(part)));
        }
    }

    private long bytes(long elements) {
        return elements * shape.elementBytes();
    }
}
