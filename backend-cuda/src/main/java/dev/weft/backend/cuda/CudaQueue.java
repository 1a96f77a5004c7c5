package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CUDA_ERROR_NOT_READY;

import dev.weft.DeviceException;
import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverGraph;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Gate;
import dev.weft.backend.Marker;
import dev.weft.backend.NativeHandles;
import dev.weft.backend.Program;
import dev.weft.backend.Replay;
import dev.weft.backend.common.report.FaultSlots;
import dev.weft.backend.common.report.PrintBuffer;
import dev.weft.backend.common.system.InlineBarrier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue: one stream, and the buffers that its kernels report through. */
final class CudaQueue implements DriverQueue {
    private final Context context;
    private final Events events;
    private final Backlog backlog;
    private final Filler filler;
    private final CudaStream stream;
    private final FaultSlots faults;
    private final PrintBuffer prints;
    private final InlineBarrier<CudaProgram, Dispatch> launcher = new InlineBarrier<>(this::enqueue);

    /** Markers that nobody holds, so that a loop of launches allocates none. Guarded by the backlog's lock. */
    private final Deque<EventMarker> spareMarkers = new ArrayDeque<>();

    /** Of a command that had waited in the backlog. The next marker throws it. */
    private @Nullable RuntimeException lateFailure;

    CudaQueue(Context context, Events events, Backlog backlog, Filler filler) {
        this.context = context;
        this.events = events;
        this.backlog = backlog;
        this.filler = filler;
        stream = new CudaStream(context);
        faults = new FaultSlots(stream);
        prints = new PrintBuffer(stream);
    }

    @Override
    public void launch(Program program, Dispatch dispatch) {
        CudaProgram built = (CudaProgram) program;
        synchronized (backlog) {
            if (backlog.isClear(this)) {
                launcher.call(built, dispatch);
                return;
            }
        }
        Dispatch kept = dispatch.detach();
        backlog.run(this, () -> enqueue(built, kept));
    }

    private void enqueue(CudaProgram program, Dispatch dispatch) {
        program.enqueue(stream, dispatch, faults, prints);
    }

    @Override
    public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
        backlog.run(
                this,
                () -> stream.copy(
                        CudaBuffer.addressOf(source, sourceOffset), CudaBuffer.addressOf(target, targetOffset), bytes));
    }

    @Override
    public void fill(Buffer target, long offset, long bytes, long pattern, int patternBytes) {
        backlog.run(
                this, () -> filler.fill(stream, CudaBuffer.addressOf(target, offset), bytes, pattern, patternBytes));
    }

    @Override
    public void replay(DriverGraph graph, Replay replay) {
        backlog.run(this, () -> ((CudaGraph) graph).replay(stream, replay, faults));
    }

    /** Without the backlog's lock, which signalling a host event needs. Nothing else can reach a stream that is clear. */
    @Override
    public void lend(Consumer<NativeHandles> borrower) {
        synchronized (backlog) {
            if (!backlog.isClear(this)) {
                throw new IllegalStateException("A stream was to be lent before it had all of its queue's commands");
            }
        }
        context.whileCurrent(
                () -> borrower.accept(new NativeHandles(stream.handle, context.handle, context.device.handle(), 0)));
    }

    @Override
    public Marker mark(boolean timed) {
        synchronized (backlog) {
            EventMarker marker = spareMarkers.isEmpty() ? new EventMarker() : spareMarkers.pop();
            marker.reset(timed);
            backlog.run(this, marker.recording);
            return marker;
        }
    }

    @Override
    public void waitFor(Marker marker) {
        EventMarker other = (EventMarker) marker;
        other.retain();
        backlog.run(this, other::isRecorded, () -> {
            try {
                if (other.event != null) {
                    context.submit(Cu.cuStreamWaitEvent, stream.handle, other.event.handle, 0, 0);
                }
            } finally {
                other.close();
            }
        });
    }

    @Override
    public Gate gate() {
        AtomicBoolean isOpen = new AtomicBoolean();
        backlog.run(this, isOpen::get, () -> {});
        return () -> {
            isOpen.set(true);
            backlog.drain();
        };
    }

    void failLater(RuntimeException failure) {
        lateFailure = lateFailure == null ? failure : lateFailure;
    }

    @Override
    public void close() {
        stream.close();
        faults.close();
        prints.close();
    }

    /** Its fields are set when the backlog gets to it. */
    private final class EventMarker implements Marker {
        private final Runnable recording = this::record;

        /** The run time, and the queues that have yet to wait for it. Guarded by the backlog's lock. */
        private int holders;

        private volatile boolean isRecorded;
        private boolean isTimed;
        private Events.@Nullable Event event;
        private @Nullable RuntimeException failure;
        private Runnable printing = () -> {};
        private long launches;

        void reset(boolean timed) {
            holders = 1;
            isRecorded = false;
            isTimed = timed;
        }

        void retain() {
            synchronized (backlog) {
                holders++;
            }
        }

        /** With no event there is no knowing when work ends, so the context is lost. That goes to whoever waits. */
        void record() {
            failure = lateFailure;
            lateFailure = null;
            try {
                printing = prints.fetch();
                faults.fetch();
                launches = faults.claimed();
                event = events.take(isTimed);
                context.submit(Cu.cuEventRecord, event.handle, stream.handle, 0, 0);
            } catch (DeviceException refusal) {
                context.lose(refusal);
            }
            isRecorded = true;
        }

        boolean isRecorded() {
            return isRecorded;
        }

        @Override
        public void await() {
            if (!isRecorded) {
                backlog.await(this::isRecorded);
            }
            context.requireUsable();
            try {
                long handle = Objects.requireNonNull(event).handle;
                context.check(context.attempt(Cu.cuEventSynchronize, handle, 0, 0, 0), Cu.cuEventSynchronize);
            } catch (DeviceException unknown) {
                throw context.lose(unknown);
            }
            faults.deliver(launches);
            printing.run();
            if (failure != null) {
                throw failure;
            }
        }

        @Override
        public boolean isReached() {
            return isRecorded()
                    && (event == null || context.attempt(Cu.cuEventQuery, event.handle) != CUDA_ERROR_NOT_READY);
        }

        @Override
        public long nanoTime() {
            context.requireUsable();
            return events.nanoTime(Objects.requireNonNull(event));
        }

        @Override
        public void close() {
            synchronized (backlog) {
                if (--holders == 0) {
                    if (event != null) {
                        event.release();
                    }
                    event = null;
                    spareMarkers.push(this);
                }
            }
        }
    }
}
