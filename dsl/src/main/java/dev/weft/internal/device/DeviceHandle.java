package dev.weft.internal.device;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.HostEvent;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.internal.array.DeviceConstants;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.memory.DeviceMemory;
import dev.weft.internal.memory.PinnedArena;
import dev.weft.internal.queue.Timeline;
import dev.weft.internal.threads.Background;
import java.lang.foreign.Arena;
import java.lang.ref.Reference;

/**
 * The device that users hold. Their arrays and queues refer to it, and its state refers to none of them, so it becomes
 * unreachable once the user has dropped them all.
 */
public final class DeviceHandle implements Device, DeviceConstants.Owner {
    final DeviceState state;
    private final QueueHandle defaultQueue;
    private final Closer closer = new Closer();
    private final DeviceConstants constants = new DeviceConstants(this);

    DeviceHandle(DeviceState state) {
        this.state = state;
        defaultQueue = new QueueHandle(this, state.context.defaultTimeline, null);
        Background.CLEANER.register(this, state::closeDropped);
    }

    @Override
    public DeviceMemory memory() {
        return state.memory;
    }

    @Override
    public DeviceConstants constants() {
        return constants;
    }

    public LaunchPlan plan(LoadedKernel kernel, Range range) {
        return state.kernels.plan(kernel, range, this);
    }

    @Override
    public DeviceInfo info() {
        return state.context.facts;
    }

    @Override
    public CommandQueue defaultQueue() {
        return defaultQueue;
    }

    @Override
    public CommandQueue newQueue() {
        Timeline timeline = state.context.newTimeline();
        QueueHandle queue = new QueueHandle(this, timeline, null);
        Background.CLEANER.register(queue, timeline::closeDropped);
        return queue;
    }

    @Override
    public HostEvent newHostEvent() {
        state.context.requireOpen();
        return new HostEventHandle(this);
    }

    @Override
    public Arena newPinnedArena() {
        return PinnedArena.open(this, state.memory);
    }

    @Override
    public void synchronize() {
        try {
            state.context.synchronize();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public void close() {
        state.context.refuseIfRecording("wait for the device to close");
        try {
            closer.close(this, state.context.facts, state::close);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public String toString() {
        return state.context.facts.toString();
    }
}
