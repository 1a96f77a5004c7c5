package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Op;
import dev.weft.processor.model.ArrayClass.Content;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The methods of arrays and views that measure or reshape them. They touch no memory. */
final class ViewMethods {
    private static final Expr ZERO = Exprs.ofLong(0);
    private static final Expr ONE = Exprs.ofLong(1);

    private final Lowering context;
    private final ViewChecks checks;

    ViewMethods(Lowering context, ViewChecks checks) {
        this.context = context;
        this.checks = checks;
    }

    Optional<Value> call(ArrayValue array, String method, List<Value> arguments) {
        List<ArrayValue.Axis> axes = array.axes();
        Supplier<List<Expr>> numbers = () -> arguments.stream()
                .map(argument -> context.code.shareable("bound", context.scalar(argument)))
                .toList();
        return Optional.ofNullable(
                switch (method) {
                    case "length", "size" -> new Value.Scalar(array.size());
                    case "extent" ->
                        new Value.Scalar(pick(array, axis(array, numbers.get().getFirst()))
                                .extent());
                    case "transposed" -> array.part(ZERO, axes.reversed());
                    case "permuted" -> permuted(array, numbers.get());
                    case "at" -> at(array, numbers.get());
                    case "newAxis" ->
                        array.part(
                                ZERO,
                                Stream.concat(Stream.of(new ArrayValue.Axis(ONE, ZERO)), axes.stream())
                                        .toList());
                    case "view" -> view(array, numbers.get());
                    case "slice" -> slice(array, numbers.get());
                    case "withOrigin" -> withOrigin(array, numbers.get());
                    case "asHalves" -> reinterpreted(array, method, Content.HALF);
                    case "asBytes", "asShorts", "asInts", "asLongs", "asBFloat16s", "asFloats", "asDoubles" -> {
                        String singular = method.substring("as".length(), method.length() - 1);
                        yield reinterpreted(array, method, Content.valueOf(singular.toUpperCase(Locale.ROOT)));
                    }
                    default -> null;
                });
    }

    private static Value withOrigin(ArrayValue view, List<Expr> origins) {
        List<String> names = new ArrayList<>(List.of("view"));
        List<Value> fields = new ArrayList<>(List.of(view));
        for (int axis = 0; axis < origins.size(); axis++) {
            names.add("origin" + axis);
            fields.add(new Value.Scalar(origins.get(axis)));
        }
        return new Value.Struct(view.type().withOrigin(), names, fields);
    }

    private ArrayValue reinterpreted(ArrayValue array, String method, Content content) {
        Shape shape = Shapes.of(content);
        String name = array.name() + "." + method + "()";
        int from = array.shape().bytes();
        int to = shape.bytes();
        if (to <= from) {
            int parts = from / to;
            Expr skipped = quotient(array.skew(), to);
            return array.as(
                    name,
                    shape,
                    array.alignment().times(parts).plus(skipped),
                    remainder(array.skew(), to),
                    array.offset().times(parts).minus(skipped),
                    array.length().times(parts));
        }
        int parts = to / from;
        for (Expr count : List.of(array.alignment().plus(array.offset()), array.length())) {
            require(
                    remainder(count, parts).is(Op.EQUAL, ZERO),
                    name + " needs a start in the allocation, and a size, that are multiples of " + to + " bytes");
        }
        Expr early = remainder(array.alignment(), parts);
        return array.as(
                name,
                shape,
                quotient(array.alignment(), parts),
                early.times(from).plus(array.skew()),
                array.offset().equals(ZERO) ? ZERO : quotient(array.offset().plus(early), parts),
                quotient(array.length(), parts));
    }

    /** This and the next are by a power of two. */
    private static Expr quotient(Expr count, int divisor) {
        return Exprs.binary(Op.SHIFT_RIGHT, count, Exprs.ofInt(Integer.numberOfTrailingZeros(divisor)));
    }

    private static Expr remainder(Expr count, int divisor) {
        return divisor == 1 ? ZERO : Exprs.binary(Op.AND, count, Exprs.ofLong(divisor - 1));
    }

    private ArrayValue view(ArrayValue array, List<Expr> extents) {
        // A product that wraps round to the length must not pass, so the length is divided by each extent in turn.
        Expr fits = product(extents).is(Op.EQUAL, array.length());
        Expr someZero = Exprs.FALSE;
        Expr rest = array.length();
        for (Expr extent : extents) {
            fits = Exprs.and(fits, atLeast(extent, ZERO));
            someZero = Exprs.or(someZero, extent.is(Op.EQUAL, ZERO));
            rest = Exprs.binary(Op.DIVIDE, rest, Exprs.binary(Op.MAX, extent, ONE));
        }
        require(
                Exprs.and(fits, Exprs.or(someZero, rest.is(Op.EQUAL, ONE))),
                "the extents of a view of " + array.name() + " must multiply to its length");
        return array.part(ZERO, ArrayValue.dense(extents)).asView();
    }

    private ArrayValue slice(ArrayValue array, List<Expr> arguments) {
        boolean strided = arguments.size() == 4;
        Expr axis = strided ? axis(array, arguments.getFirst()) : Exprs.ofInt(0);
        Expr from = arguments.get(strided ? 1 : 0);
        Expr to = arguments.get(strided ? 2 : 1);
        Expr step = strided ? arguments.getLast() : ONE;
        ArrayValue.Axis old = pick(array, axis);
        Expr isBackwards = step.is(Op.LESS, ZERO);
        Expr fitsForwards = Exprs.and(
                Exprs.and(atLeast(from, ZERO), atLeast(to, from)),
                Exprs.and(atLeast(old.extent(), to), atLeast(step, ONE)));
        Expr fitsBackwards =
                Exprs.and(Exprs.and(atLeast(to, Exprs.ofLong(-1)), atLeast(from, to)), from.is(Op.LESS, old.extent()));
        require(
                Exprs.select(isBackwards, fitsBackwards, fitsForwards),
                "a slice of " + array.name() + " needs 0 <= from <= to <= length"
                        + (strided ? " and a positive step, or length > from >= to >= -1 and a negative one" : ""));

        Expr width = Exprs.binary(Op.SUBTRACT, to, from);
        Expr toLast = Exprs.binary(Op.SUBTRACT, width, Exprs.select(isBackwards, Exprs.ofLong(-1), ONE));
        Expr steps = Exprs.binary(Op.ADD, Exprs.binary(Op.DIVIDE, toLast, step), ONE);
        Expr extent = step instanceof Expr.Constant unit && Math.abs(unit.bits()) == 1
                ? Exprs.binary(Op.MULTIPLY, width, step)
                : Exprs.select(width.is(Op.EQUAL, ZERO), ZERO, steps);
        ArrayValue.Axis sliced = new ArrayValue.Axis(extent, Exprs.binary(Op.MULTIPLY, old.stride(), step));
        List<ArrayValue.Axis> axes = IntStream.range(0, array.axes().size())
                .mapToObj(i -> either(axis.is(Op.EQUAL, i), sliced, array.axes().get(i)))
                .toList();
        return array.part(Exprs.binary(Op.MULTIPLY, from, old.stride()), axes);
    }

    private ArrayValue at(ArrayValue array, List<Expr> arguments) {
        Expr axis = axis(array, arguments.getFirst());
        List<ArrayValue.Axis> axes = array.axes();
        ArrayValue.Axis dropped = pick(array, axis);
        Expr index = checks.along(array, axis.toLong(), dropped.extent(), arguments.getLast());
        List<ArrayValue.Axis> rest = IntStream.range(0, axes.size() - 1)
                .mapToObj(i -> either(axis.is(Op.GREATER, i), axes.get(i), axes.get(i + 1)))
                .toList();
        return array.part(index.times(dropped.stride()), rest);
    }

    private ArrayValue permuted(ArrayValue array, List<Expr> order) {
        Expr named = order.stream()
                .map(axis -> Exprs.binary(Op.SHIFT_LEFT, Exprs.ofInt(1), axis(array, axis)))
                .reduce(Exprs.ofInt(0), (a, b) -> Exprs.binary(Op.OR, a, b));
        require(
                named.is(Op.EQUAL, (1 << order.size()) - 1),
                "a permutation of " + array.name() + " must name each axis once");
        return array.part(ZERO, order.stream().map(axis -> pick(array, axis)).toList());
    }

    private Expr axis(ArrayValue array, Expr axis) {
        int rank = array.axes().size();
        require(
                Exprs.binary(Op.IN_BOUNDS, axis, Exprs.ofInt(rank)),
                "an axis of " + array.name() + " must be from 0 to " + (rank - 1));
        return axis;
    }

    /** Costs nothing if the axis is a constant, as it nearly always is. */
    private static ArrayValue.Axis pick(ArrayValue array, Expr axis) {
        ArrayValue.Axis picked = array.axes().getFirst();
        for (int i = 1; i < array.axes().size(); i++) {
            picked = either(axis.is(Op.EQUAL, i), array.axes().get(i), picked);
        }
        return picked;
    }

    private static ArrayValue.Axis either(Expr isThat, ArrayValue.Axis ifThat, ArrayValue.Axis otherwise) {
        return new ArrayValue.Axis(
                Exprs.select(isThat, ifThat.extent(), otherwise.extent()),
                Exprs.select(isThat, ifThat.stride(), otherwise.stride()));
    }

    private void require(Expr condition, String message) {
        context.code.check(condition, FaultSite.Kind.ARGUMENT, message);
    }

    private static Expr atLeast(Expr value, Expr least) {
        return value.is(Op.GREATER_OR_EQUAL, least);
    }

    private static Expr product(List<Expr> factors) {
        return factors.stream().reduce(ONE, (a, b) -> Exprs.binary(Op.MULTIPLY, a, b));
    }
}
