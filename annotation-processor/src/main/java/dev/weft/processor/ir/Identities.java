package dev.weft.processor.ir;

import java.util.Optional;

/** Rewrites that change no bit of any result. They keep generated code readable, and keep {@code double} out of it. */
final class Identities {
    private Identities() {}

    static Expr simplify(Expr.Apply apply) {
        Expr first = apply.first();
        return switch (apply.op()) {
            case CONVERT -> conversion(apply);
            case NOT -> first instanceof Expr.Apply inner ? negation(apply, inner) : apply;
            case FLOOR, CEIL, RINT ->
                widenedFloat(first)
                        .map(narrow -> Exprs.convert(Type.DOUBLE, Exprs.unary(apply.op(), narrow)))
                        .orElse(apply);
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> comparison(apply);
            default -> apply.type().isInteger() && apply.op().isInfix() ? arithmetic(apply) : apply;
        };
    }

    private static Expr conversion(Expr.Apply apply) {
        Type type = apply.type();
        if (apply.first().type().equals(type)) {
            return apply.first();
        }
        if (!(apply.first() instanceof Expr.Apply inner)) {
            return apply;
        }
        if (inner.op() == Op.CONVERT && isLossless(inner.first().type(), inner.type())) {
            return Exprs.convert(type, inner.first());
        }
        if (inner.op() == Op.SQRT && type == Type.FLOAT) {
            return widenedFloat(inner.first())
                    .map(narrow -> Exprs.unary(Op.SQRT, narrow))
                    .orElse(apply);
        }
        return apply;
    }

    /** Ints compare alike whether or not they are widened. */
    private static Expr comparison(Expr.Apply apply) {
        Expr left = Exprs.unwidened(apply.first());
        Expr right = Exprs.unwidened(apply.second());
        return apply.first().type() == Type.LONG && left.type() == Type.INT && right.type() == Type.INT
                ? left.is(apply.op(), right)
                : apply;
    }

    private static boolean isLossless(Type from, Type to) {
        return from == Type.INT ? to == Type.LONG || to == Type.DOUBLE : from == Type.FLOAT && to == Type.DOUBLE;
    }

    private static Optional<Expr> widenedFloat(Expr expr) {
        return expr instanceof Expr.Apply apply
                        && apply.op() == Op.CONVERT
                        && apply.type() == Type.DOUBLE
                        && apply.first().type() == Type.FLOAT
                ? Optional.of(apply.first())
                : Optional.empty();
    }

    private static Expr negation(Expr.Apply apply, Expr.Apply inner) {
        // With NaN about, !(a < b) is not a >= b.
        boolean ordered = inner.first().type().isInteger();
        return switch (inner.op()) {
            case NOT -> inner.first();
            case EQUAL -> inner.first().is(Op.NOT_EQUAL, inner.second());
            case NOT_EQUAL -> inner.first().is(Op.EQUAL, inner.second());
            case LESS -> ordered ? inner.first().is(Op.GREATER_OR_EQUAL, inner.second()) : apply;
            case LESS_OR_EQUAL -> ordered ? inner.first().is(Op.GREATER, inner.second()) : apply;
            case GREATER -> ordered ? inner.first().is(Op.LESS_OR_EQUAL, inner.second()) : apply;
            case GREATER_OR_EQUAL -> ordered ? inner.first().is(Op.LESS, inner.second()) : apply;
            default -> apply;
        };
    }

    private static Expr arithmetic(Expr.Apply apply) {
        Expr left = apply.first();
        Expr right = apply.second();
        Expr zero = Exprs.zero(apply.type());
        return switch (apply.op()) {
            case ADD, ADD_EXACT, OR, XOR -> is(left, 0) ? right : is(right, 0) ? left : apply;
            case SUBTRACT, SUBTRACT_EXACT, SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> is(right, 0) ? left : apply;
            case MULTIPLY, MULTIPLY_EXACT ->
                is(left, 0) || is(right, 0) ? zero : is(left, 1) ? right : is(right, 1) ? left : apply;
            // Division by zero has been checked for, or its result is unspecified.
            case DIVIDE -> is(right, 0) ? zero : is(right, 1) ? left : apply;
            case REMAINDER -> is(right, 0) || is(right, 1) ? zero : apply;
            default -> apply;
        };
    }

    private static boolean is(Expr expr, long value) {
        return expr instanceof Expr.Constant constant && constant.bits() == value;
    }
}
