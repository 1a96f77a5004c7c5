package dev.weft.internal.runtime;

import dev.weft.Device;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.DriverQueue;
import dev.weft.internal.profile.Activity;
import dev.weft.internal.profile.Activity.Route;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The memory that an array shares with its slices and views, freed when closed or when they have all been dropped.
 * Positions and counts are in elements, and have been checked.
 */
public final class Allocation {
    /** How much crosses between devices at a time. */
    private static final int RELAY_BYTES = 16 << 20;

    final Block block;
    private final DeviceHandle device;
    private final BufferShape shape;
    private final Cleaner.Cleanable cleanable;

    /** Reads or fills a chunk of whole elements, which is {@code done} bytes into the transfer. */
    public interface ChunkVisitor {
        void visit(MemorySegment chunk, long done);
    }

    public Allocation(DeviceHandle device, BufferShape shape) {
        this.device = device;
        this.shape = shape;
        this.block = device.state.memory.allocate(shape, this);
        this.cleanable = Background.CLEANER.register(this, closer(device.state, block));
    }

    private static Runnable closer(DeviceState state, Block block) {
        return () -> {
            try (var _ = state.locked()) {
                block.close();
            }
        };
    }

    public Device device() {
        return device;
    }

    public BufferShape shape() {
        return shape;
    }

    public Buffer buffer() {
        return block.buffer();
    }

    public boolean isClosed() {
        return block.isClosed() || !device.state.isOpen();
    }

    public IllegalStateException closedException() {
        return new IllegalStateException(
                device.state.isOpen() ? "The array is closed." : "The array's device, " + device + ", is closed.");
    }

    public void close() {
        cleanable.clean();
    }

    public void reuse() {
        try (var _ = device.state.locked()) {
            block.reuse();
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
            device.state.transfers.run(
                    new Transfer(block, bytes(from), bytes(count), shape.elementBytes(), writes, visitor), host);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    public void fill(long from, long count, long bits) {
        if (count > 0) {
            enqueue(null, count, queue -> queue.fill(buffer(), bytes(from), bytes(count), bits, shape.elementBytes()));
        }
    }

    public void copyFrom(Allocation source, long sourceFrom, long from, long count) {
        if (count == 0 || (source == this && sourceFrom == from)) {
            return;
        }
        if (source.device != device) {
            relayFrom(source, sourceFrom, from, count);
        } else if (source == this && Math.abs(sourceFrom - from) < count) {
            // Drivers refuse a copy between ranges that overlap.
            Allocation spare = new Allocation(device, new BufferShape(shape.carrier(), shape.elementBytes(), count));
            try {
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
        enqueue(
                source,
                count,
                queue -> queue.copy(source.buffer(), bytes(sourceFrom), buffer(), bytes(from), bytes(count)));
    }

    /** Adds a command that writes this allocation to the default queue. */
    private void enqueue(@Nullable Allocation source, long count, Consumer<DriverQueue> call) {
        Timeline timeline = device.state.defaultTimeline;
        try (var _ = device.state.locked()) {
            timeline.awaitRoom(false);
            block.requireOpen();
            Command command = timeline.begin(false);
            if (source != null) {
                source.block.requireOpen();
                command.use(source.block, false);
            }
            command.use(block, true);
            Stopwatch stopwatch = Stopwatch.start(timeline);
            call.accept(timeline.driver);
            if (stopwatch != null) {
                Route route = source == null ? Route.FILL : Route.WITHIN_DEVICE;
                stopwatch.stopAndRecord(new Activity.Copy(device.state.facts.id(), route, bytes(count)));
            }
            timeline.submitted();
        } finally {
            Reference.reachabilityFence(source);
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
