package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Variable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A place for a value that depends on the run: mutable variables, shaped like the first value that it is given. */
final class Slot {
    private final Lowering context;
    private final String name;
    private final int loopDepth;
    private @Nullable Value held;

    Slot(Lowering context, String name) {
        this.context = context;
        this.name = name;
        this.loopDepth = context.code.loopDepth();
    }

    Value read() {
        return held == null ? Value.Token.NOTHING : held;
    }

    void assign(Value given) {
        if (held == null) {
            held = withOwnCandidates(given.map(
                    name,
                    (leafName, leaf) -> Variable.mutable(leafName, leaf.type()).read()));
        }
        Value value = admit(held, given);
        List<Expr> targets = held.leaves();
        // The new leaves may read the old ones, as in p = new Point(p.y(), p.x()).
        List<Expr> leaves = (targets.size() > 1 ? context.code.stabilise(value) : value).leaves();
        for (int i = 0; i < targets.size(); i++) {
            context.code.emit(
                    new Stmt.Assign(context.code.origin(), ((Expr.Read) targets.get(i)).variable(), leaves.get(i)));
        }
    }

    private Value withOwnCandidates(Value value) {
        return switch (value) {
            case ArrayValue array -> array.among(new Choices.Candidates(loopDepth));
            case Value.Struct struct ->
                new Value.Struct(
                        struct.type(),
                        struct.names(),
                        struct.fields().stream().map(this::withOwnCandidates).toList());
            default -> value;
        };
    }

    /** Gives the value with the same leaves as the place. One that has held an object has no room for a null. */
    private Value admit(Value place, Value given) {
        if (place instanceof Value.MaybeNull to) {
            return new Value.MaybeNull(
                    to.array(), Value.MaybeNull.presenceOf(given), admit(to.object(), Value.MaybeNull.objectOf(given)));
        }
        Value value = context.unset.require(given);
        if (place instanceof Value.Struct to
                && value instanceof Value.Struct from
                && to.type().equals(from.type())) {
            return new Value.Struct(
                    to.type(),
                    to.names(),
                    IntStream.range(0, to.fields().size())
                            .mapToObj(
                                    i -> admit(to.fields().get(i), from.fields().get(i)))
                            .toList());
        } else if (place instanceof Value.Box to && value instanceof Value.Box from && to.type() != from.type()) {
            throw context.refuse("types are resolved at compile time, so the class of a box cannot depend on the run;"
                    + " convert both values to one primitive type before they are boxed");
        } else if (place instanceof ArrayValue to
                && value instanceof ArrayValue from
                && to.shape().equals(from.shape())
                && to.axes().size() == from.axes().size()) {
            context.choices.flow(from.candidates(), to.candidates(), context.code.origin());
        } else if (!isSameScalar(Value.Box.unwrap(place), Value.Box.unwrap(value)) && !place.equals(value)) {
            throw context.refuse(
                    place instanceof Value.Closure || value instanceof Value.Closure
                            ? "lambdas are resolved at compile time, so which one this is cannot depend on the run;"
                                    + " move the condition inside one lambda"
                            : "types are resolved at compile time, so the type of this value cannot depend on the"
                                    + " run; use one record, with an enum to tell the cases apart");
        }
        if (value instanceof Value.Closure && context.code.loopDepth() > loopDepth) {
            throw context.refuse("a lambda cannot be carried out of a loop; call it inside the loop");
        }
        return value;
    }

    private static boolean isSameScalar(Value place, Value value) {
        return switch (place) {
            case Value.Scalar(Expr to) ->
                value instanceof Value.Scalar(Expr from) && to.type().equals(from.type());
            case Value.Ordinal to ->
                value instanceof Value.Ordinal from && to.type().equals(from.type());
            default -> false;
        };
    }
}
