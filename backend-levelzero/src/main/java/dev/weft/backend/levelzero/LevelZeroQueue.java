package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.UnifiedMemory.address;

import dev.weft.DeviceException;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.backend.Buffer;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverGraph;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Gate;
import dev.weft.backend.Marker;
import dev.weft.backend.NativeHandles;
import dev.weft.backend.Program;
import dev.weft.backend.Replay;
import dev.weft.backend.common.DriverBuffer;
import dev.weft.backend.common.report.FaultSlots;
import dev.weft.backend.common.report.PrintBuffer;
import dev.weft.backend.common.report.ReportChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue: one immediate command list, and the buffers that its kernels report through. */
final class LevelZeroQueue implements DriverQueue {
    private final Context context;
    private final EventPool events;
    private final Clock clock;
    private final @Nullable Pacer pacer;
    private final CommandList list;
    private final Filler filler;
    private final ListRunner runner;
    private final FaultSlots faults;
    private final PrintBuffer prints;

    /** The events that commands since the last marker use. The next marker lets go of them. */
    private final List<Event> held = new ArrayList<>();

    LevelZeroQueue(
            Context context, Allocator allocator, EventPool events, Clock clock, int engine, @Nullable Pacer pacer) {
        this.pacer = pacer;
        this.context = context;
        this.events = events;
        this.clock = clock;
        list = CommandList.immediate(context, engine, pacer);
        runner = new ListRunner(context, list, engine, pacer);
        filler = new Filler(list);
        LevelZeroReports reports = new LevelZeroReports(allocator, list);
        faults = new FaultSlots(reports);
        prints = new PrintBuffer(reports);
    }

    @Override
    public void launch(Program program, Dispatch dispatch) {
        ((LevelZeroProgram) program).enqueue(list, dispatch, faults, prints);
    }

    @Override
    public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
        list.copy(address(source, sourceOffset), address(target, targetOffset), bytes);
    }

    @Override
    public void fill(Buffer target, long offset, long bytes, long pattern, int patternBytes) {
        filler.fill(address(target, offset), bytes, pattern, patternBytes);
    }

    @Override
    public void replay(DriverGraph graph, Replay replay) {
        LevelZeroGraph built = (LevelZeroGraph) graph;
        LevelZeroGraph.ClosedList closed = built.listOf(replay.lane());
        built.faults.replay(replay, faults, () -> runner.run(closed));
    }

    @Override
    public void lend(Consumer<NativeHandles> borrower) {
        borrower.accept(
                new NativeHandles(list.lend(), context.handle, context.device.handle(), context.device.driver()));
    }

    @Override
    public Marker mark(boolean timed) {
        Event event = null;
        try {
            event = events.take();
            if (timed) {
                list.writeTimestamp(event.timestampAddress());
            }
            Runnable printing = prints.fetch();
            faults.fetch();
            list.signal(event);
            return new EventMarker(event, printing);
        } catch (DeviceException refusal) {
            if (event == null && refusal instanceof DeviceOutOfMemoryException) {
                throw refusal;
            }
            return new RefusedMarker(context.lose(refusal));
        }
    }

    /** Returns an event, which the caller must release, for the end of the commands so far. It reports nothing. */
    Event signalEnd() {
        Event event = hold(events.take());
        list.signal(event);
        return event.retain();
    }

    @Override
    public void waitFor(Marker marker) {
        context.requireUsable(); // So no marker has been refused.
        list.waitFor(hold(((EventMarker) marker).event.retain()));
    }

    @Override
    public Gate gate() {
        Event event = hold(events.take());
        list.waitFor(event);
        event.retain();
        if (pacer != null) {
            pacer.gateClosed();
        }
        return new Gate() {
            @Override
            public void open() {
                event.signal();
                if (pacer != null) {
                    pacer.gateOpened();
                }
            }

            @Override
            public void close() {
                event.release();
            }
        };
    }

    boolean awaitClosedLists(long nanos) {
        return runner.awaitIdle(nanos);
    }

    boolean isLost() {
        return context.isLost();
    }

    private Event hold(Event event) {
        held.add(event);
        return event;
    }

    @Override
    public void close() {
        runner.close();
        list.close();
        held.forEach(Event::release);
        faults.close();
        prints.close();
    }

    /** With no marker there is no knowing when work ends. The failure goes to whoever waits, so that closing still works. */
    private record RefusedMarker(DeviceException refusal) implements Marker {
        @Override
        public void await() {
            throw refusal;
        }

        @Override
        public long nanoTime() {
            throw refusal;
        }
    }

    private final class EventMarker implements Marker {
        private final Event event;
        private final Runnable printing;
        private final List<Event> passed = List.copyOf(held);
        private final List<ListRunner.Fence> fences = runner.takeFences();
        private final long launches = faults.claimed();
        private final long submittedAt = System.nanoTime();

        EventMarker(Event event, Runnable printing) {
            this.event = event;
            this.printing = printing;
            held.clear();
        }

        @Override
        public void await() {
            event.await(Event.FOR_EVER);
            fences.forEach(ListRunner.Fence::await);
            faults.deliver(launches);
            printing.run();
        }

        @Override
        public boolean isReached() {
            return event.await(0);
        }

        @Override
        public long nanoTime() {
            return clock.nanos(event.timestamp(), submittedAt);
        }

        @Override
        public void close() {
            event.release();
            passed.forEach(Event::release);
            fences.forEach(ListRunner.Fence::close);
        }
    }

    /** Carries a queue's faults and prints to the host. */
    private record LevelZeroReports(Allocator allocator, CommandList list) implements ReportChannel {
        @Override
        public DriverBuffer allocate(int bytes) {
            return allocator.onDevice(bytes);
        }

        @Override
        public Buffer allocateMirror(int bytes) {
            return allocator.onHost(bytes);
        }

        @Override
        public void zero(DriverBuffer target, long offset, long bytes) {
            list.fill(target.handle() + offset, bytes, 0, 1);
        }

        /** Gives no event, since the barrier that follows has one. */
        @Override
        public long read(DriverBuffer source, Buffer mirror, long offset, long bytes, boolean withEvent) {
            list.copy(source.handle() + offset, ((UnifiedMemory) mirror).handle() + offset, bytes);
            return 0;
        }
    }
}
