package dev.weft.internal.memory;

import dev.weft.backend.Buffer;
import dev.weft.internal.fault.Faults;
import dev.weft.internal.fault.Spoilage.Reach;
import dev.weft.internal.memory.Allocation.ChunkVisitor;
import dev.weft.internal.profile.Activity;
import dev.weft.internal.profile.Activity.Route;
import dev.weft.internal.profile.Profiler;
import dev.weft.internal.queue.Command;
import dev.weft.internal.queue.DeviceContext;
import dev.weft.internal.queue.Fence;
import dev.weft.internal.queue.Stopwatch;
import dev.weft.internal.queue.Timeline;
import dev.weft.internal.queue.TrackedBuffer;
import dev.weft.internal.threads.Background;
import dev.weft.internal.threads.ThreadPool;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Copies between the host and a device. Unless it is pinned, a driver never sees the user's memory, which the collector
 * could move or the user could free. Each way of copying returns the device's time, or 0 if nobody is profiling.
 */
final class Transfers {
    /** One core copies more slowly than the bus does, so several share a long transfer. */
    private static final int MOST_LANES = Math.min(12, Runtime.getRuntime().availableProcessors());

    private static final long LEAST_LANE_BYTES = 2L * Staging.HALF_BYTES;

    private static final ThreadPool LANES = new ThreadPool("weft-copier", 16);

    private final DeviceMemory memory;
    private final DeviceContext device;

    /** For transfers whose conflicts are over, so that they do not queue behind unrelated kernels. */
    private @Nullable Timeline ownTimeline;

    /** A copy that the driver has been given. */
    record InFlight(
            Fence end,
            CompletableFuture<Faults> outcome,
            @Nullable Stopwatch stopwatch) {}

    Transfers(DeviceMemory memory) {
        this.memory = memory;
        device = memory.device;
    }

    /** If there is a {@code host} segment, the transfer's visitor does nothing but copy to or from it. */
    void run(Transfer transfer, @Nullable MemorySegment host) {
        device.refuseIfRecording(transfer.writes() ? "wait for a copy from the host" : "wait for a copy to the host");
        long nanos = 0;
        try (var _ = device.visit()) {
            MemorySegment direct = prepare(transfer);
            if (direct != null) {
                nanos = inPlace(transfer, direct);
            } else if (transfer.bytes() > 0) {
                nanos = throughDriver(transfer, host);
            }
        }
        if (Profiler.isOn()) {
            Route route = transfer.writes() ? Route.TO_DEVICE : Route.TO_HOST;
            Profiler.record(new Activity.Copy(device.facts.id(), route, transfer.bytes()), nanos);
        }
    }

    /**
     * Waits for conflicting work, unless a short read can queue behind it. Returns the block's host memory, if it
     * has any, for {@link #inPlace}.
     */
    private @Nullable MemorySegment prepare(Transfer transfer) {
        TrackedBuffer block = transfer.block();
        try (var _ = device.locked()) {
            block.requireOpen();
            MemorySegment direct = block.buffer().hostMemory();
            if (transfer.writes()
                    || direct != null
                    || transfer.bytes() > Staging.HALF_BYTES / 2
                    || writerToFollow(block) == null
                    || !memory.staging.isPlentiful()) {
                for (Fence conflict : block.conflicts(transfer.writes())) {
                    conflict.await();
                }
                block.requireOpen();
                if (!transfer.writes() && block.isSpoilt()) {
                    block.faultsIn(transfer.reach()).refuseRead();
                }
            }
            if (direct != null) {
                block.retain();
            }
            return direct;
        }
    }

    /** Waits for all work on a block, its zeroing included, as if the host were to read some elements and write them. */
    Buffer settle(TrackedBuffer block, Reach reach) {
        try (var _ = device.visit();
                var _ = device.locked()) {
            if (block.needsZeros()) {
                Timeline timeline = ownTimeline();
                timeline.awaitRoom(false);
                block.requireOpen();
                if (block.needsZeros()) {
                    timeline.submitted(timeline.begin(false, List.of(new Command.Access(block, true, false, reach))));
                }
            }
            block.conflicts(true).forEach(Fence::await);
            block.requireOpen();
            block.faultsIn(reach).refuseRead();
            return block.buffer();
        }
    }

    /** The memory may be a driver's, so the block is retained meanwhile. */
    private long inPlace(Transfer transfer, MemorySegment contents) {
        boolean overwritten = false;
        try {
            long start = System.nanoTime();
            transfer.visitor().visit(contents.asSlice(transfer.offset(), transfer.bytes()), 0);
            overwritten = transfer.writes();
            return System.nanoTime() - start;
        } finally {
            try (var _ = device.locked()) {
                if (overwritten && transfer.block().isSpoilt()) {
                    transfer.block().mend(transfer.reach());
                }
                transfer.block().release();
            }
        }
    }

    private long throughDriver(Transfer transfer, @Nullable MemorySegment host) {
        if (host == null) {
            return StagedCopy.run(memory, transfer);
        }
        try (PinnedArena.Lease pinned = PinnedArena.lease(memory, host)) {
            if (pinned != null) {
                return await(enqueue(transfer, 0, pinned.buffer(), pinned.offset(), transfer.bytes()));
            }
        }
        int lanes = (int) Math.min(transfer.bytes() / LEAST_LANE_BYTES, MOST_LANES);
        return lanes > 1 && isShared(host) ? inLanes(transfer, lanes) : StagedCopy.run(memory, transfer);
    }

    private static boolean isShared(MemorySegment segment) {
        return segment.isAccessibleBy(Thread.ofVirtual().unstarted(() -> {}));
    }

    private long inLanes(Transfer transfer, int lanes) {
        List<CompletableFuture<Long>> parts = new ArrayList<>();
        for (int lane = 0; lane < lanes; lane++) {
            Transfer part = transfer.part(lane, lanes);
            parts.add(CompletableFuture.supplyAsync(() -> StagedCopy.run(memory, part), Transfers::startLane));
        }
        Background.join(CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new)));
        return parts.stream().mapToLong(CompletableFuture::join).sum();
    }

    /** Never queued, since the lanes of other transfers may be waiting for the host. */
    private static void startLane(Runnable lane) {
        if (!LANES.tryExecute(lane)) {
            lane.run();
        }
    }

    /** Enqueues the part of a transfer that starts {@code done} bytes into it. */
    InFlight enqueue(Transfer transfer, long done, Buffer host, long hostOffset, long bytes) {
        TrackedBuffer block = transfer.block();
        try (var _ = device.locked()) {
            Timeline timeline;
            do {
                device.requireOpen();
                Timeline writer = transfer.writes() ? null : writerToFollow(block);
                timeline = writer != null ? writer : ownTimeline();
                timeline.awaitRoom(false);
            } while (awaitsHeldWork(transfer));
            block.requireOpen();
            long first = transfer.offset() + done;
            Reach reach = new Reach(first, first + bytes);
            Command command = timeline.begin(
                    false, List.of(new Command.Access(block, !transfer.writes(), transfer.writes(), reach)));
            Stopwatch stopwatch = Stopwatch.start(timeline);
            if (transfer.writes()) {
                timeline.driver().copy(host, hostOffset, block.buffer(), transfer.offset() + done, bytes);
            } else {
                timeline.driver().copy(block.buffer(), transfer.offset() + done, host, hostOffset, bytes);
            }
            InFlight copy =
                    new InFlight(stopwatch != null ? stopwatch.stop() : timeline.end(), command.outcome(), stopwatch);
            timeline.submitted(command);
            return copy;
        }
    }

    /**
     * Conflicting work may have come since the transfer began. If the host holds that back, queueing behind it would hold
     * back every other transfer too. Returns whether there was any to wait for.
     */
    private boolean awaitsHeldWork(Transfer transfer) {
        if (device.holds.isEmpty()) {
            return false;
        }
        List<Fence> held = transfer.block().conflicts(transfer.writes()).stream()
                .filter(Fence::isHeld)
                .toList();
        held.forEach(Fence::await);
        return !held.isEmpty();
    }

    /** Waits until the host's memory is the host's again. */
    long await(InFlight copy) {
        try (var _ = device.locked()) {
            copy.end().await();
            copy.outcome().join().refuseRead();
            return copy.stopwatch() == null ? 0 : copy.stopwatch().nanos();
        }
    }

    /**
     * Reading in the writer's own queue makes launch-and-read one round trip to the device instead of two. Not while the
     * host holds work back, since the read would keep its pinned arena from closing until the signal.
     */
    private @Nullable Timeline writerToFollow(TrackedBuffer block) {
        Timeline writer = device.holds.isEmpty() ? block.unfencedWriter() : null;
        return writer != null && writer.isOpen() && writer.hasRoom() ? writer : null;
    }

    private Timeline ownTimeline() {
        if (ownTimeline == null) {
            ownTimeline = device.newTimeline();
        }
        return ownTimeline;
    }

    /**
     * A copy between the host and a run of bytes in a block.
     *
     * @param writes whether it goes to the device
     * @param visitor does the host's side of it
     */
    record Transfer(
            TrackedBuffer block, long offset, long bytes, int elementBytes, boolean writes, ChunkVisitor visitor) {
        Reach reach() {
            return new Reach(offset, offset + bytes);
        }

        /** One of so many nearly equal parts. */
        Transfer part(int index, int parts) {
            long elements = bytes / elementBytes;
            long from = elements * index / parts * elementBytes;
            long to = elements * (index + 1) / parts * elementBytes;
            return new Transfer(
                    block,
                    offset + from,
                    to - from,
                    elementBytes,
                    writes,
                    (chunk, done) -> visitor.visit(chunk, from + done));
        }
    }
}
