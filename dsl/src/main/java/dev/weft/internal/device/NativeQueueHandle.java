package dev.weft.internal.device;

import dev.weft.DeviceArray;
import dev.weft.NativeQueue;
import dev.weft.backend.NativeHandles;
import dev.weft.backend.SharedMemory;
import dev.weft.internal.array.ApiAccess;
import dev.weft.internal.array.Region;
import dev.weft.internal.fault.Spoilage.Reach;
import dev.weft.internal.queue.Command.Access;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** The queue that the body of {@code enqueueNative} is given. */
public final class NativeQueueHandle implements NativeQueue {
    private final NativeHandles handles;
    private final SharedMemory memory;
    private final List<Region> listed;
    private volatile boolean returned;

    private NativeQueueHandle(NativeHandles handles, SharedMemory memory, List<Region> listed) {
        this.handles = handles;
        this.memory = memory;
        this.listed = listed;
    }

    static void enqueue(
            QueueHandle queue,
            List<? extends DeviceArray> reads,
            List<? extends DeviceArray> writes,
            Consumer<NativeQueue> body) {
        SharedMemory memory = queue.timeline.device.sharedMemory();
        List<Region> listed = new ArrayList<>();
        reads.forEach(array -> listed.add(regionOn(queue, array)));
        int readOnly = listed.size();
        writes.forEach(array -> listed.add(regionOn(queue, array)));
        List<Access> accesses = new ArrayList<>();
        for (Region region : listed) {
            // Nothing says that the work overwrites every element, so it counts as reading them, and mends none.
            Reach reach = region.allocation().reach(region.offset(), region.length());
            accesses.add(new Access(region.state(), true, accesses.size() >= readOnly, reach));
        }
        try (var _ = queue.timeline.device.locked()) {
            queue.timeline.awaitUnheldTurn(accesses);
            listed.forEach(Region::requireOpen);
            queue.timeline.lend(accesses, handles -> new NativeQueueHandle(handles, memory, listed).lendTo(body));
        } finally {
            Reference.reachabilityFence(listed);
            Reference.reachabilityFence(queue);
        }
    }

    private static Region regionOn(QueueHandle queue, DeviceArray array) {
        Region region = ApiAccess.get().region(Objects.requireNonNull(array, "An array of native work is null."));
        if (region.device() != queue.device()) {
            throw new IllegalArgumentException(array + " is on another Device, " + region.device()
                    + ", than the native work, which is on " + queue.device() + ". Copy it over with copyFrom.");
        }
        region.requireOpen();
        return region;
    }

    private void lendTo(Consumer<NativeQueue> body) {
        try {
            body.accept(this);
        } finally {
            returned = true;
        }
    }

    private NativeHandles handles() {
        requireLent();
        return handles;
    }

    private void requireLent() {
        if (returned) {
            throw new IllegalStateException("A NativeQueue can be used only until the body of enqueueNative returns.");
        }
    }

    @Override
    public long handle() {
        return handles().queue();
    }

    @Override
    public long context() {
        return handles().context();
    }

    @Override
    public long device() {
        return handles().device();
    }

    @Override
    public long driver() {
        return handles().driver();
    }

    @Override
    public long address(DeviceArray array) {
        requireLent();
        Region region = ApiAccess.get().region(array);
        region.requireOpen();
        if (listed.stream().noneMatch(whole -> whole.contains(region))) {
            throw new IllegalArgumentException(array + " is not within an array that enqueueNative was told of, so Weft"
                    + " would not order the work on it. List it among the reads or the writes.");
        }
        return memory.addressOf(region.state().buffer())
                + region.offset() * region.allocation().shape().elementBytes();
    }
}
