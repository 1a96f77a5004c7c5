package dev.weft.processor.ir;

import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Builds expressions, folding constants and identities that hold bit for bit. */
public final class Exprs {
    public static final Expr.Constant TRUE = new Expr.Constant(Type.BOOLEAN, 1);
    public static final Expr.Constant FALSE = new Expr.Constant(Type.BOOLEAN, 0);

    private Exprs() {}

    public static Expr.Constant integer(Type type, long value) {
        return new Expr.Constant(type, value);
    }

    public static Expr.Constant ofInt(int value) {
        return integer(Type.INT, value);
    }

    public static Expr.Constant ofLong(long value) {
        return integer(Type.LONG, value);
    }

    public static Expr.Constant ofBoolean(boolean value) {
        return value ? TRUE : FALSE;
    }

    /** Rounds the value if the type is {@code float}. */
    public static Expr.Constant real(Type type, double value) {
        return new Expr.Constant(
                type, type == Type.FLOAT ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value));
    }

    public static Expr.Constant zero(Type type) {
        return new Expr.Constant(type, 0);
    }

    public static Expr unary(Op op, Expr operand) {
        return apply(op, operand.type(), List.of(operand));
    }

    public static Expr binary(Op op, Expr left, Expr right) {
        return apply(op, op.is(Op.Trait.COMPARISON) ? Type.BOOLEAN : left.type(), List.of(left, right));
    }

    public static Expr not(Expr condition) {
        return unary(Op.NOT, condition);
    }

    public static Expr and(Expr left, Expr right) {
        return select(left, right, FALSE);
    }

    public static Expr or(Expr left, Expr right) {
        return select(left, TRUE, right);
    }

    public static Expr convert(Type type, Expr operand) {
        return apply(Op.CONVERT, type, List.of(operand));
    }

    /** The {@code int} that a {@code long} was converted from, if it was; otherwise the value itself. */
    public static Expr unwidened(Expr value) {
        return value instanceof Expr.Apply apply
                        && apply.op() == Op.CONVERT
                        && apply.type() == Type.LONG
                        && apply.first().type() == Type.INT
                ? apply.first()
                : value;
    }

    /** The low 32 bits of an integer, with as much of its arithmetic as possible done in {@code int}s. */
    public static Expr truncated(Expr value) {
        if (value.type() == Type.INT) {
            return value;
        }
        return switch (value) {
            case Expr.Select(Expr condition, Expr one, Expr other) ->
                select(condition, truncated(one), truncated(other));
            case Expr.Apply apply ->
                switch (apply.op().wrapping()) {
                    case ADD, SUBTRACT, MULTIPLY, AND, OR, XOR ->
                        binary(apply.op().wrapping(), truncated(apply.first()), truncated(apply.second()));
                    default -> value.toInt();
                };
            default -> value.toInt();
        };
    }

    /** The same value, without any promise that it does not wrap: it may be worked out where nothing asked for it. */
    public static Expr speculated(Expr whole) {
        return whole.rewrite(expr ->
                expr instanceof Expr.Apply(Op op, Type type, List<Expr> operands) && op.is(Op.Trait.NO_WRAP)
                        ? apply(op.wrapping(), type, operands)
                        : expr);
    }

    /** Java's cast, to the narrow types too. */
    public static Expr cast(Primitive type, Expr operand) {
        Expr converted = convert(Type.of(type), operand);
        return switch (type) {
            case BYTE -> unary(Op.TO_BYTE, converted);
            case SHORT -> unary(Op.TO_SHORT, converted);
            case CHAR -> unary(Op.TO_CHAR, converted);
            default -> converted;
        };
    }

    /** Between an integer and the floating-point type of its size. */
    public static Expr bitcast(Expr operand) {
        Type type = switch (operand.type().primitive()) {
            case INT -> Type.FLOAT;
            case FLOAT -> Type.INT;
            case LONG -> Type.DOUBLE;
            case DOUBLE -> Type.LONG;
            default -> throw new IllegalArgumentException("a boolean has no bits");
        };
        return apply(Op.BITCAST, type, List.of(operand));
    }

    /** A value of any type as a {@code long}, from which the host can get it back. */
    public static Expr rawBits(Expr value) {
        return value.type() == Type.BOOLEAN
                ? select(value, ofLong(1), ofLong(0))
                : convert(Type.LONG, value.type().isFloating() ? bitcast(value) : value);
    }

    public static Expr select(Expr condition, Expr ifTrue, Expr ifFalse) {
        if (condition instanceof Expr.Constant constant) {
            return constant.bits() != 0 ? ifTrue : ifFalse;
        }
        if (ifTrue.equals(ifFalse)) {
            return ifTrue;
        }
        return ifTrue.equals(TRUE) && ifFalse.equals(FALSE) ? condition : new Expr.Select(condition, ifTrue, ifFalse);
    }

    public static Expr load(Address at) {
        Memory table = at.memory();
        return table.space() == Memory.Space.CONSTANT
                        && !table.holdsRecords()
                        && at.index() instanceof Expr.Constant(Type _, long index)
                        && index >= 0
                        && index < table.contents().size()
                ? table.contents().get((int) index)
                : new Expr.Load(at);
    }

    public static Expr apply(Op op, Type type, List<Expr> operands) {
        Expr.Apply apply = new Expr.Apply(op, type, operands);
        boolean isConstant = !op.is(Op.Trait.APPROXIMATE);
        for (int i = 0; isConstant && i < operands.size(); i++) {
            isConstant = operands.get(i) instanceof Expr.Constant;
        }
        return isConstant ? Folding.evaluate(apply) : Identities.simplify(apply);
    }

    public static Stream<Variable> reads(Expr whole) {
        List<Variable> all = new ArrayList<>();
        whole.visit(expr -> {
            if (expr instanceof Expr.Read(Variable variable)) {
                all.add(variable);
            }
        });
        return all.stream();
    }

    public static boolean readsAny(Expr whole, Set<Variable> variables) {
        return whole.has(expr -> expr instanceof Expr.Read(Variable variable) && variables.contains(variable));
    }

    public static Stream<Address> addresses(Expr whole) {
        List<Address> all = new ArrayList<>();
        whole.visit(expr -> {
            if (expr instanceof Expr.Load(Address at)) {
                all.add(at);
            }
        });
        return all.stream();
    }

    public static boolean hasLoad(Expr expr) {
        return expr.has(Expr.Load.class::isInstance);
    }

    public static Stream<Memory> loads(Expr expr) {
        return addresses(expr).map(Address::memory);
    }
}
