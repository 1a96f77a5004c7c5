package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.model.ArrayClass;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Any array: one of Weft's, a slice, a view, a private array or a row of one, or a table.
 *
 * @param selector which memory it is in, as numbered by {@link Choices}; a constant unless that depends on the run
 * @param alignment how many whole elements the memory is from the start of its buffer, which matters only to wider accesses
 * @param skew the bytes that are left over, if the memory has smaller elements. The offset then counts from before them
 * @param offset where it starts in the memory. This and the axes are {@code long}s that count elements
 */
record ArrayValue(
        String name,
        Kind kind,
        Shape shape,
        Choices.Candidates candidates,
        Expr selector,
        Expr alignment,
        Expr skew,
        Expr offset,
        List<Axis> axes)
        implements Value {

    enum Kind {
        JAVA,
        /** One of Weft's arrays. */
        DENSE,
        VIEW
    }

    record Axis(Expr extent, Expr stride) {}

    /** Row-major axes with these extents. */
    static List<Axis> dense(List<Expr> extents) {
        List<Axis> axes = new ArrayList<>();
        Expr stride = Exprs.ofLong(1);
        for (Expr extent : extents.reversed()) {
            axes.addFirst(new Axis(extent, stride));
            stride = Exprs.binary(Op.MULTIPLY, extent, stride);
        }
        return axes;
    }

    Expr length() {
        return axes.getFirst().extent();
    }

    /** The same memory, from {@code distance} elements further on. */
    ArrayValue part(Expr distance, List<Axis> otherAxes) {
        Expr start = offset.plus(distance);
        return new ArrayValue(name, kind, shape, candidates, selector, alignment, skew, start, otherAxes);
    }

    ArrayValue named(String other) {
        return new ArrayValue(other, kind, shape, candidates, selector, alignment, skew, offset, axes);
    }

    /** A dense array in the same memory, with other elements. */
    ArrayValue as(String otherName, Shape other, Expr newAlignment, Expr newSkew, Expr start, Expr length) {
        return new ArrayValue(
                otherName, kind, other, candidates, selector, newAlignment, newSkew, start, dense(List.of(length)));
    }

    ArrayValue of(Shape other) {
        return new ArrayValue(name, kind, other, candidates, selector, alignment, skew, offset, axes);
    }

    /** Of one of Weft's arrays or views. */
    ArrayClass type() {
        ArrayClass.Content content = ArrayClass.Content.numbers()
                .filter(each -> Shapes.of(each).equals(shape))
                .findFirst()
                .orElse(ArrayClass.Content.STRUCT);
        return new ArrayClass(content, kind == Kind.VIEW ? axes.size() : 0);
    }

    ArrayValue asView() {
        return new ArrayValue(name, Kind.VIEW, shape, candidates, selector, alignment, skew, offset, axes);
    }

    ArrayValue among(Choices.Candidates others) {
        return new ArrayValue(name, kind, shape, others, selector, alignment, skew, offset, axes);
    }

    /** The number of elements, through all axes. */
    Expr size() {
        return axes.stream().map(Axis::extent).reduce(Exprs.ofLong(1), (a, b) -> Exprs.binary(Op.MULTIPLY, a, b));
    }

    /** Of a dense array, counting through its rows. The index is not checked. */
    ArrayValue element(Expr index) {
        return part(index.toLong(), List.of());
    }

    @Override
    public ArrayValue map(String prefix, BiFunction<String, Expr, Expr> mapper) {
        return new ArrayValue(
                name,
                kind,
                shape,
                candidates,
                mapper.apply(prefix + "_which", selector),
                mapper.apply(prefix + "_alignment", alignment),
                mapper.apply(prefix + "_skew", skew),
                mapper.apply(prefix + "_start", offset),
                axes.stream()
                        .map(axis -> new Axis(
                                mapper.apply(prefix + "_extent", axis.extent()),
                                mapper.apply(prefix + "_stride", axis.stride())))
                        .toList());
    }
}
