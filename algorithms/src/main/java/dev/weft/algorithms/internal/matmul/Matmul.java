package dev.weft.algorithms.internal.matmul;

import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import dev.weft.algorithms.internal.element.Cells;
import dev.weft.algorithms.internal.element.Quad;

/** The kernels of matrix products. Each part of a sum takes its terms in order, with {@code fma}, so every device gives the same bits. */
final class Matmul {
    private Matmul() {}

    @Kernel(groupSize = Tiling.GROUP, checked = false)
    static <R extends Real<R>> void large(
            GroupItem it, Product whole, NumArray<R> left, NumArray<R> right, NumArray<R> result) {
        tile(it, Tiling.large(result.zero()), whole.part(it.groupY()), left, right, result);
    }

    @Kernel(groupSize = Tiling.GROUP, checked = false)
    static <R extends Real<R>> void medium(
            GroupItem it, Product whole, NumArray<R> left, NumArray<R> right, NumArray<R> result) {
        tile(it, Tiling.medium(result.zero()), whole.part(it.groupY()), left, right, result);
    }

    @Kernel(groupSize = Tiling.THIN_GROUP, checked = false)
    static <R extends Real<R>> void thin(
            GroupItem it, Product whole, NumArray<R> left, NumArray<R> right, NumArray<R> result) {
        tile(it, Tiling.thin(result.zero()), whole.part(it.groupY()), left, right, result);
    }

    /**
     * A group computes a tile from slabs of the factors. It holds two of each in local memory, so a step needs one barrier,
     * and a third in registers. That one is fetched just before the barrier, which keeps the driver from putting the
     * loads off until they are needed. The rows of a slab are read one ahead in the same way.
     * An item's sums are spread over the tile in vectors, and a warp's items form a patch 8 wide and 4 high: their reads
     * of a slab meet no bank twice.
     */
    private static <R extends Real<R>> void tile(
            GroupItem it, Tiling tile, Product product, NumArray<R> left, NumArray<R> right, NumArray<R> result) {
        R zero = result.zero();
        Vectors<R> out = new Vectors<>(result);
        int lanes = out.lanes();
        int tilesAcross = (int) Math.ceilDiv(product.columns(), tile.width());
        long top = (long) (it.groupX() / tilesAcross) * tile.height();
        long first = (long) (it.groupX() % tilesAcross) * tile.width();
        int item = it.localIndex();
        int row = (item / 32 / (tile.across() / 8) * 4 + item / 8 % 4) * lanes;
        int column = (item / 32 % (tile.across() / 8) * 8 + item % 8) * lanes;
        // Adding -0 changes no sum, so a deeper slab gives the same bits.
        Slabs<R> lefts = Slabs.of(it, left, product.left(), zero.negate(), tile, tile.height(), tile.rows());
        Slabs<R> rights = Slabs.of(it, right, product.right(), zero, tile, tile.width(), tile.columns());
        R[] sums = zero.repeat(tile.rows() * tile.columns());

        int depth = (int) product.depth();
        int slab = 0;
        lefts.aim(top, product.rows());
        rights.aim(first, product.columns());
        lefts.fetch(0, depth);
        rights.fetch(0, depth);
        advance(it, lefts, rights, slab, tile.depth(), depth);
        lefts.load(slab, row, 0);
        rights.load(slab, column, 0);
        for (int step = 0; step < depth; step += tile.depth()) {
            for (@Unroll int k = 0; k < tile.depth(); k++) {
                if (k == tile.depth() - 1) {
                    slab = tile.depth() - slab;
                    advance(it, lefts, rights, slab, step + 2 * tile.depth(), depth);
                }
                lefts.load(slab + (k + 1) % tile.depth(), row, k + 1);
                rights.load(slab + (k + 1) % tile.depth(), column, k + 1);
                for (@Unroll int i = 0; i < tile.rows(); i++) {
                    for (@Unroll int j = 0; j < tile.columns(); j++) {
                        int at = i * tile.columns() + j;
                        sums[at] = lefts.loaded(k, i).fma(rights.loaded(k, j), sums[at]);
                    }
                }
            }
        }

        for (@Unroll int i = 0; i < tile.rows(); i++) {
            long y = top + row + (long) (i - i % lanes) * tile.down() + i % lanes;
            for (@Unroll int j = 0; j < tile.columns(); j += lanes) {
                long x = first + column + (long) j * tile.across();
                if (y < product.rows() && x < product.columns()) {
                    out.set(product.result().start() + y * product.result().pitch() + x, sums, i * tile.columns() + j);
                }
            }
        }
    }

    private static <R extends Real<R>> void advance(
            GroupItem it, Slabs<R> lefts, Slabs<R> rights, int slab, int nextStep, int depth) {
        lefts.store(slab);
        rights.store(slab);
        lefts.fetch(nextStep, depth);
        rights.fetch(nextStep, depth);
        it.barrier();
    }

    /** For a CPU: each item computes a small block on its own. No factor may be depth-major. */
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
}
