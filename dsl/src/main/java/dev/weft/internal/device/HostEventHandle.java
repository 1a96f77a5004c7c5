package dev.weft.internal.device;

import dev.weft.HostEvent;
import dev.weft.internal.queue.HostWait;
import java.util.ArrayList;
import java.util.List;

/** The host event that users hold. Its monitor is taken after the device's lock, which signalling does not need. */
public final class HostEventHandle implements HostEvent {
    private final DeviceHandle device;
    private final List<HostWait> holds = new ArrayList<>();
    private boolean signalled;

    HostEventHandle(DeviceHandle device) {
        this.device = device;
    }

    /** Called with the device's lock. */
    synchronized void holdBack(QueueHandle queue) {
        if (queue.device() != device) {
            throw new IllegalArgumentException(
                    "The event belongs to another Device, " + device + ", not to " + queue.device() + ".");
        }
        if (!signalled) {
            holds.add(queue.timeline.hold());
        }
    }

    @Override
    public synchronized void signal() {
        signalled = true;
        holds.forEach(HostWait::release);
        holds.clear();
    }

    @Override
    public synchronized boolean isSignalled() {
        return signalled;
    }
}
