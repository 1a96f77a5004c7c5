package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Operator;
import dev.weft.processor.model.Primitive;

/** Java's binary operators and casts, with the check for division by zero. */
final class Operators {
    private final Lowering context;

    Operators(Lowering context) {
        this.context = context;
    }

    Expr apply(Operator operator, Value left, Value right) {
        Op op = Op.valueOf(operator.name());
        if (left instanceof Value.Ordinal a
                && right instanceof Value.Ordinal b
                && a.type().equals(b.type())) {
            return Exprs.binary(op, a.ordinal(), b.ordinal());
        }
        Expr second = context.scalar(right);
        if ((op == Op.DIVIDE || op == Op.REMAINDER) && second.type().isInteger() && context.code.isChecked()) {
            second = context.code.shareable("divisor", second);
            context.code.check(
                    Exprs.binary(Op.NOT_EQUAL, second, Exprs.zero(second.type())), FaultSite.Kind.DIVISION_BY_ZERO, "");
        }
        return Exprs.binary(op, context.scalar(left), second);
    }

    Expr cast(Primitive type, Value value) {
        Expr operand = context.scalar(value);
        if ((type == Primitive.BOOLEAN) != (operand.type() == Type.BOOLEAN)) {
            throw context.unusable(value);
        }
        return Exprs.cast(type, operand);
    }
}
