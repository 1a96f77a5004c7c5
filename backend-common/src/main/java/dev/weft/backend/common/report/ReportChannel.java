package dev.weft.backend.common.report;

import dev.weft.backend.Buffer;
import dev.weft.backend.common.DriverBuffer;

/** What {@link FaultSlots} and {@link PrintBuffer} need of a device and one of its queues. No call blocks. */
public interface ReportChannel {
    DriverBuffer allocate(int bytes);

    /** Allocates zeros that the host can address. */
    Buffer allocateMirror(int bytes);

    void zero(DriverBuffer target, long offset, long bytes);

    /** Enqueues a copy to the same offset of the mirror. Returns the driver's event for it if asked, or else 0. */
    long read(DriverBuffer source, Buffer mirror, long offset, long bytes, boolean withEvent);
}
