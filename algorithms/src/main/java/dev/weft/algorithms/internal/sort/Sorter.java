package dev.weft.algorithms.internal.sort;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.I64;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Promoted;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.move.MoveKernels;
import dev.weft.algorithms.internal.scan.Scan;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A radix sort. Values do not travel with their keys: their positions do, and one gather moves
 * values of any type at the end.
 */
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
            run(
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
        sortWith(call.queue(), keys, numbers);
    }

    private static <P extends Promoted<P>, N extends Num<N>> void sortWith(
            CommandQueue queue, NumArray<P> keys, NumArray<N> values) {
        try (Scratch scratch = new Scratch(queue)) {
            LongArray order = scratch.longs(keys.length());
            NumArray<N> unsorted = scratch.like(values, keys.length());
            Layout line = Layout.line(keys.length());
            Copier.copy(queue, values, line, unsorted, line);
            run(queue, keys, keys, order, keys.zero().bytes());
            MoveKernels.gather(queue, Range.over(order), unsorted, order, values);
        }
    }

    /** Sorts by so many low digits. They are even in number, so going back and forth ends in {@code out} and {@code order}. */
    static <P extends Promoted<P>> void run(
            CommandQueue queue, NumArray<P> in, NumArray<P> out, @Nullable LongArray order, int digits) {
        long length = in.length();
        if (length == 0) {
            return;
        }
        DeviceProfile device = DeviceProfile.of(queue);
        int bytes = in.zero().bytes();
        int tile = Order.DIGITS * RadixPass.BYTES / bytes;
        DeviceProfile.Chunks chunks = device.ballots() ? device.cut(length, tile) : device.split(length, LEAST_ALONE);
        try (Scratch scratch = new Scratch(queue)) {
            NumArray<P> spare = scratch.like(in, length);
            LongArray starts = scratch.longs(chunks.count() * Order.DIGITS);
            LongArray spareOrder = scratch.longs(order == null ? 0 : length);
            LongArray finalOrder = Objects.requireNonNullElse(order, spareOrder);
            NumArray<P> from = in;
            for (int digit = 0; digit < digits; digit++) {
                boolean outward = digit % 2 == 0;
                NumArray<P> to = outward ? spare : out;
                RadixPass pass =
                        new RadixPass(length, chunks.size(), digit * Order.DIGIT_BITS, order == null ? 0 : tile);
                RadixPass.Origins origins = outward
                        ? new RadixPass.Origins(finalOrder, spareOrder)
                        : new RadixPass.Origins(spareOrder, finalOrder);
                SortKernels.count(queue, chunks.range(), pass, from, starts);
                Scan.<I64>sums().scan(queue, starts, starts, false);
                if (device.ballots()) {
                    SortKernels.move(queue, chunks.range(), pass, from, to, starts, origins);
                } else {
                    SortKernels.moveAlone(queue, Range.of(chunks.count()), pass, from, to, starts, origins);
                }
                from = to;
            }
        }
    }
}
