package dev.weft.algorithms.internal.matmul;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.Unroll;

/**
 * One item's view of the two slabs of a factor in local memory. They have a row for each step along the depth, however the
 * factor lies, and their rows are numbered through both.
 *
 * @param padding what a slab has past the depth
 * @param origins where each of the item's vectors of the first slab is
 * @param next the item's share of the slab that was fetched last
 * @param rows its share of two rows of a slab: those for an even step, then those for an odd one
 */
@DeviceCode
// They are its state, and it is never compared. Offsets in local memory are small.
@SuppressWarnings({"ArrayRecordComponent", "NarrowCalculation"})
record Slabs<R extends Real<R>>(
        Vectors<R> source,
        Product.Factor factor,
        R padding,
        Vectors<R> local,
        Tiling tiling,
        int width,
        int item,
        long[] origins,
        R[] next,
        R[] rows) {
    static <R extends Real<R>> Slabs<R> of(
            GroupItem it, NumArray<R> array, Product.Factor factor, R padding, Tiling tiling, int width, int share) {
        Vectors<R> source = new Vectors<>(array);
        int fetched = tiling.depth() * width / tiling.items();
        return new Slabs<>(
                source,
                factor,
                padding,
                new Vectors<>(it.localArray(padding, 2 * tiling.depth() * (width + source.lanes()))),
                tiling,
                width,
                it.localIndex(),
                new long[fetched / source.lanes()],
                padding.repeat(fetched),
                padding.repeat(2 * share));
    }

    /** Past the factor's edge a vector is the last there is, whose sums are never stored. */
    void aim(long first, long limit) {
        long last = factor.isDepthMajor() ? limit - 1 : (limit - 1) & -source.lanes();
        for (@Unroll int i = 0; i < origins.length; i++) {
            boolean isDepthMajor = factor.isDepthMajor();
            origins[i] = factor.at(step(i, isDepthMajor), Math.min(first + across(i, isDepthMajor), last));
        }
    }

    /** Fetches the slab that starts at a step. With none left it takes the last again, to save a branch. */
    void fetch(int first, int depth) {
        boolean mayEndEarly = tiling.depth() > Product.SLAB;
        int start = mayEndEarly ? first : Math.min(first, depth - Product.SLAB);
        long skipped = start * (factor.isDepthMajor() ? 1 : factor.pitch());
        for (@Unroll int i = 0; i < origins.length; i++) {
            for (@Unroll int lane = 0; lane < source.lanes(); lane++) {
                next[i * source.lanes() + lane] = padding;
            }
            if (!mayEndEarly || step(i, factor.isDepthMajor()) < depth - start) {
                source.get(origins[i] + skipped, next, i * source.lanes());
            }
        }
    }

    /** Stores what was fetched, in the slab that starts at a row. */
    void store(int row) {
        int lanes = local.lanes();
        if (factor.isDepthMajor()) {
            for (@Unroll int i = 0; i < next.length; i++) {
                int vector = i / lanes;
                local.array().store(place(row + step(vector, true) + i % lanes, across(vector, true)), next[i]);
            }
        } else {
            for (@Unroll int i = 0; i < origins.length; i++) {
                local.set(place(row + step(i, false), across(i, false)), next, i * lanes);
            }
        }
    }

    void load(int row, int first, int step) {
        int share = rows.length / 2;
        for (@Unroll int i = 0; i < share; i += local.lanes()) {
            local.get(place(row, first + i * (width / share)), rows, step % 2 * share + i);
        }
    }

    R loaded(int step, int index) {
        return rows[step % 2 * (rows.length / 2) + index];
    }

    /** Rows are padded, so that the items that store one line's vectors meet no bank twice. */
    private int place(int row, int across) {
        return row * (width + local.lanes()) + across;
    }

    /** Where one of the item's vectors starts in a slab. Neighbouring items share a line, for {@link Product#SLAB} steps at most. */
    private int step(int vector, boolean isDepthMajor) {
        int run = isDepthMajor ? Product.SLAB : 1;
        int before = vector * tiling.items() * local.lanes();
        int own = item * local.lanes();
        return (before / (run * width) + own / (run * width)) * run + own % run;
    }

    private int across(int vector, boolean isDepthMajor) {
        int run = isDepthMajor ? Product.SLAB : 1;
        return vector * tiling.items() * local.lanes() / run % width + item * local.lanes() / run % width;
    }
}
