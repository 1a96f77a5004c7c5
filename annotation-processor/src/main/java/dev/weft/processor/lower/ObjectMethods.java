package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Primitive;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The {@code equals} and {@code hashCode} of an object whose class declares none. */
final class ObjectMethods {
    private static final ClassRef OBJECTS = ClassRef.ofTopLevel("java.util.Objects");
    private static final MethodRef EQUALS = new MethodRef(OBJECTS, "equals", "java.lang.Object,java.lang.Object");
    private static final MethodRef HASH_CODE = new MethodRef(OBJECTS, "hashCode", "java.lang.Object");

    private final Lowering context;

    ObjectMethods(Lowering context) {
        this.context = context;
    }

    /** Empty for any other method. */
    Optional<Value> call(Value self, MethodRef method, List<Value> arguments) {
        boolean isEquals = method.key().equals("equals(java.lang.Object)");
        if (!isEquals && !method.key().equals("hashCode()")) {
            return Optional.empty();
        }
        Value stable = context.code.name("self", self, Variable.Kind.TEMPORARY);
        if (stable instanceof Value.Struct record) {
            context.classes.useImplicit(record.type(), method.key());
        }
        return Optional.of(
                isEquals
                        ? isEqual(stable, context.code.name("other", arguments.getFirst(), Variable.Kind.TEMPORARY))
                        : hashOf(stable));
    }

    private Value isEqual(Value self, Value reference) {
        return context.branches.dispatch(reference, other -> switch (self) {
            case Value.Struct a ->
                other instanceof Value.Struct b && a.type().equals(b.type())
                        ? areEqual(a.fields(), b.fields())
                        : new Value.Scalar(Exprs.FALSE);
            case Value.Box _, Value.Scalar _ -> new Value.Scalar(areEqualBoxes(self, other));
            default -> new Value.Scalar(context.references.same(self, other));
        });
    }

    private Value areEqual(List<Value> these, List<Value> those) {
        Value all = new Value.Scalar(Exprs.TRUE);
        for (int i = 0; i < these.size(); i++) {
            List<Value> pair = List.of(these.get(i), those.get(i));
            all = context.code.bounded(context.branches.choose(
                    context.scalar(all),
                    () -> context.calls.callStatic(EQUALS, pair),
                    () -> new Value.Scalar(Exprs.FALSE)));
        }
        return all;
    }

    private Expr areEqualBoxes(Value one, Value other) {
        Expr a = context.scalar(one);
        if (!(Value.Box.unwrap(other) instanceof Value.Scalar(Expr b))
                || !a.type().equals(b.type())
                || (one instanceof Value.Box x && other instanceof Value.Box y && x.type() != y.type())) {
            return Exprs.FALSE;
        }
        return a.type().isFloating() ? onBox("compare", List.of(a, b)).is(Op.EQUAL, 0) : a.is(Op.EQUAL, b);
    }

    private Value hashOf(Value self) {
        return switch (Value.Box.unwrap(self)) {
            case Value.Scalar(Expr number) -> new Value.Scalar(onBox("hashCode", List.of(number)));
            case Value.Struct record -> hash(0, record.fields());
            default ->
                throw context.refuse("the hash code of " + Casts.className(self)
                        + " is its identity, which only the host knows; declare a hashCode that uses "
                        + (self instanceof Value.Ordinal ? "ordinal()" : "its contents"));
        };
    }

    /** As records do from 0, and {@code Objects.hash} from 1. The values must be stable. */
    Value hash(int start, List<Value> values) {
        Expr hash = Exprs.ofInt(start);
        for (Value value : values) {
            Expr next = context.scalar(context.calls.callStatic(HASH_CODE, List.of(value)));
            Expr sum = Exprs.binary(Op.ADD, Exprs.binary(Op.MULTIPLY, hash, Exprs.ofInt(31)), next);
            hash = context.scalar(context.code.name("hash", new Value.Scalar(sum), Variable.Kind.TEMPORARY));
        }
        return new Value.Scalar(hash);
    }

    /** Calls a static method of the operands' box. */
    private Expr onBox(String name, List<Expr> operands) {
        Primitive type = operands.getFirst().type().primitive();
        MethodRef method = new MethodRef(
                ClassRef.ofTopLevel(Casts.boxClass(type).getName()),
                name,
                String.join(",", Collections.nCopies(operands.size(), type.keyword())));
        return context.scalar(context.calls.callStatic(
                method, operands.stream().<Value>map(Value.Scalar::new).toList()));
    }
}
