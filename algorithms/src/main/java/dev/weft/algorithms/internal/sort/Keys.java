package dev.weft.algorithms.internal.sort;

import dev.weft.CommandQueue;
import dev.weft.DoubleArray;
import dev.weft.Fp64;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Promoted;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.element.Order;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.move.MoveKernels;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.List;

/** Sorts keys of any type in either direction, as integers whose ascending order is the one that is wanted. */
public final class Keys {
    private Keys() {}

    /** Sets {@code order} to the positions of the keys in stable order. */
    public static <N extends Num<N>> void order(
            CommandQueue queue, NumArray<N> keys, boolean descending, LongArray order) {
        int bytes = keys.zero().bytes();
        boolean isWide = bytes == Long.BYTES;
        try (Scratch scratch = new Scratch(queue)) {
            IntArray narrow = scratch.ints(isWide ? 0 : keys.length());
            LongArray wide = scratch.longs(isWide ? keys.length() : 0);
            KeysKernels.encode(queue, Range.over(keys), keys, descending, narrow, wide);
            if (isWide) {
                Sorter.order(queue, wide, wide, order, bytes);
            } else {
                Sorter.order(queue, narrow, narrow, order, Math.max(bytes, Short.BYTES));
            }
        }
    }

    /** Where the radix sort takes the keys and values as they are, that saves a gather of each. */
    @SuppressWarnings("unchecked") // The test shows that K is such a P.
    public static <K extends Num<K>, P extends Promoted<P>> void sortByKey(
            CommandQueue queue, NumArray<K> keys, NumArray<?> values, boolean descending) {
        // The bits of doubles could move without FP64, but such a device refuses every call on them.
        boolean mayTravel = values instanceof DoubleArray
                ? queue.device().info().fp64() != Fp64.NONE
                : values.zero() instanceof Promoted<?>;
        if (!descending && mayTravel && keys.zero() instanceof Promoted<?>) {
            NumArray<P> promoted = (NumArray<P>) (NumArray<?>) keys;
            Sorter.run(queue, promoted, promoted, values, keys.zero().bytes());
        } else {
            sortBy(queue, keys, descending, List.of(keys, values));
        }
    }

    /** Moves the elements of each array, in place, to where their keys belong. */
    public static <N extends Num<N>> void sortBy(
            CommandQueue queue, NumArray<N> keys, boolean descending, List<NumArray<?>> arrays) {
        try (Scratch scratch = new Scratch(queue)) {
            LongArray order = scratch.longs(keys.length());
            order(queue, keys, descending, order);
            // All are copied before any is written, since a device without FP64 may refuse one.
            List<Runnable> moves = arrays.stream()
                    .map(array -> saved(queue, scratch, array, order))
                    .toList();
            moves.forEach(Runnable::run);
        }
    }

    private static <V extends Num<V>> Runnable saved(
            CommandQueue queue, Scratch scratch, NumArray<V> array, LongArray order) {
        NumArray<V> unsorted = scratch.like(array, array.length());
        Layout line = Layout.line(array.length());
        Copier.copy(queue, array, line, unsorted, line);
        return () -> MoveKernels.gather(queue, Range.over(order), unsorted, order, array);
    }

    /** Keys of 32 and 64 bits need no positions, since equal ones can only be told apart if they are NaNs. */
    @SuppressWarnings("unchecked") // The test shows that N is such a P.
    public static <N extends Num<N>, P extends Promoted<P>> void sort(
            Arguments call, NumArray<N> x, boolean descending) {
        if (!(x.zero() instanceof Promoted<?>)) {
            sortBy(call.queue(), x, descending, List.of(x));
            return;
        }
        Sorter.sort(call, (NumArray<P>) (NumArray<?>) x);
        if (descending) {
            MoveKernels.reverse(call.queue(), Range.of(x.length() / 2), x);
        }
    }

    @Kernel(checked = false)
    static <N extends Num<N>> void encode(
            WorkItem it, NumArray<N> keys, boolean descending, IntArray narrow, LongArray wide) {
        long rank = Order.rank(keys.load(it.index()), descending);
        // The sort takes its keys as signed.
        if (keys.zero().bytes() == Long.BYTES) {
            wide.set(it.index(), rank ^ Long.MIN_VALUE);
        } else {
            narrow.set(it.index(), (int) rank ^ Integer.MIN_VALUE);
        }
    }
}
