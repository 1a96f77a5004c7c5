package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the indices of a view. A fault has one word for its limit, into which the axis and the extents or the origin are packed
 * as {@code docs/formats.md} says. Only an item that faults does the packing.
 */
final class ViewChecks {
    private static final int WIDTH_BITS = 6;
    private static final int AXIS_BITS = 2;

    private final Lowering context;
    private final Map<Integer, Routine> packers = new HashMap<>();
    private @Nullable Routine offsetPacker;

    ViewChecks(Lowering context) {
        this.context = context;
    }

    /** The element that the indices pick. */
    ArrayValue locate(ArrayValue view, List<Expr> indices) {
        ArrayValue element = view;
        for (int axis = 0; axis < indices.size(); axis++) {
            ArrayValue.Axis own = view.axes().get(axis);
            Expr index = along(view, Exprs.ofLong(axis), own.extent(), indices.get(axis));
            element = element.part(index.times(own.stride()), List.of());
        }
        return element;
    }

    /** The index, checked against the extent of its axis. */
    Expr along(ArrayValue view, Expr axis, Expr extent, Expr given) {
        Builder code = context.code;
        Expr index = Exprs.convert(Type.LONG, code.isChecked() ? code.shareable("index", given) : given);
        // The reference device cannot tell which variable held a view, but it can tell what it is a view of.
        code.check(
                Exprs.binary(Op.IN_BOUNDS, index, extent),
                FaultSite.Kind.VIEW_INDEX,
                context.choices.nameBehind(view),
                index,
                limit(axis, view.axes().stream().map(ArrayValue.Axis::extent).toList()));
        return index;
    }

    /** An index along an axis that starts at the origin, counted from 0. The view's own check of that is then redundant. */
    Expr fromOrigin(ArrayValue view, int axis, Expr given, Expr origin) {
        Builder code = context.code;
        Expr index = code.shareable("index", given).toLong();
        Expr position = code.shareable("position", Exprs.binary(Op.SUBTRACT, index, origin.toLong()));
        Expr extent = view.axes().get(axis).extent();
        if (offsetPacker == null) {
            offsetPacker = offsetPacker();
        }
        code.check(
                Exprs.binary(Op.IN_BOUNDS, position, extent),
                FaultSite.Kind.OFFSET_INDEX,
                context.choices.nameBehind(view),
                index,
                new Expr.Call(offsetPacker, List.of(Exprs.ofInt(axis), origin, extent)));
        return position;
    }

    private Routine offsetPacker() {
        Variable axis = new Variable("axis", Type.INT, Variable.Kind.PARAMETER);
        Variable origin = new Variable("origin", Type.INT, Variable.Kind.PARAMETER);
        Variable extent = new Variable("extent", Type.LONG, Variable.Kind.PARAMETER);
        Expr sign = Exprs.binary(Op.SHIFT_RIGHT, origin.read(), Exprs.ofInt(Integer.SIZE - 1));
        Expr width = width(Exprs.binary(Op.XOR, origin.read(), sign).toLong()).plus(1);
        Expr ones = Exprs.ofLong(-1);
        Expr largest = Exprs.binary(Op.SHIFT_RIGHT_UNSIGNED, ones, width.plus(WIDTH_BITS + AXIS_BITS));
        Expr low = Exprs.binary(
                Op.AND, origin.read().toLong(), Exprs.unary(Op.NOT, Exprs.binary(Op.SHIFT_LEFT, ones, width)));
        Expr numbers = append(Exprs.binary(Op.MIN, extent.read(), largest), width, low);
        Expr all = append(append(numbers, Exprs.ofInt(WIDTH_BITS), width), Exprs.ofInt(AXIS_BITS), axis.read());
        return new Routine(
                "OffsetView_limit",
                Routine.Kind.LIBRARY,
                List.of(axis, origin, extent),
                List.of(new Stmt.Return(context.code.origin(), all)),
                Type.LONG);
    }

    private Expr limit(Expr axis, List<Expr> extents) {
        if (extents.stream().allMatch(Expr.Constant.class::isInstance)) {
            return pack(axis, extents);
        }
        Routine packer = packers.computeIfAbsent(extents.size(), this::packer);
        return new Expr.Call(
                packer, Stream.concat(Stream.of(axis), extents.stream()).toList());
    }

    private Routine packer(int rank) {
        List<Variable> parameters = IntStream.rangeClosed(0, rank)
                .mapToObj(i -> new Variable(i == 0 ? "axis" : "extent" + (i - 1), Type.LONG, Variable.Kind.PARAMETER))
                .toList();
        List<Expr> reads = parameters.stream().map(Variable::read).toList();
        Stmt result = new Stmt.Return(context.code.origin(), pack(reads.getFirst(), reads.subList(1, rank + 1)));
        return new Routine("View_limit" + rank, Routine.Kind.LIBRARY, parameters, List.of(result), Type.LONG);
    }

    private static Expr pack(Expr axis, List<Expr> extents) {
        Expr all = extents.getFirst();
        Expr own = all;
        Expr bits = Exprs.binary(Op.ADD, width(all), Exprs.ofInt(WIDTH_BITS * (extents.size() - 1) + 2 * AXIS_BITS));
        for (int i = 1; i < extents.size(); i++) {
            Expr extent = extents.get(i);
            all = append(append(all, width(extent), extent), Exprs.ofInt(WIDTH_BITS), width(extent));
            own = Exprs.select(axis.is(Op.EQUAL, i), extent, own);
            bits = Exprs.binary(Op.ADD, bits, width(extent));
        }
        Expr two = Exprs.ofInt(AXIS_BITS);
        Expr capped = Exprs.binary(Op.MIN, own, Exprs.ofLong(Long.MAX_VALUE >> AXIS_BITS));
        return Exprs.select(
                bits.is(Op.LESS, Long.SIZE),
                append(append(all, two, Exprs.ofLong(extents.size() - 1)), two, axis),
                Exprs.unary(Op.NOT, append(capped, two, axis)));
    }

    private static Expr width(Expr extent) {
        return Exprs.binary(
                Op.SUBTRACT, Exprs.ofInt(Long.SIZE), Exprs.apply(Op.LEADING_ZEROS, Type.INT, List.of(extent)));
    }

    private static Expr append(Expr word, Expr bits, Expr field) {
        return Exprs.binary(Op.OR, Exprs.binary(Op.SHIFT_LEFT, word, bits), field.toLong());
    }
}
