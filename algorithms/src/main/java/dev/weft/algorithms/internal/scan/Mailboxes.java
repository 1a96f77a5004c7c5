package dev.weft.algorithms.internal.scan;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.LongArray;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.element.Buffer;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/**
 * Values that groups of one launch leave for each other. Each is set once, and {@code get} waits until it has been.
 *
 * <p>A value is a word for each 32 bits of it, with a flag in each, so it needs no fence. Word 0 deals out tickets.
 *
 * @param words zeros, at the launch
 * @param width the words in a value
 */
@DeviceCode
record Mailboxes<T>(LongArray words, int width, ToLongFunction<T> encode, LongFunction<T> decode) implements Buffer<T> {
    private static final long POSTED = 1L << 32;

    static long wordsFor(long values, int width) {
        return 1 + values * width;
    }

    /** Tickets go out in the order in which groups start, so a group can wait for any with a lower one. */
    long takeTicket(GroupItem it) {
        return it.broadcast(it.localIndex() == 0 ? words.atomicAdd(0, 1) : 0, 0);
    }

    @Override
    public void set(long index, T value) {
        long bits = encode.applyAsLong(value);
        for (@Unroll int word = 0; word < width; word++) {
            words.atomicExchange(1 + index * width + word, POSTED | ((bits >>> (32 * word)) & (POSTED - 1)));
        }
    }

    @Override
    public T get(long index) {
        long bits = 0;
        for (@Unroll int word = 0; word < width; word++) {
            long seen = 0;
            while (seen == 0) {
                seen = words.atomicOr(1 + index * width + word, 0);
            }
            bits |= (seen - POSTED) << (32 * word);
        }
        return decode.apply(bits);
    }
}
