package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL10.CL_COMPLETE;
import static org.lwjgl.opencl.CL10.clReleaseEvent;
import static org.lwjgl.opencl.CL11.clSetUserEventStatus;

import dev.weft.DeviceException;
import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Gate;
import dev.weft.backend.Marker;
import dev.weft.backend.Program;
import dev.weft.backend.common.DriverBuffer;
import dev.weft.backend.common.report.FaultSlots;
import dev.weft.backend.common.report.PrintBuffer;
import dev.weft.backend.common.report.ReportChannel;
import dev.weft.backend.common.system.InlineBarrier;
import org.lwjgl.opencl.CL10;

/** An in-order {@code cl_command_queue}. */
final class OpenClQueue implements DriverQueue {
    private final OpenClDevice device;
    private final Commands commands;
    private final FaultSlots faults;
    private final PrintBuffer prints;
    private final InlineBarrier<OpenClProgram, Dispatch> launcher = new InlineBarrier<>(this::enqueue);
    private final boolean needsFlush;
    private boolean hasEchoAddress;

    OpenClQueue(OpenClDevice device, long queue) {
        this.device = device;
        needsFlush = device.quirks().needsFlush();
        commands = new Commands(queue);
        OpenClReports reports = new OpenClReports(device, commands);
        faults = new FaultSlots(reports);
        prints = new PrintBuffer(reports);
    }

    @Override
    public void launch(Program program, Dispatch dispatch) {
        launcher.call((OpenClProgram) program, dispatch);
    }

    private void enqueue(OpenClProgram kernel, Dispatch dispatch) {
        if (kernel.echoesFaults() && !hasEchoAddress) {
            DeviceBuffer ring = (DeviceBuffer) faults.buffer();
            commands.fill(ring, FaultSlots.ECHO_WORD * Long.BYTES, Long.BYTES, faults.echoAddress(), Long.BYTES, false);
            hasEchoAddress = true;
        }
        kernel.enqueue(commands.queue(), dispatch, faults, prints);
        if (needsFlush) {
            commands.flush();
        }
    }

    @Override
    public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
        if (source instanceof PinnedBuffer host) {
            commands.write(host.address(sourceOffset), (DeviceBuffer) target, targetOffset, bytes);
        } else if (target instanceof PinnedBuffer host) {
            commands.read((DeviceBuffer) source, sourceOffset, host.address(targetOffset), bytes, false);
        } else {
            commands.copy((DeviceBuffer) source, sourceOffset, (DeviceBuffer) target, targetOffset, bytes);
        }
    }

    @Override
    public void fill(Buffer target, long offset, long bytes, long pattern, int patternBytes) {
        if (offset + bytes > device.quirks().fillLimit()) {
            device.fillKernel().enqueue(commands.queue(), (DeviceBuffer) target, offset, bytes, pattern, patternBytes);
        } else {
            commands.fill((DeviceBuffer) target, offset, bytes, pattern, patternBytes, false);
        }
    }

    @Override
    public Marker mark(boolean timed) {
        if (timed) {
            faults.buffer(); // Outside the try: want of memory does not mean a broken context.
        }
        long timestamp = 0;
        long event = 0;
        try {
            timestamp = timed ? timestamp() : 0;
            Runnable printing = prints.fetch();
            event = faults.fetch();
            event = event != 0 ? event : commands.marker();
            commands.flush();
            return new EventMarker(event, timestamp, faults.claimed(), printing);
        } catch (DeviceException refusal) {
            release(event);
            release(timestamp);
            device.noteFailure();
            return new RefusedMarker(refusal, faults.claimed());
        }
    }

    private static void release(long event) {
        if (event != 0) {
            clReleaseEvent(event);
        }
    }

    /**
     * Enqueues a command that does nothing of note, and returns its event. Several drivers give a plain marker no time,
     * or the time at which it was submitted. Only now does the queue become one that keeps times, since on NVIDIA that
     * adds 7 microseconds to every wait.
     */
    private long timestamp() {
        if (!commands.hasMoved()) {
            commands.moveTo(device.createQueue(CL_QUEUE_PROFILING_ENABLE));
        }
        return commands.fill((DeviceBuffer) faults.buffer(), FaultSlots.spareOffset(), Long.BYTES, 0, Long.BYTES, true);
    }

    @Override
    public void waitFor(Marker marker) {
        if (marker instanceof EventMarker accepted) {
            commands.waitFor(accepted.event);
        } else {
            throw new DeviceException("The work that this must follow has failed.", ((RefusedMarker) marker).refusal);
        }
    }

    @Override
    public Gate gate() {
        return UserEventGate.enqueue(commands, device.newUserEvent());
    }

    @Override
    public void close() {
        faults.close();
        prints.close();
        commands.close();
    }

    /** A broken context refuses markers too. The failure goes to whoever waits, so that closing still frees everything. */
    private final class RefusedMarker implements Marker {
        private final DeviceException refusal;
        private final long launches;

        RefusedMarker(DeviceException refusal, long launches) {
            this.refusal = refusal;
            this.launches = launches;
        }

        @Override
        public void await() {
            clFinish(commands.queue());
            faults.abandon(launches);
            throw refusal;
        }

        @Override
        public long nanoTime() {
            throw refusal;
        }
    }

    private final class EventMarker implements Marker {
        private final long event;
        private final long timestamp;
        private final long launches;
        private final Runnable printing;

        EventMarker(long event, long timestamp, long launches, Runnable printing) {
            this.event = event;
            this.timestamp = timestamp;
            this.launches = launches;
            this.printing = printing;
        }

        @Override
        public void await() {
            int status = clWaitForEvents(event);
            if (status != CL_SUCCESS) {
                faults.abandon(launches);
                device.noteFailure();
                throw Status.failure(status, "clWaitForEvents");
            }
            faults.deliver(launches);
            printing.run();
        }

        /** A failure's status is below {@code CL_COMPLETE}. */
        @Override
        public boolean isReached() {
            return (int) Query.of(CL10::nclGetEventInfo, event).number(CL_EVENT_COMMAND_EXECUTION_STATUS)
                    <= CL_COMPLETE;
        }

        @Override
        public long nanoTime() {
            // A driver may learn of events' ends out of order, and has no time for one until it does.
            Status.check(clWaitForEvents(timestamp), "clWaitForEvents");
            return Query.of(CL10::nclGetEventProfilingInfo, timestamp).number(CL_PROFILING_COMMAND_END);
        }

        @Override
        public void close() {
            release(event);
            release(timestamp);
        }
    }

    /** Carries a queue's faults and prints to the host. */
    private record OpenClReports(OpenClDevice device, Commands commands) implements ReportChannel {
        @Override
        public DriverBuffer allocate(int bytes) {
            return device.allocateForReports(bytes);
        }

        @Override
        public Buffer allocateMirror(int bytes) {
            return device.allocateStaging(bytes);
        }

        @Override
        public void zero(DriverBuffer target, long offset, long bytes) {
            commands.fill((DeviceBuffer) target, offset, bytes, 0, Long.BYTES, false);
        }

        @Override
        public long read(DriverBuffer source, Buffer mirror, long offset, long bytes, boolean withEvent) {
            return commands.read(
                    (DeviceBuffer) source, offset, ((PinnedBuffer) mirror).address(offset), bytes, withEvent);
        }
    }

    /** A user event that a queue waits for. */
    private record UserEventGate(long event) implements Gate {
        /** Takes over the event. */
        static Gate enqueue(Commands commands, long event) {
            try {
                commands.waitFor(event);
                return new UserEventGate(event);
            } catch (DeviceException e) {
                clReleaseEvent(event);
                throw e;
            }
        }

        /** This fails only in a broken context, which the queue's next marker reports. */
        @Override
        public void open() {
            clSetUserEventStatus(event, CL_COMPLETE);
        }

        @Override
        public void close() {
            clReleaseEvent(event);
        }
    }
}
