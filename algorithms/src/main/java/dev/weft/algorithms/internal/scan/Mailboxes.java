package dev.weft.algorithms.internal.scan;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.element.Buffer;

/**
 * Values that groups of one launch leave for each other. Each is set once, and {@code get} waits until it has been.
 *
 * <p>A value is a word for each 32 bits of it, with a flag in each, so it needs no fence. Word 0 deals out tickets.
 *
 * @param words zeros, at the launch
 * @param like any number of the values' type
 */
@DeviceCode
record Mailboxes<T extends Num<T>>(LongArray words, T like) implements Buffer<T> {
    private static final long POSTED = 1L << 32;

    static long wordsFor(long values, Num<?> like) {
        return 1 + values * width(like);
    }

    private static int width(Num<?> like) {
        return like.bytes() / Integer.BYTES;
    }

    /** Tickets go out in the order in which groups start, so a group can wait for any with a lower one. */
    long takeTicket(GroupItem it) {
        return it.broadcast(it.localIndex() == 0 ? words.atomicAdd(0, 1) : 0, 0);
    }

    @Override
    public void set(long index, T value) {
        long bits = value.toBits();
        int width = width(like);
        for (@Unroll int word = 0; word < width; word++) {
            words.atomicExchange(1 + index * width + word, POSTED | ((bits >>> (32 * word)) & (POSTED - 1)));
        }
    }

    @Override
    public T get(long index) {
        long bits = 0;
        int width = width(like);
        for (@Unroll int word = 0; word < width; word++) {
            long seen = 0;
            while (seen == 0) {
                seen = words.atomicOr(1 + index * width + word, 0);
            }
            bits |= (seen - POSTED) << (32 * word);
        }
        return like.fromBits(bits);
    }
}
