package dev.weft.algorithms.internal.sort;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.SubGroup;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.element.Order;

/**
 * Finds the places of a tile's keys by one digit, keeping their order. Each sub-group ranks its own piece, a key a lane at
 * a time.
 *
 * @param counts local memory with a counter for each sub-group and digit
 */
@DeviceCode
record Ranking(IntArray counts) {
    void clear(SubGroup lanes) {
        for (int digit = lanes.lane(); digit < Order.DIGITS; digit += lanes.size()) {
            counts.set(lanes.index() * Order.DIGITS + digit, 0);
        }
        lanes.barrier();
    }

    /** How many keys with this digit come earlier in the piece. A ballot for each bit finds the lanes that share it. */
    int rank(SubGroup lanes, int digit) {
        int others = 0;
        for (@Unroll int bit = 0; bit < Order.DIGIT_BITS; bit++) {
            int own = digit << (31 - bit) >> 31;
            others |= own ^ (int) lanes.ballot(own < 0);
        }
        int peers = ~others & (-1 >>> (Integer.SIZE - lanes.size()));
        int counter = lanes.index() * Order.DIGITS + digit;
        int rank = counts.get(counter) + Integer.bitCount(peers & ((1 << lanes.lane()) - 1));
        lanes.barrier();
        if (peers >>> lanes.lane() == 1) {
            counts.set(counter, rank + 1);
        }
        lanes.barrier();
        return rank;
    }

    /** Turns the counts into starts, and gives each item the first place of the digit with its index. A barrier must follow. */
    int settle(GroupItem it) {
        int pieces = it.subGroup().count();
        it.barrier();
        int length = 0;
        for (int piece = 0; piece < pieces; piece++) {
            length += counts.get(piece * Order.DIGITS + it.localIndex());
        }
        int start = it.exclusiveScanInt(length, 0, Integer::sum);
        int next = start;
        for (int piece = 0; piece < pieces; piece++) {
            int count = counts.get(piece * Order.DIGITS + it.localIndex());
            counts.set(piece * Order.DIGITS + it.localIndex(), next);
            next += count;
        }
        return start;
    }

    /** The place of the piece's first key with this digit, once settled. */
    int start(SubGroup lanes, int digit) {
        return counts.get(lanes.index() * Order.DIGITS + digit);
    }
}
