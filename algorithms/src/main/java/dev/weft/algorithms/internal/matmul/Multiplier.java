package dev.weft.algorithms.internal.matmul;

import dev.weft.CommandQueue;
import dev.weft.NumArray;
import dev.weft.NumView2;
import dev.weft.Range;
import dev.weft.Real;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.move.Axis;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;

/** Matrix products. A matrix that is not as {@link Product} needs it goes through a copy padded with zeros. */
public final class Multiplier {
    // The cut of the depth decides the order of the sums, so none of these may depend on the device.
    private static final int TILE = 128;
    private static final int WANTED_TILES = 256;
    private static final int LEAST_PART = 256;

    /** A kernel counts a part's terms in an {@code int}. */
    private static final int DEEPEST_PART = 1 << 30;

    /** The most rows of a result that takes thin tiles. */
    private static final int THIN = 64;

    private Multiplier() {}

    /** A matrix in an array. */
    private record Operand<R extends Real<R>>(NumArray<R> array, Layout layout) {
        Product.Matrix matrix() {
            return new Product.Matrix(layout.start(), layout.axes().getFirst().stride());
        }

        boolean fits(long rows, long columns) {
            return layout.axes().getFirst().extent() == rows
                    && layout.axes().getLast().equals(new Axis(columns, 1))
                    && matrix().pitch() % Product.BLOCK == 0
                    && (array.offset() + layout.start()) % Product.BLOCK == 0;
        }

        Operand<R> transposed() {
            return new Operand<>(array, layout.select(List.of(1, 0)));
        }

        long extent(int axis) {
            return layout.axes().get(axis).extent();
        }

        /** The same shape, in the corner of a new matrix. */
        Operand<R> padded(Scratch scratch, long rows, long columns, boolean withZeros) {
            List<Axis> axes = List.of(
                    new Axis(layout.axes().getFirst().extent(), columns),
                    new Axis(layout.axes().getLast().extent(), 1));
            long size = rows * columns;
            NumArray<R> matrix = withZeros ? scratch.zerosLike(array, size) : scratch.like(array, size);
            return new Operand<>(matrix, new Layout(0, axes));
        }

        void copyTo(CommandQueue queue, Operand<R> target) {
            Copier.copy(queue, array, layout, target.array, target.layout);
        }
    }

    public static <R extends Real<R>> void multiply(Arguments call, NumView2<R> a, NumView2<R> b, NumView2<R> c) {
        call.array("a", a.array()).array("b", b.array()).array("c", c.array());
        if (a.extent(1) != b.extent(0) || c.extent(0) != a.extent(0) || c.extent(1) != b.extent(1)) {
            throw call.refusal("a is " + shape(a) + ", b is " + shape(b) + " and c is " + shape(c)
                    + ", but they must be m x k, k x n and m x n.");
        } else if (c.size() == 0) {
            return;
        }
        boolean overlaps = Copier.mayOverlap(c.untyped(), a.untyped()) || Copier.mayOverlap(c.untyped(), b.untyped());
        Operand<R> left = new Operand<>(a.array(), Layout.of(a.untyped())).transposed();
        Operand<R> right = new Operand<>(b.array(), Layout.of(b.untyped()));
        Operand<R> target = new Operand<>(c.array(), Layout.of(c.untyped()));
        // Thin tiles lie across, so a result of a few columns is worked out as its transpose.
        if (c.extent(1) <= THIN / 2 && c.extent(1) < c.extent(0)) {
            multiply(call.queue(), right, left, target.transposed(), overlaps);
        } else {
            multiply(call.queue(), left, right, target, overlaps);
        }
    }

    /** Both factors have a row for each step along the depth. */
    private static <R extends Real<R>> void multiply(
            CommandQueue queue, Operand<R> a, Operand<R> b, Operand<R> target, boolean overlaps) {
        DeviceProfile device = DeviceProfile.of(queue);
        long rows = DeviceProfile.roundUp(target.extent(0), device.groups() ? 1 : Product.BLOCK);
        long columns = DeviceProfile.roundUp(target.extent(1), Product.BLOCK);
        long depth = DeviceProfile.roundUp(Math.max(a.extent(0), 1), Product.SLAB);
        try (Scratch scratch = new Scratch(queue)) {
            Laid<R> left = laid(queue, scratch, a, depth, rows);
            Laid<R> right = laid(queue, scratch, b, depth, columns);
            boolean direct = target.fits(rows, columns) && !overlaps;
            Operand<R> result = direct ? target : target.padded(scratch, rows, columns, false);
            long partDepth = partDepth(target.extent(0), target.extent(1), a.extent(0));
            int parts = (int) Math.ceilDiv(depth, partDepth);
            NumArray<R> sums = parts == 1 ? result.array() : scratch.like(target.array(), parts * rows * columns);
            Product.Matrix matrix = parts == 1 ? result.matrix() : new Product.Matrix(0, columns);
            Product product = new Product(rows, columns, depth, partDepth, left.factor(), right.factor(), matrix);
            launch(queue, product, parts, left.array(), right.array(), sums);
            if (parts > 1) {
                MatmulKernels.join(queue, Range.of(columns, rows), parts, sums, result.matrix(), result.array());
            }
            if (!direct) {
                result.copyTo(queue, target);
            }
        }
    }

    private static <R extends Real<R>> void launch(
            CommandQueue queue, Product product, int parts, NumArray<R> left, NumArray<R> right, NumArray<R> sums) {
        DeviceProfile device = DeviceProfile.of(queue);
        long rows = product.rows();
        long columns = product.columns();
        Function<Tiling, Range> range = tiling -> Range.ofGroups(tiling.tilesOf(rows, columns), parts);
        Tiling large = Tiling.large(sums.zero());
        Tiling medium = Tiling.medium(sums.zero());
        // A multiprocessor holds two large groups or three medium ones, and the latter take five sixths of the time.
        ToLongBiFunction<Tiling, Integer> rounds = (tiling, held) ->
                Math.ceilDiv(tiling.tilesOf(rows, columns) * parts, (long) held * device.computeUnits());
        if (!device.groups()) {
            Range blocks = Range.of(rows / Product.BLOCK * (columns / Product.BLOCK) * parts);
            MatmulKernels.blocks(queue, blocks, product, left, right, sums);
        } else if (rows <= THIN) {
            MatmulKernels.thin(queue, range.apply(Tiling.thin(sums.zero())), product, left, right, sums);
        } else if (5 * rounds.applyAsLong(medium, 3) < 6 * rounds.applyAsLong(large, 2)) {
            MatmulKernels.medium(queue, range.apply(medium), product, left, right, sums);
        } else {
            MatmulKernels.large(queue, range.apply(large), product, left, right, sums);
        }
    }

    /** A result of few tiles would leave most of a GPU idle, so its sums are cut into parts. */
    private static long partDepth(long rows, long columns, long depth) {
        long tiles = Math.ceilDiv(rows, TILE) * Math.ceilDiv(columns, TILE);
        long parts = Math.max(Math.min(WANTED_TILES / tiles, depth / LEAST_PART), 1);
        return DeviceProfile.roundUp(Math.clamp(Math.ceilDiv(depth, parts), 1, DEEPEST_PART), Product.SLAB);
    }

    /** A factor as a kernel takes it. */
    private record Laid<R extends Real<R>>(NumArray<R> array, Product.Factor factor) {}

    /** A copy lies as the factor does, unless it is for a CPU. */
    private static <R extends Real<R>> Laid<R> laid(
            CommandQueue queue, Scratch scratch, Operand<R> given, long depth, long width) {
        DeviceProfile device = DeviceProfile.of(queue);
        List<Axis> axes = given.layout().axes();
        boolean isDepthMajor = device.groups()
                && axes.getFirst().stride() == 1
                && (axes.getLast().stride() != 1 || given.extent(1) == 1);
        Operand<R> lines = isDepthMajor ? given.transposed() : given;
        long count = isDepthMajor ? width : depth;
        long length = isDepthMajor ? depth : DeviceProfile.roundUp(width, Product.BLOCK);
        if (!lines.fits(count, length)
                || (device.denseReads() && !lines.layout().isDense())) {
            Operand<R> copy = lines.padded(scratch, count, length, given.extent(0) < depth);
            lines.copyTo(queue, copy);
            lines = copy;
        }
        Product.Matrix matrix = lines.matrix();
        return new Laid<>(lines.array(), new Product.Factor(matrix.start(), matrix.pitch(), isDepthMajor));
    }

    private static String shape(NumView2<?> view) {
        return view.extent(0) + " x " + view.extent(1);
    }
}
