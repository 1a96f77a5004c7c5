package dev.weft.backend.cpu;

import dev.weft.spi.CpuProgram;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Deals out a box of items or groups in increasing order. Whoever holds one can therefore wait for an earlier one, which
 * some thread is sure to have. Chunks shrink towards the end, so that the threads finish together.
 */
final class Chunks {
    private static final int SHARES_FOR_A_THREAD = 2;

    /** Smaller chunks would balance little better, and each costs a contended update and the start of a loop. */
    private static final int SMALLEST_CHUNKS_FOR_A_THREAD = 16;

    /** How many neighbours in a row make a unit, which is never divided. */
    final int grain;

    private final long width;
    private final long height;
    private final long unitsInRow;
    private final long total;
    private final int shares;
    private final long smallest;
    private final AtomicLong next = new AtomicLong();

    interface Taker {
        /** Units are numbered through the whole box. */
        void take(long start, long end);
    }

    Chunks(long width, long height, long depth, int grain, int threads) {
        this.grain = grain;
        this.width = width;
        this.height = height;
        this.unitsInRow = Math.ceilDiv(width, grain);
        this.total = unitsInRow * height * depth;
        this.shares = threads * SHARES_FOR_A_THREAD;
        this.smallest = Math.ceilDiv(total, threads * SMALLEST_CHUNKS_FOR_A_THREAD);
    }

    long remaining() {
        return total - next.get();
    }

    /** Hands over a chunk of at most {@code limit} units, and returns whether there was one. */
    boolean deal(Taker taker, int limit) {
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
        taker.take(start, end);
        return true;
    }

    /** Row by row. */
    void run(CpuProgram program, long start, long end) {
        for (long unit = start; unit < end; ) {
            long row = unit / unitsInRow;
            long first = unit - row * unitsInRow;
            long units = Math.min(end - unit, unitsInRow - first);
            long x = first * grain;
            program.run(x, (int) (row % height), (int) (row / height), (int) Math.min(units * grain, width - x));
            unit += units;
        }
    }

    void discardRest() {
        next.set(total);
    }
}
