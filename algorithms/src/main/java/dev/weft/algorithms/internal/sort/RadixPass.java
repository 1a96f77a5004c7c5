package dev.weft.algorithms.internal.sort;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.ShortArray;
import dev.weft.SubGroup;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;
import dev.weft.algorithms.internal.reduce.BinCounter;
import java.util.function.ToIntFunction;

/**
 * One digit of a stable radix sort. Each group counts the digits of its chunk; a scan of the counts, by digit and then by
 * chunk, says where each chunk's keys of each digit go; and the groups move them there. No group waits for another.
 *
 * @param tracked how many of a tile's keys have their origins followed: all or none
 */
@DeviceCode
record RadixPass(long length, long chunk, int shift, int tracked) {
    /** The bytes of keys that an item of a group holds. More would overflow local memory. */
    static final int BYTES = 96;

    /** Where the keys were before the sort, as they lie before and after this pass. */
    record Origins(LongArray before, LongArray after) {}

    int digit(Num<?> key) {
        return Order.digit(key, shift);
    }

    <T> void count(GroupItem it, Source<T> keys, ToIntFunction<T> digitOf, LongArray counts) {
        IntArray local = it.localInts(Order.DIGITS);
        new BinCounter<>(length, chunk, keys, digitOf).inLocal(it, local);
        for (int digit = it.localIndex(); digit < Order.DIGITS; digit += it.groupSize()) {
            counts.set(digit * it.groupCount() + it.groupIndex(), local.get(digit));
        }
    }

    /** Moves a chunk with one item. */
    <T> void moveAlone(
            WorkItem it, Source<T> in, Sink<T> out, ToIntFunction<T> digitOf, LongArray starts, Origins origins) {
        long[] next = new long[Order.DIGITS];
        for (int digit = 0; digit < Order.DIGITS; digit++) {
            next[digit] = starts.get(digit * it.size() + it.index());
        }
        long from = it.index() * chunk;
        int count = (int) Math.min(chunk, length - from);
        for (int i = 0; i < count; i++) {
            T key = in.get(from + i);
            long to = next[digitOf.applyAsInt(key)]++;
            out.set(to, key);
            if (tracked != 0) {
                follow(origins, from + i, to);
            }
        }
    }

    /**
     * Moves a chunk of one tile with a group, which has an item for each digit. The tile is first sorted in local memory,
     * so that keys with one digit go out side by side. The groups running at the same time then fill in the rest of
     * those cache lines, which is why a group takes no more than a tile.
     *
     * @param last a key whose digits are all the greatest. It pads the last tile, and stays behind the real keys.
     * @param keys the item's registers
     */
    <T, L extends Source<T> & Sink<T>> void move(
            GroupItem it,
            Source<T> in,
            Sink<T> out,
            ToIntFunction<T> digitOf,
            LongArray starts,
            Origins origins,
            T last,
            T[] keys,
            L sorted) {
        SubGroup lanes = it.subGroup();
        Ranking ranking = new Ranking(it.localInts(lanes.count() * Order.DIGITS));
        LongArray shifts = it.localLongs(Order.DIGITS);
        ShortArray sources = it.localShorts(tracked);
        int item = it.localIndex();
        long tile = it.groupIndex() * chunk;
        int valid = (int) Math.min(length - tile, chunk);
        int piece = lanes.index() * lanes.size() * keys.length;
        int first = piece + lanes.lane();
        for (@Unroll int i = 0; i < keys.length; i++) {
            keys[i] = i * lanes.size() < valid - first ? in.get(tile + first + (long) i * lanes.size()) : last;
        }
        long start = starts.get(item * it.groupCount() + it.groupIndex());

        int[] places = new int[keys.length];
        ranking.clear(lanes);
        if (piece < valid) {
            for (@Unroll int i = 0; i < keys.length; i++) {
                places[i] = ranking.rank(lanes, digitOf.applyAsInt(keys[i]));
            }
        }
        shifts.set(item, start - ranking.settle(it));
        it.barrier();

        if (piece < valid) {
            for (@Unroll int i = 0; i < keys.length; i++) {
                places[i] += ranking.start(lanes, digitOf.applyAsInt(keys[i]));
                sorted.set(places[i], keys[i]);
            }
            if (tracked != 0) {
                for (@Unroll int i = 0; i < keys.length; i++) {
                    sources.set(places[i], (short) (first + i * lanes.size()));
                }
            }
        }
        it.barrier();

        for (int place = item; place < valid; place += it.groupSize()) {
            T key = sorted.get(place);
            out.set(shifts.get(digitOf.applyAsInt(key)) + place, key);
        }
        for (int place = item; place < Math.min(valid, tracked); place += it.groupSize()) {
            follow(origins, tile + sources.get(place), shifts.get(digitOf.applyAsInt(sorted.get(place))) + place);
        }
    }

    private void follow(Origins origins, long from, long to) {
        origins.after().set(to, shift == 0 ? from : origins.before().get(from));
    }
}
