package dev.weft.internal.device;

import dev.weft.DeviceEvent;
import dev.weft.internal.fault.Fault;
import dev.weft.internal.fault.Fault.Call;
import dev.weft.internal.queue.Fence;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The event that users hold. */
public final class EventHandle implements DeviceEvent {
    private final DeviceHandle device;
    private final Fence fence;
    private final long recorder = Thread.currentThread().threadId();
    private final long recordedAt = Fault.now();

    EventHandle(DeviceHandle device, Fence fence) {
        this.device = device;
        this.fence = fence;
    }

    Fence fenceOn(DeviceHandle expected) {
        if (device != expected) {
            throw new IllegalArgumentException("The event belongs to another Device, " + device + ", not to " + expected
                    + ". Across devices, use await() or toFuture().");
        }
        return fence;
    }

    @Override
    public boolean isDone() {
        try (var _ = device.state.context.locked()) {
            return fence.whenPassed().isDone();
        }
    }

    @Override
    public void await() {
        device.state.context.refuseIfRecording("wait for an event");
        try (var _ = device.state.context.locked()) {
            fence.await();
            fence.faults().throwDue(Call.QUEUE_WAIT);
        }
    }

    /** The fault is picked under the lock as the fence is passed, so that earlier events pick first. */
    @Override
    public CompletableFuture<Void> toFuture() {
        try (var _ = device.state.context.locked()) {
            return fence.whenPassed()
                    .<@Nullable Fault>thenApply(_ -> fence.faults().showTo(recorder, recordedAt))
                    .thenAcceptAsync(EventHandle::failWith, Thread::startVirtualThread);
        }
    }

    private static void failWith(@Nullable Fault fault) {
        if (fault != null) {
            throw fault.exception();
        }
    }

    @Override
    public Duration elapsedSince(DeviceEvent start) {
        Fence earlier = ((EventHandle) start).fenceOn(device);
        start.await();
        await();
        return Duration.ofNanos(fence.nanoTime() - earlier.nanoTime());
    }
}
