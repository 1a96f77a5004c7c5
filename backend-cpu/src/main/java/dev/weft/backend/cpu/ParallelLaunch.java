package dev.weft.backend.cpu;

import dev.weft.DeviceException;
import dev.weft.backend.Dispatch;
import dev.weft.backend.JavaArguments;
import dev.weft.backend.cpu.lanes.Race;
import dev.weft.backend.cpu.lanes.Tiering;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import dev.weft.spi.KernelDescription.Feature;
import java.util.Objects;
import java.util.concurrent.Phaser;
import org.jspecify.annotations.Nullable;

/**
 * One launch of generated Java. The thread that runs it starts at once and wakes one helper, and each helper that finds
 * work left wakes two more. A small launch is thus over before anyone has come, and has waited for nobody.
 */
final class ParallelLaunch implements Runnable {
    /** Enough to hide the cost of dealing, and few enough that a fault stops the launch soon. */
    private static final int MOST_ITEMS_IN_A_CHUNK = 1 << 16;

    private static final int POLLS_BETWEEN_YIELDS = 1 << 10;

    /** A launch that lasts this long gets lanes on the way. A shorter first one would only be held up by making them. */
    private static final long LONG_LAUNCH_NANOSECONDS = 1_000_000_000;

    /** A smaller launch is usually over before it could have found its lanes. */
    private static final int FEWEST_GANGS = 64;

    /** Of a {@code WorkItem} kernel in lanes, so that chunks of whole gangs still balance the threads. */
    private static final int FEWEST_UNITS_FOR_A_THREAD = 4;

    /** In a unit, if the range is large enough. They share the cost of a strip. */
    private static final int USUAL_GANGS = 4;

    private final CpuBackend.ParallelProgram program;
    private final Dispatch dispatch;
    private final boolean inGroups;
    private final @Nullable Tiering tiering;
    private final Chunks chunks;
    private final Phaser working = new Phaser(1);

    /** Set before any helper is invited. */
    private @Nullable JavaArguments arguments;

    private long startTime;
    private volatile @Nullable Race race;
    private volatile boolean stopped;
    private volatile @Nullable Throwable crash;

    ParallelLaunch(CpuBackend.ParallelProgram program, Dispatch dispatch) {
        this.program = program;
        this.dispatch = dispatch;
        this.inGroups = dispatch.kernel().facts().uses(Feature.GROUPS);
        long gangs = dispatch.size(0) * dispatch.size(1) * dispatch.size(2) / Tiering.MOST_LANES;
        long needed = (long) FEWEST_UNITS_FOR_A_THREAD * CpuBackend.CORES;
        boolean isLarge = gangs >= FEWEST_GANGS && (inGroups || gangs >= needed);
        Tiering offered = program.tiering;
        this.tiering = offered != null && (isLarge || offered.isEager()) ? offered : null;
        int grain = tiering == null || inGroups
                ? 1
                : Tiering.MOST_LANES * (gangs >= USUAL_GANGS * needed ? USUAL_GANGS : 1);
        this.chunks = new Chunks(extent(0), extent(1), extent(2), grain, CpuBackend.CORES);
    }

    @Override
    public void run() {
        try (JavaArguments opened = new JavaArguments(dispatch)) {
            arguments = opened;
            if (tiering == null) {
                runItems();
            } else {
                race = tiering.raceFor(dispatch);
                startTime = System.nanoTime();
                runItems();
                tiering.spend(System.nanoTime() - startTime);
            }
        }
    }

    private void runItems() {
        Helpers.invite(this);
        wakeHelper();
        work();
        Helpers.dismiss(this);
        int phase = working.arriveAndDeregister();
        if (!Helpers.watchFor(working::isTerminated)) {
            working.awaitAdvance(phase);
        }
        Throwable thrown = crash;
        if (thrown != null) {
            throw new DeviceException(
                    dispatch.kernel().facts().name() + " threw " + thrown
                            + ". If it has checked = false, remove that or run it on the reference device to learn the line.",
                    thrown);
        }
    }

    /** Joins in, and returns whether there was work left. */
    boolean help() {
        if (chunks.remaining() == 0 || working.register() < 0) {
            return false;
        }
        try {
            wakeHelper();
            wakeHelper();
            work();
            return true;
        } finally {
            working.arriveAndDeregister();
        }
    }

    private void wakeHelper() {
        if (chunks.remaining() > 1) {
            Helpers.wakeOne();
        }
    }

    private void work() {
        try (Worker worker = new Worker()) {
            while (chunks.deal(worker, chunkLimit())) {
                wakeHelper(); // One that was just falling asleep has missed the earlier calls.
            }
        } catch (Stop _) {
            // The fault has been reported.
        } catch (RuntimeException | Error thrown) {
            crash = thrown;
            stop();
        }
    }

    /** In units. */
    private int chunkLimit() {
        // A group that waits for its predecessor would otherwise wait for the whole chunk before its own.
        return inGroups && program.waitsOnMemory() ? 1 : MOST_ITEMS_IN_A_CHUNK / itemsInUnit();
    }

    private int itemsInUnit() {
        return inGroups ? dispatch.groupSize(0) * dispatch.groupSize(1) * dispatch.groupSize(2) : chunks.grain;
    }

    private long extent(int axis) {
        return inGroups ? dispatch.groupCount(axis) : dispatch.size(axis);
    }

    private @Nullable Race race() {
        if (race == null && tiering != null) {
            long elapsed = System.nanoTime() - startTime;
            if (elapsed > LONG_LAUNCH_NANOSECONDS) {
                tiering.spend(elapsed);
                race = tiering.raceFor(dispatch);
            }
        }
        return race;
    }

    private void stop() {
        stopped = true;
        chunks.discardRest();
    }

    /** Unwinds generated code. */
    private static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1;

        Stop() {
            super(null, null, false, false);
        }
    }

    /** The launch as one thread sees it. */
    private final class Worker implements CpuLaunch, Chunks.Taker, AutoCloseable {
        private final JavaArguments given = Objects.requireNonNull(arguments);
        private @Nullable CpuProgram scalar;
        private @Nullable CpuProgram lanes;
        private @Nullable Race lender;
        private int polls;

        @Override
        public void take(long start, long end) {
            Race known = lender != null ? lender : race();
            if (known == null) {
                runScalar(start, end);
            } else {
                lender = known;
                known.run(start, end, itemsInUnit(), this::runLanes, this::runScalar);
            }
        }

        private void runScalar(long start, long end) {
            scalar = scalar != null ? scalar : dispatch.kernel().newCpuProgram(this);
            chunks.run(scalar, start, end);
        }

        private void runLanes(long start, long end) {
            lanes = lanes != null ? lanes : Objects.requireNonNull(lender).borrow(this, dispatch);
            chunks.run(lanes, start, end);
        }

        @Override
        public void close() {
            if (lanes != null && lender != null) {
                lender.giveBack(lanes);
            }
        }

        @Override
        public long word(int index) {
            return given.word(index);
        }

        @Override
        public long size(int axis) {
            return dispatch.size(axis);
        }

        @Override
        public int groupSize(int axis) {
            return dispatch.groupSize(axis);
        }

        @Override
        public int subGroupSize() {
            return dispatch.subGroupSize();
        }

        @Override
        public Object storage(int index) {
            return given.storage(index);
        }

        @Override
        public RuntimeException fault(int site, long item, long value, long limit) {
            dispatch.report().fault(site, item, value, limit);
            stop();
            return new Stop();
        }

        @Override
        @SuppressWarnings("ThreadPriorityCheck") // Yielding only saves time; progress does not depend on it.
        public void poll() {
            if (stopped) {
                throw new Stop();
            }
            if (++polls % POLLS_BETWEEN_YIELDS == 0) {
                program.noteWaiting();
                // The thread that is waited for may have no core.
                Thread.yield();
            }
        }

        @Override
        public void print(int site, long item, long... arguments) {
            dispatch.report().print(site, item, arguments);
        }
    }
}
