package dev.weft.algorithms.internal.scan;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.algorithms.internal.element.Accumulator;
import dev.weft.algorithms.internal.element.Buffer;
import dev.weft.algorithms.internal.element.Monoid;
import java.util.function.IntFunction;

/**
 * The totals from which a tile learns the sum of those before it.
 *
 * <p>Level 0 has the total of each tile, and each level above has the total of 32 entries below. What precedes a tile is
 * then at most 31 entries of each level. Unlike a look-back that stops at whichever prefix happens to be ready, this
 * always adds the same numbers in the same order, and no chain of waits is longer than the levels are many.
 */
@DeviceCode
record Lookback<T>(Buffer<T> entries, long tiles, Monoid<T> sum) {
    private static final int LEVEL_BITS = 5;
    private static final int FAN = 1 << LEVEL_BITS;

    static long entriesFor(long tiles) {
        return 2 * tiles;
    }

    /** How many whole blocks of this level so many tiles make. */
    static long blocksIn(long tiles, int level) {
        return tiles >> (LEVEL_BITS * level);
    }

    void post(long tile, T total) {
        entries.set(entry(0, tile), total);
    }

    /** Posts the entries above level 0 whose last tile this is. */
    void postBlocksEndedBy(GroupItem it, long tile) {
        for (int level = 1; ((tile + 1) & ((1L << (LEVEL_BITS * level)) - 1)) == 0; level++) {
            it.barrier();
            postBlock(it, level, blocksIn(tile, level));
        }
    }

    /** Posts one entry above level 0. The group may be one item. */
    void postBlock(GroupItem it, int level, long block) {
        long first = entry(level - 1, block * FAN);
        int item = it.localIndex();
        T total = it.groupSize() == 1
                ? total(FAN, i -> entries.get(first + i))
                : it.reduce(item < FAN ? entries.get(first + item) : sum.identity(), sum.op());
        if (item == 0) {
            entries.set(entry(level, block), total);
        }
    }

    /** The sum of the tiles before this one, by a group with an item for each term. */
    T before(GroupItem it, long tile) {
        return it.reduce(term(tile, it.localIndex()), sum.op());
    }

    /** The same, by one item. */
    T before(long tile) {
        int levels = (Long.SIZE - Long.numberOfLeadingZeros(tile) + LEVEL_BITS - 1) / LEVEL_BITS;
        return total(levels * FAN, i -> term(tile, i));
    }

    private T term(long tile, int index) {
        int level = index / FAN;
        long own = blocksIn(tile, level);
        long sibling = (own & -FAN) + index % FAN;
        return sibling < own ? entries.get(entry(level, sibling)) : sum.identity();
    }

    private T total(int count, IntFunction<T> term) {
        Accumulator<T> total = Accumulator.of(sum, Tile.RUNS);
        for (int i = 0; i < count; i++) {
            total.add(i, term.apply(i));
        }
        return total.total(count);
    }

    /** Each level has half the room of the one below, which is ample. */
    private long entry(int level, long index) {
        return 2 * tiles - ((2 * tiles) >> level) + index;
    }
}
