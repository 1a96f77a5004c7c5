package dev.weft.algorithms.internal.scan;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.SubGroup;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.element.Quad;
import dev.weft.algorithms.internal.element.Sink;
import java.util.function.BinaryOperator;
import java.util.function.LongFunction;

/**
 * A reduction or scan of one chunk for each group, by any associative operator. No group waits for another. A group of
 * one item runs a plain loop.
 */
@DeviceCode
public record Ordered<T>(long length, long chunk, T identity, BinaryOperator<T> op, LongFunction<T> element) {
    /** Gets each element's position, and the combination of those before it, without it and with it. */
    public interface Prefixes<T> {
        void accept(long index, T exclusive, T inclusive);
    }

    /** Stores the combination of the group's chunk at the group's index. */
    void reduce(GroupItem it, Sink<T> totals) {
        long from = it.groupIndex() * chunk;
        long to = Math.min(from + chunk, length);
        if (it.groupSize() == 1) {
            T sum = identity;
            for (int i = 0; i < (int) (to - from); i++) {
                sum = op.apply(sum, element.apply(from + i));
            }
            totals.set(it.groupIndex(), sum);
            return;
        }
        // Each sub-group has a piece of its own, so the loop needs no barrier.
        SubGroup lanes = it.subGroup();
        long step = 4L * lanes.size();
        long piece = ((to - from) / (step * lanes.count()) + 1) * step;
        long end = Math.min(from + (lanes.index() + 1) * piece, to);
        T sum = identity;
        for (long row = from + lanes.index() * piece; row < end; row += step) {
            sum = op.apply(
                    sum, lanes.reduce(prefixes(row + 4L * lanes.lane(), end).w(), op));
        }
        T total = it.reduce(lanes.lane() == 0 ? sum : identity, op);
        if (it.localIndex() == 0) {
            totals.set(it.groupIndex(), total);
        }
    }

    /** Scans the group's chunk, after {@code carry}. An element is read before its result is given, by the same item. */
    public void scan(GroupItem it, T carry, Prefixes<T> out) {
        long from = it.groupIndex() * chunk;
        long to = Math.min(from + chunk, length);
        if (it.groupSize() == 1) {
            T sum = carry;
            for (int i = 0; i < (int) (to - from); i++) {
                T next = op.apply(sum, element.apply(from + i));
                out.accept(from + i, sum, next);
                sum = next;
            }
            return;
        }
        T earlier = carry;
        for (long row = from; row < to; row += 4L * it.groupSize()) {
            long at = row + 4L * it.localIndex();
            Quad<T> own = prefixes(at, to);
            T before = op.apply(earlier, it.exclusiveScan(own.w(), identity, op));
            T last = before;
            for (@Unroll int i = 0; i < 4; i++) {
                T next = op.apply(before, own.get(i));
                if (at + i < to) {
                    out.accept(at + i, last, next);
                }
                last = next;
            }
            earlier = it.broadcast(last, it.groupSize() - 1);
        }
    }

    /** The inclusive scan of four elements. */
    private Quad<T> prefixes(long at, long end) {
        T x = orIdentity(at, end);
        T y = op.apply(x, orIdentity(at + 1, end));
        T z = op.apply(y, orIdentity(at + 2, end));
        return new Quad<>(x, y, z, op.apply(z, orIdentity(at + 3, end)));
    }

    private T orIdentity(long index, long end) {
        return index < end ? element.apply(index) : identity;
    }
}
