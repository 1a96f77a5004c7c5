package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.SubGroup;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Combines values in the tree of an {@link Accumulator}, by an operator that need not commute. A chain of objects
 * holds the pending totals, since generic code cannot make an array of its caller's records.
 */
@DeviceCode
public record Pairwise<T>(T identity, BinaryOperator<T> op) {
    private static final int LANE_HEIGHT = 6;
    private static final int ITEM_HEIGHT = 10;

    /** The most values for each item of a group. */
    public static final int MOST_FOR_A_LANE = 4 << LANE_HEIGHT;

    /** The most values for a group of one item. */
    public static final int MOST_FOR_AN_ITEM = 4 << ITEM_HEIGHT;

    /** Values that are combined four at a time, so that their loads are in flight together. */
    public interface Quads<T> {
        /** The total of up to four values from an offset, which may be past the end. */
        T total(int offset);
    }

    /** The {@code count} values from {@code first}. */
    public Quads<T> quads(LongFunction<T> value, long first, int count) {
        return offset -> {
            if (offset + 4 > count) {
                T total = identity;
                for (int i = offset; i < count; i++) {
                    total = op.apply(total, value.apply(first + i));
                }
                return total;
            }
            Quad<T> all = Quad.of(i -> value.apply(first + offset + i));
            return op.apply(op.apply(all.x(), all.y()), op.apply(all.z(), all.w()));
        };
    }

    /** The total of {@code count} values, by one item. */
    public T alone(int count, Quads<T> quads) {
        return tree(ITEM_HEIGHT, 4, 0, count, quads::total);
    }

    /**
     * The same, by a group. Each sub-group has a piece of its own, so the loops need no barrier.
     *
     * @param room a power of two that is at least {@code count}, and four times the group's size
     */
    public T together(GroupItem it, int room, int count, Quads<T> quads) {
        SubGroup lanes = it.subGroup();
        int piece = room / lanes.count();
        int from = lanes.index() * piece;
        T share = tree(
                LANE_HEIGHT,
                4 * lanes.size(),
                from,
                Math.min(from + piece, count),
                row -> lanes.reduce(quads.total(row + 4 * lanes.lane()), op));
        return it.reduce(lanes.lane() == 0 ? share : identity, op);
    }

    /** Up to 2^{@code height} leaves, each of {@code width} values. */
    private T tree(int height, int width, int from, int end, IntFunction<T> leaf) {
        Level<T> lowest = new Level<>(this, height);
        int leaves = 0;
        for (int at = from; at < end; at += width) {
            lowest.add(leaves++, leaf.apply(at));
        }
        return lowest.total(leaves, identity);
    }

    /** A bit of the count of leaves. Where that is set, it has the total of a block of them. */
    private static final class Level<T> {
        private final BinaryOperator<T> op;
        private final @Nullable Level<T> above;
        private T block;

        Level(Pairwise<T> tree, int levelsAbove) {
            op = tree.op();
            above = levelsAbove == 0 ? null : new Level<>(tree, levelsAbove - 1);
            block = tree.identity();
        }

        void add(int index, T value) {
            T earlier = block;
            block = value;
            if (above != null && (index & 1) != 0) {
                above.add(index >> 1, op.apply(earlier, value));
            }
        }

        T total(int count, T later) {
            T total = (count & 1) != 0 ? op.apply(block, later) : later;
            return above == null ? total : above.total(count >> 1, total);
        }
    }
}
