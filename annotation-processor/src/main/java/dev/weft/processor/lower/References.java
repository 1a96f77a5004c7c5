package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Compares references, and checks them for null. */
final class References {
    private final Lowering context;
    private final Set<Choices.Candidates> tested = new LinkedHashSet<>();
    private boolean meetsNull;

    References(Lowering context) {
        this.context = context;
    }

    Value literalNull() {
        meetsNull = true;
        return Value.Null.LITERAL;
    }

    /** Says that the kernel can tell whether this value is null. */
    void noteTest(Value value) {
        meetsNull = true;
        value.cases().forEach(each -> {
            if (each instanceof ArrayValue array) {
                tested.add(array.candidates());
            }
        });
    }

    /** Whether the kernel names null, or tests for it. */
    boolean meetsNull() {
        return meetsNull;
    }

    /** Those of the arrays that it tests for null. */
    Stream<Memory> testedMemories() {
        return tested.stream().flatMap(candidates -> context.choices.memories(candidates).stream());
    }

    /** The object, after a fault if there is none. */
    Value require(Value value) {
        return value instanceof Value.Union || value.isNull()
                ? context.code.excluding(value, References::complaint)
                : value;
    }

    private static Optional<String> complaint(Value value) {
        return value instanceof Value.Null(String array)
                ? Optional.of(
                        array == null
                                ? "null is used as an object"
                                : "an element of " + array + " is used, but is null or was never set")
                : Optional.empty();
    }

    Expr same(Value left, Value right) {
        if (left.cases().contains(Value.Null.LITERAL)) {
            noteTest(right);
        }
        if (right.cases().contains(Value.Null.LITERAL)) {
            noteTest(left);
        }
        if (left.isNull() || right.isNull()) {
            return (left.isNull() ? right : left).holds(Value::isNull);
        }
        Branches branches = context.branches;
        return context.scalar(branches.dispatch(
                left, a -> branches.dispatch(right, b -> new Value.Scalar(identical(a, b)))));
    }

    private Expr identical(Value one, Value other) {
        return switch (one) {
            case Value.Null _ -> Exprs.ofBoolean(other.isNull());
            case Value.Instance _, Value.Token _ -> Exprs.ofBoolean(one.equals(other));
            case Value.Ordinal a ->
                other instanceof Value.Ordinal b && a.type().equals(b.type())
                        ? a.ordinal().is(Op.EQUAL, b.ordinal())
                        : Exprs.FALSE;
            case ArrayValue a -> other instanceof ArrayValue b ? identical(a, b) : Exprs.FALSE;
            case Value.Struct a
            when !(other instanceof Value.Struct b && a.type().equals(b.type())) -> Exprs.FALSE;
            default -> {
                if (Value.Box.unwrap(one)
                        .getClass()
                        .equals(Value.Box.unwrap(other).getClass())) {
                    throw one instanceof Value.Text
                            ? context.unusable(one)
                            : context.refuse(
                                    "records, boxes and lambdas have no identity in a kernel; compare records and"
                                            + " boxes with equals");
                }
                yield Exprs.FALSE;
            }
        };
    }

    private Expr identical(ArrayValue one, ArrayValue other) {
        if (one.kind() != other.kind() || one.axes().size() != other.axes().size()) {
            return Exprs.FALSE;
        } else if (one.kind() != ArrayValue.Kind.JAVA) {
            throw context.refuse(
                    "Weft's arrays and views have no identity in a kernel; compare them on the host, and pass the answer");
        }
        return Exprs.and(
                one.selector().is(Op.EQUAL, other.selector()), one.offset().is(Op.EQUAL, other.offset()));
    }
}
