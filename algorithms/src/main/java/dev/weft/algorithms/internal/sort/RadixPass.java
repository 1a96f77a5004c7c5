package dev.weft.algorithms.internal.sort;

import dev.weft.ByteArray;
import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.SubGroup;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;

/**
 * One digit of a stable radix sort. Each group moves a chunk of keys to where its {@link Offsets} say.
 *
 * @param carried how many of a tile's keys have values: all or none
 */
@DeviceCode
@SuppressWarnings("NarrowCalculation") // Offsets in a tile are small, and a GPU multiplies ints faster.
record RadixPass(long length, long chunk, int shift, int carried) {
    /** The bytes of keys that an item of a group holds. More would overflow local memory. */
    static final int BYTES = 96;

    private static final int GROUP = Order.DIGITS;

    int digit(Num<?> key) {
        return Order.digit(key, shift);
    }

    /** Moves a chunk with one item. */
    <P extends Num<P>> void moveAlone(
            WorkItem it, NumArray<P> in, NumArray<P> out, LongArray starts, Payload values, Payload moved) {
        long[] next = new long[Order.DIGITS];
        for (int digit = 0; digit < Order.DIGITS; digit++) {
            next[digit] = starts.get(digit * it.size() + it.index());
        }
        long from = it.index() * chunk;
        int count = (int) Math.min(chunk, length - from);
        for (int i = 0; i < count; i++) {
            P key = in.load(from + i);
            long to = next[digit(key)]++;
            out.store(to, key);
            if (carried != 0) {
                values.move(from + i, moved, to);
            }
        }
    }

    /**
     * Moves a chunk of one tile with a group, which has an item for each digit. The tile is first sorted in local memory,
     * so that keys with one digit go out side by side. The groups running at the same time then fill in the rest of
     * those cache lines, which is why a group takes no more than a tile.
     */
    <P extends Num<P>> void move(
            GroupItem it, NumArray<P> in, NumArray<P> out, Offsets offsets, Payload values, Payload moved) {
        // Its digits are all the greatest, so it pads the last tile and stays behind the real keys.
        P last = Order.last(in.zero());
        P[] keys = last.repeat(BYTES / last.bytes());
        int[] places = new int[keys.length];
        SubGroup lanes = it.subGroup();
        IntArray staged = it.localInts(GROUP * BYTES / Integer.BYTES);
        Ranking ranking = new Ranking(it.localInts(lanes.count() * Order.DIGITS));
        LongArray shifts = it.localLongs(Order.DIGITS);
        ByteArray digits = it.localBytes(carried);
        long tile = offsets.takeTile(it);
        Share share = new Share(
                tile * chunk,
                (int) Math.min(length - tile * chunk, chunk),
                lanes.index() * lanes.size() * keys.length + lanes.lane(),
                lanes.size(),
                keys.length);

        share.<P>read(in::load, last, (i, key) -> keys[(int) i] = key);
        ranking.clear(lanes);
        for (@Unroll int i = 0; i < keys.length; i++) {
            places[i] = ranking.rank(lanes, digit(keys[i]));
        }
        int count = ranking.count(it);
        offsets.post(it, tile, count);
        int first = ranking.settle(it, count);
        it.barrier();
        Words<P> sorted = new Words<>(staged, last);
        for (@Unroll int i = 0; i < keys.length; i++) {
            places[i] += ranking.start(lanes, digit(keys[i]));
            sorted.set(places[i], keys[i]);
        }
        shifts.set(it.localIndex(), offsets.start(it, tile, count) - first);
        it.barrier();
        share.eachPlace(it, place -> {
            P key = sorted.get(place);
            out.store(shifts.get(digit(key)) + place, key);
        });
        if (carried == 0) {
            return;
        }

        share.eachPlace(it, place -> digits.set(place, (byte) digit(sorted.get(place))));
        IntToLongFunction target = place -> shifts.get(Byte.toUnsignedInt(digits.get(place))) + place;
        if (values.narrow().length() > 0) {
            share.carry(
                    it,
                    places,
                    staged,
                    values.narrow()::get,
                    (place, word) -> moved.narrow().set(target.applyAsLong((int) place), word));
        }
        for (int part = 0; values.wide().length() > 0 && part < 2; part++) {
            int half = part;
            share.carry(
                    it,
                    places,
                    staged,
                    i -> values.wide().asInts().get(2 * i + half),
                    (place, word) -> moved.wide().asInts().set(2 * target.applyAsLong((int) place) + half, word));
        }
    }

    /**
     * An item's part of a tile. It reads every {@code step}th key of its sub-group's piece, and writes every
     * {@link #GROUP}th of the sorted tile.
     *
     * @param valid how many of the tile's keys there are
     */
    private record Share(long start, int valid, int first, int step, int count) {
        <T> void read(Source<T> in, T padding, Sink<T> own) {
            long origin = start + first;
            if (valid == count * GROUP) {
                for (@Unroll int i = 0; i < count; i++) {
                    own.set(i, in.get(origin + i * step));
                }
            } else {
                for (@Unroll int i = 0; i < count; i++) {
                    own.set(i, i * step < valid - first ? in.get(origin + i * step) : padding);
                }
            }
        }

        void eachPlace(GroupItem it, IntConsumer body) {
            if (valid == count * GROUP) {
                for (@Unroll int i = 0; i < count; i++) {
                    body.accept(it.localIndex() + i * GROUP);
                }
            } else {
                for (int place = it.localIndex(); place < valid; place += GROUP) {
                    body.accept(place);
                }
            }
        }

        /** Sends a word of each value the way that its key went. */
        void carry(GroupItem it, int[] places, IntArray staged, Source<Integer> in, Sink<Integer> byPlace) {
            int[] words = new int[places.length];
            read(in, 0, (i, word) -> words[(int) i] = word);
            it.barrier();
            for (@Unroll int i = 0; i < places.length; i++) {
                staged.set(places[i], words[i]);
            }
            it.barrier();
            eachPlace(it, place -> byPlace.set(place, staged.get(place)));
        }
    }

    /** Keys in the memory that their values use next. A key of 64 bits has a word in each half. */
    private record Words<P extends Num<P>>(IntArray words, P like) {
        private static final int HALF = GROUP * BYTES / Long.BYTES;

        void set(int index, P key) {
            words.set(index, (int) key.toBits());
            if (like.bytes() == Long.BYTES) {
                words.set(HALF + index, (int) (key.toBits() >> Integer.SIZE));
            }
        }

        P get(int index) {
            long high = like.bytes() == Long.BYTES ? words.get(HALF + index) : 0;
            return like.fromBits(high << Integer.SIZE | Integer.toUnsignedLong(words.get(index)));
        }
    }
}
