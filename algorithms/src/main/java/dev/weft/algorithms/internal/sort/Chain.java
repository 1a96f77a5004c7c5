package dev.weft.algorithms.internal.sort;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.element.Order;

/**
 * Offsets by decoupled look-back, as in the Onesweep sort. A tile posts its own count of each digit, adds up those before
 * it until it meets a running total, and then posts its own running total.
 *
 * @param words zeros but for the histograms: a row for the tickets, and for each pass a histogram, a link that holds the
 *     digits' starts, and a link for each tile
 * @param pass which digit this is, from the lowest
 */
@DeviceCode
record Chain(IntArray words, int tiles, int pass) implements Offsets {
    /** A link has a count, and two bits for what it counts. */
    static final int LONGEST = (1 << 30) - 1;

    private static final int OWN = 1;
    private static final int RUNNING = 2;
    private static final int STATE_BITS = 2;

    /** Links that are read together, since a tile starts long before a read returns. */
    private static final int WINDOW = 4;

    static long wordsFor(int tiles, int passes) {
        return histogram(tiles, passes);
    }

    /** Where a pass's counts of all the keys start. */
    static int histogram(int tiles, int pass) {
        return (1 + pass * (tiles + 2)) * Order.DIGITS;
    }

    @Override
    public long takeTile(GroupItem it) {
        int tile = it.broadcast(it.localIndex() == 0 ? words.atomicAdd(pass, 1) : 0, 0);
        if (tile == 0) {
            int all = words.get(link(it, -2));
            set(it, -1, it.exclusiveScanInt(all, 0, Integer::sum), RUNNING);
        }
        return tile;
    }

    @Override
    public void post(GroupItem it, long tile, int count) {
        set(it, (int) tile, count, OWN);
    }

    @Override
    public long start(GroupItem it, long tile, int count) {
        int start = 0;
        int next = (int) tile - 1;
        int state = 0;
        while (state != RUNNING) {
            int[] links = new int[WINDOW];
            for (@Unroll int i = 0; i < WINDOW; i++) {
                links[i] = words.atomicOr(link(it, Math.max(next - i, -1)), 0);
            }
            state = OWN;
            for (@Unroll int i = 0; i < WINDOW; i++) {
                // A link that is not posted yet is 0, and is read again.
                if (state == OWN) {
                    state = links[i] & (OWN | RUNNING);
                    start += links[i] >>> STATE_BITS;
                    next -= state & OWN;
                }
            }
        }
        set(it, (int) tile, start + count, RUNNING);
        return start;
    }

    private void set(GroupItem it, int tile, int count, int state) {
        words.atomicExchange(link(it, tile), count << STATE_BITS | state);
    }

    private int link(GroupItem it, int tile) {
        return histogram(tiles, pass) + (tile + 2) * Order.DIGITS + it.localIndex();
    }
}
