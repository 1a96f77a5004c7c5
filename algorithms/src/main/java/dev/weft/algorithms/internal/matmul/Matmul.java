package dev.weft.algorithms.internal.matmul;

import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.element.Cells;
import dev.weft.algorithms.internal.element.Quad;

/** The kernels of matrix products. Each part of a sum takes its terms in order, with {@code fma}, so every device gives the same bits. */
final class Matmul {
    private static final int GROUP = 128;
    private static final int DEPTH = Product.SLAB;

    /** Of the sums that an item holds. */
    private static final int COLUMNS = 8;

    private Matmul() {}

    /**
     * The tile of a group.
     *
     * @param rows of the sums that an item holds
     * @param down how many of the group's items lie down the tile
     */
    record Tiling(int rows, int down) {
        /** What was fastest on an H100. */
        static Tiling of(Num<?> like) {
            return like.bytes() == Float.BYTES ? new Tiling(16, 8) : new Tiling(8, 16);
        }

        int across() {
            return GROUP / down;
        }

        int height() {
            return rows * down;
        }

        int width() {
            return COLUMNS * across();
        }
    }

    /**
     * A group computes a tile from slabs of the factors. It holds two of each in local memory, so a step needs one barrier,
     * and a third in registers. That one is fetched just before the barrier, which keeps the driver from putting the
     * loads off until they are needed. The rows of a slab are read one ahead in the same way.
     * An item's sums are spread over the tile in vectors, and a warp's items form a patch 8 wide and 4 high: their reads
     * of a slab meet no bank twice.
     */
    @Kernel(groupSize = GROUP, checked = false)
    static <R extends Real<R>> void tiles(
            GroupItem it, Product whole, NumArray<R> left, NumArray<R> right, NumArray<R> result) {
        Product product = whole.part(it.groupY());
        R zero = result.zero();
        Tiling tile = Tiling.of(zero);
        Vectors<R> out = new Vectors<>(result);
        int lanes = out.lanes();
        long tilesAcross = (product.columns() + tile.width() - 1) / tile.width();
        long top = it.groupX() / tilesAcross * tile.height();
        long first = it.groupX() % tilesAcross * tile.width();
        int item = it.localIndex();
        int row = (item / 32 / (tile.across() / 8) * 4 + item / 8 % 4) * lanes;
        int column = (item / 32 % (tile.across() / 8) * 8 + item % 8) * lanes;

        Slabs<R> lefts = Slabs.of(it, item, left, product.left(), tile.height(), tile.rows());
        Slabs<R> rights = Slabs.of(it, item, right, product.right(), tile.width(), COLUMNS);
        R[] sums = zero.repeat(tile.rows() * COLUMNS);

        int steps = (int) (product.depth() / DEPTH);
        int slab = 0;
        long inLeft = lefts.fetch(lefts.origin(top, product.rows()));
        long inRight = rights.fetch(rights.origin(first, product.columns()));
        inLeft = lefts.advance(slab, inLeft, steps > 1);
        inRight = rights.advance(slab, inRight, steps > 1);
        it.barrier();
        lefts.load(slab, row, 0);
        rights.load(slab, column, 0);
        for (; steps > 0; steps--) {
            for (@Unroll int k = 0; k < DEPTH; k++) {
                if (k == DEPTH - 1) {
                    slab = DEPTH - slab;
                    inLeft = lefts.advance(slab, inLeft, steps > 2);
                    inRight = rights.advance(slab, inRight, steps > 2);
                    it.barrier();
                }
                lefts.load(slab + (k + 1) % DEPTH, row, k + 1);
                rights.load(slab + (k + 1) % DEPTH, column, k + 1);
                for (@Unroll int i = 0; i < tile.rows(); i++) {
                    for (@Unroll int j = 0; j < COLUMNS; j++) {
                        sums[i * COLUMNS + j] = lefts.loaded(k, i).fma(rights.loaded(k, j), sums[i * COLUMNS + j]);
                    }
                }
            }
        }

        for (@Unroll int i = 0; i < tile.rows(); i++) {
            long y = top + row + (long) (i - i % lanes) * tile.down() + i % lanes;
            for (@Unroll int j = 0; j < COLUMNS; j += lanes) {
                long x = first + column + (long) j * tile.across();
                if (y < product.rows() && x < product.columns()) {
                    out.set(product.result().start() + y * product.result().pitch() + x, sums, i * COLUMNS + j);
                }
            }
        }
    }

    /** For a CPU: each item computes a small block on its own. */
    @Kernel(checked = false)
    static <R extends Real<R>> void blocks(
            WorkItem it, Product whole, NumArray<R> left, NumArray<R> right, NumArray<R> result) {
        long across = whole.columns() / Product.BLOCK;
        long each = whole.rows() / Product.BLOCK * across;
        Product product = whole.part(it.index() / each);
        long top = it.index() % each / across * Product.BLOCK;
        long first = it.index() % across * Product.BLOCK;
        Cells<R> lefts = new Cells<>(left);
        Cells<R> rights = new Cells<>(right);
        Quad<Quad<R>> sums = Quad.of(_ -> Quad.of(_ -> result.zero()));
        for (long k = 0; k < product.depth(); k++) {
            Quad<R> a =
                    lefts.getQuad(product.left().start() + k * product.left().pitch() + top);
            Quad<R> b =
                    rights.getQuad(product.right().start() + k * product.right().pitch() + first);
            Quad<Quad<R>> before = sums;
            sums = Quad.of(i ->
                    Quad.of(j -> a.get(i).fma(b.get(j), before.get(i).get(j))));
        }
        long pitch = product.result().pitch();
        for (@Unroll int i = 0; i < Product.BLOCK; i++) {
            new Cells<>(result).setQuad(product.result().start() + top * pitch + first + i * pitch, sums.get(i));
        }
    }

    /** Adds the parts' results in order. They are dense, with an element for each item. */
    @Kernel(checked = false)
    static <R extends Real<R>> void join(
            WorkItem it, int parts, NumArray<R> partials, Product.Matrix matrix, NumArray<R> result) {
        R sum = partials.load(it.index());
        for (int part = 1; part < parts; part++) {
            sum = sum.plus(partials.load(part * it.size() + it.index()));
        }
        result.store(matrix.start() + it.y() * matrix.pitch() + it.x(), sum);
    }

    /**
     * One item's view of the two slabs of a factor, whose rows are numbered through both.
     *
     * @param next the item's share of the slab that was fetched last
     * @param rows its share of two rows of a slab: those for an even step, then those for an odd one
     */
    @SuppressWarnings("ArrayRecordComponent") // They are its state, and it is never compared.
    private record Slabs<R extends Real<R>>(
            Vectors<R> factor, Product.Matrix matrix, Vectors<R> local, int width, int item, R[] next, R[] rows) {
        static <R extends Real<R>> Slabs<R> of(
                GroupItem it, int item, NumArray<R> factor, Product.Matrix matrix, int width, int share) {
            R zero = factor.zero();
            Vectors<R> local = new Vectors<>(it.localArray(zero, 2 * DEPTH * width));
            return new Slabs<>(
                    new Vectors<>(factor),
                    matrix,
                    local,
                    width,
                    item,
                    zero.repeat(DEPTH * width / GROUP),
                    zero.repeat(2 * share));
        }

        /** Where the item's first vector is. Past the factor's edge it is the last there is, whose sums are never stored. */
        long origin(long first, long limit) {
            int lanes = local.lanes();
            return matrix.start()
                    + item * lanes / width * matrix.pitch()
                    + Math.min(first + item * lanes % width, limit - lanes);
        }

        /** Returns {@code at}. */
        long fetch(long at) {
            int lanes = local.lanes();
            for (@Unroll int i = 0; i < next.length / lanes; i++) {
                factor.get(at + matrix.pitch() * i * (GROUP * lanes / width), next, i * lanes);
            }
            return at;
        }

        /** Stores what was fetched, and fetches the next slab. With none left it takes this one again, to save a branch. */
        long advance(int row, long at, boolean more) {
            int lanes = local.lanes();
            for (@Unroll int i = 0; i < next.length / lanes; i++) {
                int place = row * width + (i * GROUP + item) * lanes;
                local.set(place, next, i * lanes);
            }
            return fetch(at + (more ? DEPTH * matrix.pitch() : 0));
        }

        void load(int row, int first, int step) {
            int share = rows.length / 2;
            for (@Unroll int i = 0; i < share; i += local.lanes()) {
                int at = row * width + first + i * (width / share);
                local.get(at, rows, step % 2 * share + i);
            }
        }

        R loaded(int step, int index) {
            return rows[step % 2 * (rows.length / 2) + index];
        }
    }
}
