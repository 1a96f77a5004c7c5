package dev.weft.test.runtime;

import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.WorkItem;
import java.util.stream.IntStream;

/** Kernels that give the run time something to do. */
final class Work {
    /** Enough steps of {@link #churn} for the host to get well ahead of the device. */
    static final long SLOW = 4_000_000;

    private Work() {}

    @Kernel
    static void add(WorkItem it, IntArray in, int amount, IntArray out) {
        out.set(it.index(), in.get(it.index()) + amount);
    }

    /** Reads its input only at the end, by when the host has had time to do its worst. */
    @Kernel
    static void addSlowly(WorkItem it, IntArray in, long steps, IntArray out) {
        int amount = churn(steps);
        out.set(it.index(), in.get(amount == 0 ? 0 : it.index()) + amount);
    }

    /** Never 0. No compiler has a closed form for it. */
    static int churn(long steps) {
        int state = 1;
        for (long step = 0; step < steps; step++) {
            state ^= state << 13;
            state ^= state >>> 17;
            state ^= state << 5;
        }
        return state;
    }

    static int[] counting(int from, int length) {
        return IntStream.range(0, length).map(index -> from + index).toArray();
    }
}
