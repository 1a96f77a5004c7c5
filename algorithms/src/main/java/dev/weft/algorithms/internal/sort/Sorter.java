package dev.weft.algorithms.internal.sort;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.move.AnyType;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.scan.Scan;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The radix sort of one type of key. Values do not travel with their keys: their positions do, and one gather moves
 * values of any type at the end.
 *
 * @param bytes the size of a key
 */
public record Sorter<A extends DeviceArray>(int bytes, Counter<A> count, Mover<A> move, Mover<A> moveAlone) {
    /** An item that moves a chunk alone must first load a start for each digit. */
    private static final int LEAST_ALONE = 16 * Order.DIGITS;

    interface Counter<A> {
        void launch(CommandQueue queue, Range range, RadixPass pass, A keys, LongArray counts);
    }

    interface Mover<A> {
        void launch(
                CommandQueue queue,
                Range range,
                RadixPass pass,
                A in,
                A out,
                LongArray starts,
                RadixPass.Origins origins);
    }

    public void sort(Arguments call, A keys) {
        call.array("x", keys);
        run(call.queue(), keys, keys, null);
    }

    public LongArray argSort(Arguments call, A keys) {
        call.array("x", keys);
        try (Scratch scratch = new Scratch(call.queue())) {
            LongArray order = LongArray.allocate(keys.device(), keys.length());
            run(call.queue(), keys, scratch.like(keys, keys.length()), order);
            return order;
        }
    }

    public void sortByKey(Arguments call, A keys, DeviceArray values) {
        call.array("keys", keys).array("values", values, keys.length()).apart("values", values, "keys", keys);
        if (values instanceof StructArray<?>) {
            throw call.refusal("values must be primitives. For records, call argSort and gather them in a kernel.");
        }
        CommandQueue queue = call.queue();
        try (Scratch scratch = new Scratch(queue)) {
            LongArray order = scratch.take(LongArray.class, keys.length());
            DeviceArray unsorted = scratch.like(values, keys.length());
            Layout line = Layout.line(keys.length());
            Copier.copy(queue, values, line, unsorted, line);
            run(queue, keys, keys, order);
            AnyType.gather(queue, unsorted, order, values);
        }
    }

    /** The passes are even in number, so going back and forth ends in {@code out} and {@code order}. */
    private void run(CommandQueue queue, A in, A out, @Nullable LongArray order) {
        long length = in.length();
        if (length == 0) {
            return;
        }
        DeviceProfile device = DeviceProfile.of(queue);
        int tile = Order.DIGITS * RadixPass.BYTES / bytes;
        DeviceProfile.Chunks chunks = device.ballots() ? device.cut(length, tile) : device.split(length, LEAST_ALONE);
        try (Scratch scratch = new Scratch(queue)) {
            A spare = scratch.like(in, length);
            LongArray starts = scratch.take(LongArray.class, chunks.count() * Order.DIGITS);
            LongArray spareOrder = scratch.take(LongArray.class, order == null ? 0 : length);
            LongArray finalOrder = Objects.requireNonNullElse(order, spareOrder);
            A from = in;
            for (int digit = 0; digit < bytes; digit++) {
                boolean outward = digit % 2 == 0;
                A to = outward ? spare : out;
                RadixPass pass =
                        new RadixPass(length, chunks.size(), digit * Order.DIGIT_BITS, order == null ? 0 : tile);
                RadixPass.Origins origins = outward
                        ? new RadixPass.Origins(finalOrder, spareOrder)
                        : new RadixPass.Origins(spareOrder, finalOrder);
                count.launch(queue, chunks.range(), pass, from, starts);
                Scan.LONG.scan(queue, starts, starts, false);
                if (device.ballots()) {
                    move.launch(queue, chunks.range(), pass, from, to, starts, origins);
                } else {
                    moveAlone.launch(queue, Range.of(chunks.count()), pass, from, to, starts, origins);
                }
                from = to;
            }
        }
    }
}
