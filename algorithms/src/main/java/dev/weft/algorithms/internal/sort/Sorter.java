package dev.weft.algorithms.internal.sort;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.I64;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.NumArray;
import dev.weft.Promoted;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.scan.Scan;
import dev.weft.algorithms.internal.scratch.Scratch;
import org.jspecify.annotations.Nullable;

/** A radix sort. Values of 32 and 64 bits travel with their keys. For narrower ones, their positions do. */
public final class Sorter {
    /** An item that moves a chunk alone must first load a start for each digit. */
    private static final int LEAST_ALONE = 16 * Order.DIGITS;

    private Sorter() {}

    public static <P extends Promoted<P>> void sort(Arguments call, NumArray<P> keys) {
        call.array("x", keys);
        run(call.queue(), keys, keys, null, keys.zero().bytes());
    }

    public static <P extends Promoted<P>> LongArray argSort(Arguments call, NumArray<P> keys) {
        call.array("x", keys);
        try (Scratch scratch = new Scratch(call.queue())) {
            LongArray order = LongArray.allocate(keys.device(), keys.length());
            order(
                    call.queue(),
                    keys,
                    scratch.like(keys, keys.length()),
                    order,
                    keys.zero().bytes());
            return order;
        }
    }

    public static <P extends Promoted<P>> void sortByKey(Arguments call, NumArray<P> keys, DeviceArray values) {
        call.array("keys", keys).array("values", values, keys.length()).apart("values", values, "keys", keys);
        if (!(values instanceof NumArray<?> numbers)) {
            throw call.refusal("values must be primitives. For records, call argSort and gather them with Maps.map.");
        }
        Keys.sortByKey(call.queue(), keys, numbers, /* descending= */ false);
    }

    /** Also sets {@code order} to where each of the sorted keys was. */
    static <P extends Promoted<P>> void order(
            CommandQueue queue, NumArray<P> in, NumArray<P> out, LongArray order, int digits) {
        SortKernels.number(queue, Range.over(order), order);
        run(queue, in, out, order, digits);
    }

    /**
     * Sorts by so many low digits. They are even in number, so going back and forth ends in {@code out} and {@code values}.
     *
     * @param values of 32 or 64 bits
     */
    static <P extends Promoted<P>> void run(
            CommandQueue queue, NumArray<P> in, NumArray<P> out, @Nullable NumArray<?> values, int digits) {
        long length = in.length();
        if (length == 0) {
            return;
        }
        DeviceProfile device = DeviceProfile.of(queue);
        int tile = Order.DIGITS * RadixPass.BYTES / in.zero().bytes();
        DeviceProfile.Chunks chunks = device.ballots() ? device.cut(length, tile) : device.split(length, LEAST_ALONE);
        boolean chains = device.ballots() && device.waits() && length <= Chain.LONGEST;
        try (Scratch scratch = new Scratch(queue)) {
            NumArray<P> spare = scratch.like(in, length);
            Payload given = payload(scratch, values);
            Payload spareValues = new Payload(
                    scratch.ints(given.narrow().length()),
                    scratch.longs(given.wide().length()));
            LongArray starts = scratch.longs(chains ? 0 : chunks.count() * Order.DIGITS);
            Chain last = chains ? counted(queue, scratch, in, (int) chunks.count(), digits) : null;
            for (int digit = 0; digit < digits; digit++) {
                boolean outward = digit % 2 == 0;
                NumArray<P> from = digit == 0 ? in : outward ? out : spare;
                NumArray<P> to = outward ? spare : out;
                Payload before = outward ? given : spareValues;
                Payload after = outward ? spareValues : given;
                RadixPass pass =
                        new RadixPass(length, chunks.size(), digit * Order.DIGIT_BITS, values == null ? 0 : tile);
                if (last == null) {
                    SortKernels.count(queue, chunks.range(), pass, from, starts);
                    Scan.<I64>sums().scan(queue, starts, starts, false);
                }
                if (device.ballots()) {
                    Offsets offsets =
                            last == null ? new Offsets.Scanned(starts) : new Chain(last.words(), last.tiles(), digit);
                    SortKernels.move(queue, chunks.range(), pass, from, to, offsets, before, after);
                } else {
                    SortKernels.moveAlone(queue, Range.of(chunks.count()), pass, from, to, starts, before, after);
                }
            }
        }
    }

    private static Payload payload(Scratch scratch, @Nullable NumArray<?> values) {
        return switch ((DeviceArray) values) {
            case IntArray ints -> new Payload(ints, scratch.longs(0));
            case FloatArray floats -> new Payload(floats.asInts(), scratch.longs(0));
            case LongArray longs -> new Payload(scratch.ints(0), longs);
            case DoubleArray doubles -> new Payload(scratch.ints(0), doubles.asLongs());
            case null, default -> new Payload(scratch.ints(0), scratch.longs(0));
        };
    }

    /** The chain of the last pass, with the histograms of all. */
    private static <P extends Promoted<P>> Chain counted(
            CommandQueue queue, Scratch scratch, NumArray<P> keys, int tiles, int digits) {
        Chain last = new Chain(scratch.zeroInts(Chain.wordsFor(tiles, digits)), tiles, digits - 1);
        DeviceProfile.Chunks chunks = DeviceProfile.of(queue).split(keys.length(), Sort.KEYS_IN_FLIGHT * Order.DIGITS);
        SortKernels.countAll(queue, chunks.range(), keys, (int) chunks.size(), last);
        return last;
    }
}
