package dev.weft.backend.cpu;

import dev.weft.DeviceException;
import dev.weft.backend.Dispatch;
import dev.weft.backend.JavaArguments;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import dev.weft.spi.KernelDescription.Feature;
import java.util.Objects;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One launch of generated Java. The thread that runs it starts at once and wakes one helper, and each helper that finds
 * work left wakes two more. A small launch is thus over before anyone has come, and has waited for nobody.
 */
final class ParallelLaunch implements Runnable {
    /** Enough to hide the cost of dealing, and few enough that a fault stops the launch soon. */
    private static final int MOST_ITEMS_IN_A_CHUNK = 1 << 16;

    private static final int POLLS_BETWEEN_YIELDS = 1 << 10;

    private final CpuBackend.ParallelProgram program;
    private final Dispatch dispatch;
    private final boolean inGroups;
    private final Chunks chunks;
    private final Phaser working = new Phaser(1);

    /** Set before any helper is invited. */
    private @Nullable JavaArguments arguments;

    private volatile boolean stopped;
    private volatile @Nullable Throwable crash;

    ParallelLaunch(CpuBackend.ParallelProgram program, Dispatch dispatch) {
        this.program = program;
        this.dispatch = dispatch;
        this.inGroups = dispatch.kernel().facts().uses(Feature.GROUPS);
        this.chunks = new Chunks(units(0), units(1), units(2), CpuBackend.CORES);
    }

    @Override
    public void run() {
        try (JavaArguments opened = new JavaArguments(dispatch)) {
            arguments = opened;
            runItems();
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
        try {
            CpuProgram code = dispatch.kernel().newCpuProgram(new Worker());
            while (chunks.runNext(code, chunkLimit())) {
                wakeHelper(); // One that was just falling asleep has missed the earlier calls.
            }
        } catch (Stop _) {
            // The fault has been reported.
        } catch (RuntimeException | Error thrown) {
            crash = thrown;
            stop();
        }
    }

    private int chunkLimit() {
        if (!inGroups) {
            return MOST_ITEMS_IN_A_CHUNK;
        }
        // A group that waits for its predecessor would otherwise wait for the whole chunk before its own.
        int groupSize = dispatch.groupSize(0) * dispatch.groupSize(1) * dispatch.groupSize(2);
        return program.waitsOnMemory() ? 1 : MOST_ITEMS_IN_A_CHUNK / groupSize;
    }

    private long units(int axis) {
        return inGroups ? dispatch.groupCount(axis) : dispatch.size(axis);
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
    private final class Worker implements CpuLaunch {
        private final JavaArguments given = Objects.requireNonNull(arguments);
        private int polls;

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

    /**
     * Deals out a box of units (items or groups) in increasing order. Whoever holds a unit can therefore wait for an earlier
     * one, which some thread is sure to have. Chunks shrink towards the end, so that the threads finish together.
     */
    private static final class Chunks {
        private static final int SHARES_FOR_A_THREAD = 2;

        /** Smaller chunks would balance little better, and each costs a contended update and the start of a loop. */
        private static final int SMALLEST_CHUNKS_FOR_A_THREAD = 16;

        private final long width;
        private final long height;
        private final long total;
        private final int shares;
        private final long smallest;
        private final AtomicLong next = new AtomicLong();

        Chunks(long width, long height, long depth, int threads) {
            this.width = width;
            this.height = height;
            this.total = width * height * depth;
            this.shares = threads * SHARES_FOR_A_THREAD;
            this.smallest = Math.ceilDiv(total, threads * SMALLEST_CHUNKS_FOR_A_THREAD);
        }

        long remaining() {
            return total - next.get();
        }

        /** Runs a chunk of at most {@code limit} units, and returns whether there was one. */
        boolean runNext(CpuProgram program, int limit) {
            long start;
            long end;
            do {
                start = next.get();
                if (start == total) {
                    return false;
                }
                long left = total - start;
                end = start + Math.min(Math.max(left / shares, smallest), Math.min(left, limit));
            } while (!next.compareAndSet(start, end));

            while (start < end) {
                long row = start / width;
                long x = start - row * width;
                int count = (int) Math.min(end - start, width - x);
                program.run(x, (int) (row % height), (int) (row / height), count);
                start += count;
            }
            return true;
        }

        void discardRest() {
            next.set(total);
        }
    }
}
