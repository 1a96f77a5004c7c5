package dev.weft.algorithms.internal.scan;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.I32;
import dev.weft.IntArray;
import dev.weft.algorithms.internal.element.Buffer;

/**
 * {@link Mailboxes} for counts, which have a bit to spare and so need no 64-bit atomics.
 *
 * @param words zeros, at the launch. Word 0 deals out tickets.
 */
@DeviceCode
record Tallies(IntArray words) implements Buffer<I32> {
    int takeTicket(GroupItem it) {
        return it.broadcast(it.localIndex() == 0 ? words.atomicAdd(0, 1) : 0, 0);
    }

    @Override
    public void set(long index, I32 count) {
        words.atomicExchange(1 + index, ~count.intValue());
    }

    @Override
    public I32 get(long index) {
        int seen = 0;
        while (seen == 0) {
            seen = words.atomicOr(1 + index, 0);
        }
        return new I32(~seen);
    }
}
