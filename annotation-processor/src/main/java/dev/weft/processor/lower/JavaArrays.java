package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.MethodRef;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Fills and copies Java's arrays. */
final class JavaArrays {
    private static final Expr ZERO = Exprs.ofInt(0);

    private final Lowering context;

    JavaArrays(Lowering context) {
        this.context = context;
    }

    /** The methods of {@code Arrays} and {@code System} that write or create an array. */
    Optional<Value> call(MethodRef method, List<Value> given) {
        List<Value> arguments = given.stream()
                .map(each -> context.code.name("argument", each, Variable.Kind.TEMPORARY))
                .toList();
        IntFunction<ArrayValue> array = i -> flat(method, arguments.get(i));
        IntFunction<Expr> number = i -> context.scalar(arguments.get(i));
        return Optional.ofNullable(
                switch (method + "/" + arguments.size()) {
                    case "Arrays.fill/2" -> fill(array.apply(0), arguments.getLast());
                    case "Arrays.fill/4" ->
                        fill(
                                range(
                                        method,
                                        array.apply(0),
                                        number.apply(1),
                                        difference(number.apply(2), number.apply(1))),
                                arguments.getLast());
                    case "Arrays.copyOf/2" -> copyOf(method, array.apply(0), ZERO, number.apply(1));
                    case "Arrays.copyOfRange/3" ->
                        copyOf(method, array.apply(0), number.apply(1), difference(number.apply(2), number.apply(1)));
                    case "System.arraycopy/5" ->
                        move(
                                range(
                                        method,
                                        array.apply(0),
                                        number.apply(1),
                                        number.apply(4).toLong()),
                                range(
                                        method,
                                        array.apply(2),
                                        number.apply(3),
                                        number.apply(4).toLong()));
                    default -> null;
                });
    }

    Value cloned(MethodRef method, ArrayValue array) {
        ArrayValue source = (ArrayValue) context.code.stabilise(flat(method, array));
        ArrayValue copy = like(source, source.length());
        copyAll(source, copy);
        return copy;
    }

    private ArrayValue like(ArrayValue array, Expr length) {
        ArrayValue copy = context.allocations.privateArray(array.shape(), List.of(length));
        context.inferred.copied(array, copy);
        return copy;
    }

    /** Makes each element what it is in a new array. */
    void clear(ArrayValue array) {
        context.code.repeat(array.size(), i -> context.unset.clear(array.element(i)));
    }

    /** The arrays must be stable, and may not overlap. */
    void copyAll(ArrayValue from, ArrayValue to) {
        context.code.repeat(from.size(), i -> copy(from.element(i), to.element(i)));
    }

    private void copy(ArrayValue from, ArrayValue to) {
        store(to, context.unset.read(from));
    }

    private void store(ArrayValue element, Value value) {
        context.unset.write(element, context.code.stabilise(context.casts.toElement(element, value)));
    }

    private Value fill(ArrayValue array, Value value) {
        context.code.repeat(array.length(), i -> store(array.element(i), value));
        return Value.Token.NOTHING;
    }

    private Value copyOf(MethodRef method, ArrayValue array, Expr from, Expr length) {
        Expr rest = difference(array.length(), from);
        ArrayValue source = range(method, array, from, Exprs.binary(Op.MIN, rest, length.toLong()));
        ArrayValue copy = like(array, length);
        clear(copy);
        copyAll(source, copy);
        return copy;
    }

    /** Goes backwards if it would otherwise overwrite what it has yet to read. */
    private Value move(ArrayValue from, ArrayValue to) {
        if (!from.shape().equals(to.shape())
                && !(from.shape().isObject() && to.shape().isObject())) {
            throw context.refuse("System.arraycopy needs arrays of one type; convert the elements in a loop");
        }
        Expr isBackwards = Exprs.and(
                from.selector().is(Op.EQUAL, to.selector()), from.offset().is(Op.LESS, to.offset()));
        Expr last = from.length().toInt().plus(-1);
        context.code.repeat(from.length(), i -> {
            Expr index = context.code.shareable("index", Exprs.select(isBackwards, last.minus(i), i));
            copy(from.element(index), to.element(index));
        });
        return Value.Token.NOTHING;
    }

    private ArrayValue range(MethodRef method, ArrayValue array, Expr from, Expr count) {
        Expr start = from.toLong();
        Expr length = context.code.shareable("count", count);
        context.code.check(
                Exprs.and(
                        Exprs.binary(Op.OR, start, length).is(Op.GREATER_OR_EQUAL, 0),
                        start.plus(length).is(Op.LESS_OR_EQUAL, array.length())),
                FaultSite.Kind.ARGUMENT,
                "the range that " + method + " is given does not lie within " + array.name());
        if (start instanceof Expr.Constant a
                && length instanceof Expr.Constant b
                && array.length() instanceof Expr.Constant c
                && ((a.bits() | b.bits()) < 0 || a.bits() + b.bits() > c.bits())) {
            throw new DeadEnd();
        }
        return array.part(start, ArrayValue.dense(List.of(length)));
    }

    private ArrayValue flat(MethodRef method, Value value) {
        ArrayValue array = context.array(value);
        if (array.kind() != ArrayValue.Kind.JAVA) {
            throw context.refuse(method + " takes Java arrays; write a loop over one of Weft's");
        } else if (array.axes().size() > 1) {
            throw context.refuse("the rows of a private array are fixed, so " + method.name()
                    + " cannot share or replace them; apply it to each row in a loop");
        }
        return array;
    }

    private static Expr difference(Expr to, Expr from) {
        return to.toLong().minus(from.toLong());
    }
}
