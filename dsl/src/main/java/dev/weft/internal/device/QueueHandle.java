package dev.weft.internal.device;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.DeviceEvent;
import dev.weft.HostEvent;
import dev.weft.LaunchGraph;
import dev.weft.NativeQueue;
import dev.weft.internal.fault.Fault.Call;
import dev.weft.internal.launch.PendingLaunch;
import dev.weft.internal.queue.Fence;
import dev.weft.internal.queue.Recording;
import dev.weft.internal.queue.Timeline;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The queue that users hold. */
public final class QueueHandle implements CommandQueue {
    final Timeline timeline;
    private final PendingLaunch.Site site;
    private final DeviceHandle device;
    private final Closer closer = new Closer();

    /** The queue of a recording stands for the default queue, while that lasts. */
    QueueHandle(DeviceHandle device, Timeline timeline, @Nullable Recording recording) {
        this.device = device;
        this.timeline = timeline;
        site = new PendingLaunch.Site(
                this,
                timeline,
                recording,
                device.state.kernels,
                device.state.memory.allocator,
                new AtomicReference<>());
    }

    @Override
    public DeviceHandle device() {
        return device;
    }

    public static PendingLaunch.Site siteOf(CommandQueue queue) {
        return ((QueueHandle) Objects.requireNonNull(queue, "queue")).site;
    }

    @Override
    public void replay(LaunchGraph graph) {
        refuseIfRecording("replay a graph");
        try {
            ((GraphHandle) Objects.requireNonNull(graph, "graph")).replayOn(this);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public void enqueueNative(
            List<? extends DeviceArray> reads, List<? extends DeviceArray> writes, Consumer<NativeQueue> body) {
        refuseIfRecording("enqueue native work");
        NativeQueueHandle.enqueue(this, reads, writes, Objects.requireNonNull(body, "body"));
    }

    private void refuseIfRecording(String call) {
        site.requireInScope();
        timeline.device.refuseIfRecording(call);
    }

    @Override
    public DeviceEvent record() {
        refuseIfRecording("record an event");
        return device.state.memory.allocator.withRoom(this::newEvent);
    }

    private DeviceEvent newEvent() {
        timeline.device.lock.lock();
        try {
            timeline.requireOpen();
            return new EventHandle(device, timeline.newEventFence());
        } finally {
            unlock();
        }
    }

    @Override
    public void waitFor(DeviceEvent event) {
        refuseIfRecording("wait for an event");
        Fence fence = ((EventHandle) event).fenceOn(device);
        timeline.device.lock.lock();
        try {
            timeline.requireOpen();
            timeline.follow(fence);
        } finally {
            unlock();
        }
    }

    @Override
    public void waitFor(HostEvent event) {
        refuseIfRecording("wait for an event");
        timeline.device.lock.lock();
        try {
            timeline.requireOpen();
            ((HostEventHandle) event).holdBack(this);
        } finally {
            unlock();
        }
    }

    @Override
    public void synchronize() {
        refuseIfRecording("wait for a queue");
        timeline.device.lock.lock();
        try {
            timeline.requireOpen();
            Fence end = timeline.end();
            end.await();
            end.faults().throwDue(Call.QUEUE_WAIT);
        } finally {
            unlock();
        }
    }

    @Override
    public void close() {
        refuseIfRecording("wait for a queue to close");
        closer.close(this, device.info(), this::drainAndClose);
    }

    private void drainAndClose() {
        timeline.device.lock.lock();
        try {
            boolean wasOpen = timeline.isOpen();
            Fence end = timeline.end();
            end.releaseHolds();
            if (timeline != timeline.device.defaultTimeline) {
                timeline.close();
            }
            end.await();
            if (wasOpen) {
                end.faults().throwDue(Call.QUEUE_CLOSE);
            }
        } finally {
            unlock();
        }
    }

    /** Until here the queue must not be taken for dropped. */
    private void unlock() {
        try {
            timeline.device.lock.unlock();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public String toString() {
        return "a queue of " + device;
    }
}
