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

/** Matrix products. A matrix that is not as {@link Product} needs it goes through a copy padded with zeros. */
public final class Multiplier {
    // The cut of the depth decides the order of the sums, so none of these may depend on the device.
    private static final int TILE = 128;
    private static final int WANTED_TILES = 256;
    private static final int LEAST_PART = 256;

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

        /** The same shape, in the corner of a new matrix. */
        Operand<R> padded(Scratch scratch, long rows, long columns) {
            List<Axis> axes = List.of(
                    new Axis(layout.axes().getFirst().extent(), columns),
                    new Axis(layout.axes().getLast().extent(), 1));
            long size = rows * columns;
            NumArray<R> matrix = size == layout.size() ? scratch.like(array, size) : scratch.zerosLike(array, size);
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
        CommandQueue queue = call.queue();
        long rows = DeviceProfile.roundUp(c.extent(0), Product.BLOCK);
        long columns = DeviceProfile.roundUp(c.extent(1), Product.BLOCK);
        long depth = DeviceProfile.roundUp(Math.max(a.extent(1), 1), Product.SLAB);
        try (Scratch scratch = new Scratch(queue)) {
            Operand<R> transposed =
                    new Operand<>(a.array(), Layout.of(a.untyped()).select(List.of(1, 0)));
            Operand<R> left = factor(queue, scratch, transposed, depth, rows);
            Operand<R> right = factor(queue, scratch, new Operand<>(b.array(), Layout.of(b.untyped())), depth, columns);
            Operand<R> target = new Operand<>(c.array(), Layout.of(c.untyped()));
            boolean direct = target.fits(rows, columns)
                    && !Copier.mayOverlap(c.untyped(), a.untyped())
                    && !Copier.mayOverlap(c.untyped(), b.untyped());
            Operand<R> result = direct ? target : target.padded(scratch, rows, columns);

            long partDepth = partDepth(c.extent(0), c.extent(1), a.extent(1));
            int parts = (int) Math.ceilDiv(depth, partDepth);
            NumArray<R> sums = parts == 1 ? result.array() : scratch.like(c.array(), parts * rows * columns);
            Product.Matrix matrix = parts == 1 ? result.matrix() : new Product.Matrix(0, columns);
            Product product = new Product(rows, columns, depth, partDepth, left.matrix(), right.matrix(), matrix);
            if (DeviceProfile.of(queue).groups()) {
                Matmul.Tiling tile = Matmul.Tiling.of(c.zero());
                long tiles = Math.ceilDiv(rows, tile.height()) * Math.ceilDiv(columns, tile.width());
                MatmulKernels.tiles(queue, Range.ofGroups(tiles, parts), product, left.array(), right.array(), sums);
            } else {
                Range range = Range.of(rows / Product.BLOCK * (columns / Product.BLOCK) * parts);
                MatmulKernels.blocks(queue, range, product, left.array(), right.array(), sums);
            }
            if (parts > 1) {
                MatmulKernels.join(queue, Range.of(columns, rows), parts, sums, result.matrix(), result.array());
            }
            if (!direct) {
                result.copyTo(queue, target);
            }
        }
    }

    /** A result of few tiles would leave most of a GPU idle, so its sums are cut into parts. */
    private static long partDepth(long rows, long columns, long depth) {
        long tiles = Math.ceilDiv(rows, TILE) * Math.ceilDiv(columns, TILE);
        long parts = Math.max(Math.min(WANTED_TILES / tiles, depth / LEAST_PART), 1);
        return DeviceProfile.roundUp(Math.max(Math.ceilDiv(depth, parts), 1), Product.SLAB);
    }

    private static <R extends Real<R>> Operand<R> factor(
            CommandQueue queue, Scratch scratch, Operand<R> given, long depth, long width) {
        if (given.fits(depth, width)
                && (given.layout().isDense() || !DeviceProfile.of(queue).denseReads())) {
            return given;
        }
        Operand<R> padded = given.padded(scratch, depth, width);
        given.copyTo(queue, padded);
        return padded;
    }

    private static String shape(NumView2<?> view) {
        return view.extent(0) + " x " + view.extent(1);
    }
}
