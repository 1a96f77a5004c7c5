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
            counts.set(counter(lanes, digit), 0);
        }
        lanes.barrier();
    }

    /** How many keys with this digit come earlier in the piece. */
    int rank(SubGroup lanes, int digit) {
        int counter = counter(lanes, digit);
        int peers = peers(lanes, digit);
        int rank = counts.get(counter) + Integer.bitCount(peers & ((1 << lanes.lane()) - 1));
        lanes.barrier();
        if (peers >>> lanes.lane() == 1) {
            counts.set(counter, rank + 1);
        }
        lanes.barrier();
        return rank;
    }

    /** A ballot for each bit finds the lanes that share the digit. */
    private static int peers(SubGroup lanes, int digit) {
        int peers = -1 >>> (Integer.SIZE - lanes.size());
        for (@Unroll int bit = 0; bit < Order.DIGIT_BITS; bit++) {
            boolean isSet = (digit & (1 << bit)) != 0;
            int set = (int) lanes.ballot(isSet);
            peers &= isSet ? set : ~set;
        }
        return peers;
    }

    /** How many of the tile's keys have the digit with the item's index. */
    int count(GroupItem it) {
        it.barrier();
        int count = 0;
        for (int piece = 0; piece < it.subGroup().count(); piece++) {
            count += counts.get(piece * Order.DIGITS + it.localIndex());
        }
        return count;
    }

    /** Turns the counts into starts, and gives the first place of the item's digit. A barrier must follow. */
    int settle(GroupItem it, int count) {
        int start = it.exclusiveScanInt(count, 0, Integer::sum);
        int next = start;
        for (int piece = 0; piece < it.subGroup().count(); piece++) {
            int inPiece = counts.get(piece * Order.DIGITS + it.localIndex());
            counts.set(piece * Order.DIGITS + it.localIndex(), next);
            next += inPiece;
        }
        return start;
    }

    /** The place of the piece's first key with this digit, once settled. */
    int start(SubGroup lanes, int digit) {
        return counts.get(counter(lanes, digit));
    }

    private static int counter(SubGroup lanes, int digit) {
        return lanes.index() * Order.DIGITS + digit;
    }
}
