package dev.weft.algorithms.internal.tensor;

import dev.weft.BFloat16View3;
import dev.weft.FloatLike;
import dev.weft.FloatLikeView2;
import dev.weft.FloatLikeView3;
import dev.weft.FloatTile;
import dev.weft.FloatView3;
import dev.weft.FloatView4;
import dev.weft.HalfView3;
import dev.weft.Kernel;
import dev.weft.TileItem;
import dev.weft.WorkItem;

/** The kernels for batches of products. A group's Z is its product's place in the batch. */
final class Gemm {
    private Gemm() {}

    /** The group's tile of the product, over a part of the depth. */
    private static <F extends FloatLike<F>> void product(
            TileItem it,
            Tiling tiling,
            FloatLikeView2<F> a,
            FloatLikeView2<F> b,
            long from,
            long to,
            FloatLikeView2<?> c) {
        long row = (long) it.groupY() * tiling.rows();
        long column = (long) it.groupX() * tiling.columns();
        FloatTile sum = it.full(tiling.rows(), tiling.columns(), 0);
        for (long k = from; k < to; k += tiling.depth()) {
            sum = sum.mma(
                    it.load(a, row, k, tiling.rows(), tiling.depth()),
                    it.load(b, k, column, tiling.depth(), tiling.columns()));
        }
        it.store(c, row, column, sum);
    }

    private static <F extends FloatLike<F>> void whole(
            TileItem it, Tiling tiling, FloatLikeView3<F> a, FloatLikeView3<F> b, FloatLikeView3<F> c) {
        int i = it.groupZ();
        product(it, tiling, a.at(0, i), b.at(0, i), 0, a.extent(2), c.at(0, i));
    }

    /** The depth is cut into parts of {@code part}, and Z counts through the batch for one part after another. */
    private static <F extends FloatLike<F>> void part(
            TileItem it, FloatLikeView3<F> a, FloatLikeView3<F> b, long part, FloatView3 sums) {
        int batch = (int) a.extent(0);
        int i = it.groupZ() % batch;
        long from = it.groupZ() / batch * part;
        long to = Math.min(from + part, a.extent(2));
        product(it, Tiling.small(it.route()), a.at(0, i), b.at(0, i), from, to, sums.at(0, it.groupZ()));
    }

    @Kernel
    static void largeHalves(TileItem it, HalfView3 a, HalfView3 b, HalfView3 c) {
        whole(it, Tiling.large(it.route()), a, b, c);
    }

    @Kernel
    static void mediumHalves(TileItem it, HalfView3 a, HalfView3 b, HalfView3 c) {
        whole(it, Tiling.medium(it.route()), a, b, c);
    }

    @Kernel
    static void partsOfHalves(TileItem it, HalfView3 a, HalfView3 b, long part, FloatView3 sums) {
        part(it, a, b, part, sums);
    }

    @Kernel
    static void largeBFloat16s(TileItem it, BFloat16View3 a, BFloat16View3 b, BFloat16View3 c) {
        whole(it, Tiling.large(it.route()), a, b, c);
    }

    @Kernel
    static void mediumBFloat16s(TileItem it, BFloat16View3 a, BFloat16View3 b, BFloat16View3 c) {
        whole(it, Tiling.medium(it.route()), a, b, c);
    }

    @Kernel
    static void partsOfBFloat16s(TileItem it, BFloat16View3 a, BFloat16View3 b, long part, FloatView3 sums) {
        part(it, a, b, part, sums);
    }

    /** Adds the parts in order, and rounds once. */
    @Kernel
    static <F extends FloatLike<F>> void addParts(WorkItem it, FloatView4 sums, FloatLikeView3<F> c) {
        float total = sums.get(0, it.z(), it.y(), it.x());
        for (long part = 1; part < sums.extent(0); part++) {
            total += sums.get(part, it.z(), it.y(), it.x());
        }
        c.set(it.z(), it.y(), it.x(), total);
    }
}
