package dev.weft.algorithms.internal.matmul;

import dev.weft.ArrayView;
import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.move.Axis;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.List;

/** Matrix products of one type. A matrix that is not as {@link Product} needs it goes through a copy padded with zeros. */
public record Multiplier<A extends DeviceArray>(int tileRows, int tileColumns, Launcher<A> tiles, Launcher<A> blocks) {
    interface Launcher<A> {
        void launch(CommandQueue queue, Range range, Product product, A left, A right, A result);
    }

    /** A matrix in an array. */
    private record Operand<A extends DeviceArray>(A array, Layout layout) {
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
        Operand<A> padded(Scratch scratch, long rows, long columns) {
            List<Axis> axes = List.of(
                    new Axis(layout.axes().getFirst().extent(), columns),
                    new Axis(layout.axes().getLast().extent(), 1));
            long size = rows * columns;
            A matrix = size == layout.size() ? scratch.like(array, size) : scratch.zerosLike(array, size);
            return new Operand<>(matrix, new Layout(0, axes));
        }

        void copyTo(CommandQueue queue, Operand<A> target) {
            Copier.copy(queue, array, layout, target.array, target.layout);
        }
    }

    /** Each array is that of the view after it. */
    public void multiply(Arguments call, A arrayA, ArrayView a, A arrayB, ArrayView b, A arrayC, ArrayView c) {
        call.array("a", arrayA).array("b", arrayB).array("c", arrayC);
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
            Operand<A> transposed = new Operand<>(arrayA, Layout.of(a).select(List.of(1, 0)));
            Operand<A> left = factor(queue, scratch, transposed, depth, rows);
            Operand<A> right = factor(queue, scratch, new Operand<>(arrayB, Layout.of(b)), depth, columns);
            Operand<A> target = new Operand<>(arrayC, Layout.of(c));
            boolean direct = target.fits(rows, columns) && !Copier.mayOverlap(c, a) && !Copier.mayOverlap(c, b);
            Operand<A> result = direct ? target : target.padded(scratch, rows, columns);

            Product product = new Product(rows, columns, depth, left.matrix(), right.matrix(), result.matrix());
            if (DeviceProfile.of(queue).groups()) {
                Range range = Range.ofGroups(Math.ceilDiv(rows, tileRows) * Math.ceilDiv(columns, tileColumns));
                tiles.launch(queue, range, product, left.array(), right.array(), result.array());
            } else {
                Range range = Range.of(rows / Product.BLOCK * (columns / Product.BLOCK));
                blocks.launch(queue, range, product, left.array(), right.array(), result.array());
            }
            if (!direct) {
                result.copyTo(queue, target);
            }
        }
    }

    private Operand<A> factor(CommandQueue queue, Scratch scratch, Operand<A> given, long depth, long width) {
        if (given.fits(depth, width)
                && (given.layout().isDense() || !DeviceProfile.of(queue).denseReads())) {
            return given;
        }
        Operand<A> padded = given.padded(scratch, depth, width);
        given.copyTo(queue, padded);
        return padded;
    }

    private static String shape(ArrayView view) {
        return view.extent(0) + " x " + view.extent(1);
    }
}
