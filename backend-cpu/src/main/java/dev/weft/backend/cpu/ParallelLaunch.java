package dev.weft.backend.cpu;

import dev.weft.DeviceException;
import dev.weft.backend.Dispatch;
import dev.weft.backend.cpu.host.HeapBuffer;
import dev.weft.spi.CpuLaunch;
import dev.weft.spi.CpuProgram;
import dev.weft.spi.KernelDescription.Feature;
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

    private final ParallelProgram program;
    private final Dispatch dispatch;
    private final boolean inGroups;
    private final Chunks chunks;
    private final Phaser working = new Phaser(1);
    private volatile boolean stopped;
    private volatile @Nullable Throwable crash;

    ParallelLaunch(ParallelProgram program, Dispatch dispatch) {
        this.program = program;
        this.dispatch = dispatch;
        this.inGroups = dispatch.kernel().facts().uses(Feature.GROUPS);
        this.chunks = new Chunks(units(0), units(1), units(2), CpuBackend.CORES);
    }

    @Override
    public void run() {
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
        private int polls;

        @Override
        public long word(int index) {
            return dispatch.word(index);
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
            return ((HeapBuffer) dispatch.buffer(index)).array();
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
