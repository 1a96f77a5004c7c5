package dev.weft.processor.version;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.model.Signature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The bounds of what an item can ask about its place. */
final class PositionBounds {
    /** What {@code inRange()} means. */
    static final List<Expr> IN_RANGE = Stream.concat(
                    IntStream.range(0, 3)
                            .mapToObj(axis ->
                                    Builtin.ITEM_ON_AXIS.on(axis).is(Op.LESS, Builtin.RANGE_SIZE_ON_AXIS.on(axis))),
                    Stream.of(Builtin.ITEM_INDEX.query().is(Op.LESS, Builtin.RANGE_SIZE.query())))
            .toList();

    private final BoundsArithmetic arithmetic;
    private final Signature signature;
    private final Map<Expr.Query, Optional<Bounds>> answers = new HashMap<>();

    PositionBounds(BoundsArithmetic arithmetic, Signature signature) {
        this.arithmetic = arithmetic;
        this.signature = signature;
    }

    Optional<Bounds> of(Expr.Query query) {
        return answers.computeIfAbsent(
                query, _ -> of(query.builtin(), query.axis()).map(bounds -> bounds.computedAs(query.toInt())));
    }

    private Optional<Bounds> of(Builtin builtin, int axis) {
        return switch (builtin) {
            case RANGE_SIZE_ON_AXIS -> arithmetic.known(builtin.on(axis));
            case GROUP_SIZE_ON_AXIS, SUB_GROUP_SIZE ->
                signature.groups() ? arithmetic.known(builtin.in(signature.options(), axis)) : Optional.empty();
            case GROUP_SIZE -> product(each -> of(Builtin.GROUP_SIZE_ON_AXIS, each));
            case GROUP_COUNT_ON_AXIS ->
                parts(of(Builtin.RANGE_SIZE_ON_AXIS, axis), of(Builtin.GROUP_SIZE_ON_AXIS, axis));
            case SUB_GROUP_COUNT -> parts(of(Builtin.GROUP_SIZE, 0), of(Builtin.SUB_GROUP_SIZE, 0));
            case SUB_GROUP_INDEX -> below(of(Builtin.SUB_GROUP_COUNT, 0));
            case LANE -> below(apply(Op.MIN, of(Builtin.SUB_GROUP_SIZE, 0), of(Builtin.GROUP_SIZE, 0)));
            case RANGE_SIZE -> product(each -> of(Builtin.RANGE_SIZE_ON_AXIS, each));
            case GROUP_COUNT -> product(each -> of(Builtin.GROUP_COUNT_ON_AXIS, each));
            case GROUP_ON_AXIS -> below(of(Builtin.GROUP_COUNT_ON_AXIS, axis));
            case LOCAL_ON_AXIS -> below(of(Builtin.GROUP_SIZE_ON_AXIS, axis));
            case GROUP_INDEX -> below(of(Builtin.GROUP_COUNT, 0));
            case LOCAL_INDEX -> below(of(Builtin.GROUP_SIZE, 0));
            case ITEM_ON_AXIS -> below(items(axis));
            case ITEM_INDEX -> below(signature.groups() ? paddedIndices() : product(this::items));
            case IN_RANGE, FAULT_SLOT, PRINT_CAPACITY -> Optional.empty();
        };
    }

    /** How many of a size it takes to cover the whole. */
    private Optional<Bounds> parts(Optional<Bounds> whole, Optional<Bounds> size) {
        return apply(Op.ADD, apply(Op.DIVIDE, lessOne(whole), size), one());
    }

    /** How many run along an axis, padding included. */
    private Optional<Bounds> items(int axis) {
        return signature.groups()
                ? apply(Op.MULTIPLY, of(Builtin.GROUP_COUNT_ON_AXIS, axis), of(Builtin.GROUP_SIZE_ON_AXIS, axis))
                : of(Builtin.RANGE_SIZE_ON_AXIS, axis);
    }

    /** With more than one row, the padding's indices follow the range's: see {@code Positions}. */
    private Optional<Bounds> paddedIndices() {
        Optional<Bounds> all = product(this::items);
        Optional<Bounds> points = of(Builtin.RANGE_SIZE, 0);
        return apply(Op.ADD, all, points).map(both -> {
            Expr count = all.orElseThrow().high();
            Expr dense = Exprs.or(
                    count.is(Op.EQUAL, points.orElseThrow().high()),
                    count.is(Op.EQUAL, items(0).orElseThrow().high()));
            Expr end = arithmetic.terms().named(Exprs.select(dense, count, both.high()));
            return both.between(end, end);
        });
    }

    private Optional<Bounds> product(IntFunction<Optional<Bounds>> onAxis) {
        return apply(Op.MULTIPLY, apply(Op.MULTIPLY, onAxis.apply(0), onAxis.apply(1)), onAxis.apply(2));
    }

    private Optional<Bounds> below(Optional<Bounds> count) {
        return lessOne(count).map(last -> last.between(Exprs.ofLong(0), last.high()));
    }

    private Optional<Bounds> lessOne(Optional<Bounds> value) {
        return apply(Op.SUBTRACT, value, one());
    }

    private Optional<Bounds> one() {
        return arithmetic.known(Exprs.ofInt(1));
    }

    private Optional<Bounds> apply(Op op, Optional<Bounds> left, Optional<Bounds> right) {
        return left.flatMap(a -> right.flatMap(b -> arithmetic.apply(op, a, b)));
    }
}
