package dev.weft.processor.lower;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Collects the statements of a kernel, and keeps Java's order of evaluation among its pure expressions. */
final class Builder {
    /** Larger expressions are given a name: drivers limit how deep they nest. */
    private static final int LARGEST_EXPRESSION = 48;

    private final boolean checked;
    private final Map<Variable, Expr> definitions = new HashMap<>();
    private List<Stmt> statements = new ArrayList<>();
    private Origin origin;
    private boolean reachable = true;
    private int effects;
    private int depth;
    private int loopDepth;

    /** Statements that have been built but not yet placed, and the value that they lead to. */
    record Fragment<T>(T value, List<Stmt> statements, boolean hasEffects, boolean completes) {}

    Builder(boolean checked, Origin origin) {
        this.checked = checked;
        this.origin = origin;
    }

    boolean isChecked() {
        return checked;
    }

    Origin origin() {
        return origin;
    }

    void moveTo(Origin other) {
        origin = other;
    }

    boolean isReachable() {
        return reachable;
    }

    void setReachable(boolean value) {
        reachable = value;
    }

    int loopDepth() {
        return loopDepth;
    }

    /** How many fragments are being captured, one inside another. */
    int depth() {
        return depth;
    }

    void emit(Stmt stmt) {
        statements.add(stmt);
        if (!(stmt instanceof Stmt.Assign assign) || assign.target().isMutable()) {
            effects++;
        }
    }

    /** Places statements whose effects were counted when they were built. */
    void append(List<Stmt> built) {
        statements.addAll(built);
    }

    <T> Fragment<T> capture(Supplier<T> action) {
        List<Stmt> outer = statements;
        boolean wasReachable = reachable;
        int effectsBefore = effects;
        statements = new ArrayList<>();
        depth++;
        try {
            T value = action.get();
            return new Fragment<>(value, statements, effects != effectsBefore, reachable);
        } finally {
            depth--;
            statements = outer;
            reachable = wasReachable;
        }
    }

    Fragment<Value> capture(Runnable action) {
        return capture(() -> {
            action.run();
            return Value.Token.NOTHING;
        });
    }

    <T> T inLoop(Supplier<T> action) {
        loopDepth++;
        try {
            return action.get();
        } finally {
            loopDepth--;
        }
    }

    /** Evaluates from left to right: what an operand's effects could change of those before it is saved first. */
    List<Value> inOrder(List<Supplier<Value>> operands) {
        List<Value> values = new ArrayList<>();
        for (Supplier<Value> operand : operands) {
            Fragment<Value> next = capture(operand);
            if (next.hasEffects()) {
                values.replaceAll(this::stabilise);
            }
            append(next.statements());
            values.add(next.value());
        }
        return values;
    }

    /** The same value, safe from later assignments and stores. */
    Value stabilise(Value value) {
        return value.map("saved", (name, leaf) -> isStable(leaf) ? leaf : define(name, leaf, Variable.Kind.TEMPORARY));
    }

    /** The same value, stable and cheap to repeat. */
    Value name(String name, Value value, Variable.Kind kind) {
        return value.map(
                name, (leafName, leaf) -> isTrivial(leaf) && isStable(leaf) ? leaf : define(leafName, leaf, kind));
    }

    /** The same value, cheap to repeat until the next effect. */
    Expr shareable(String name, Expr expr) {
        if (isTrivial(expr)) {
            return expr;
        }
        // An index is usually an int that was widened, and reads better as the int.
        return expr instanceof Expr.Apply apply
                        && apply.op() == Op.CONVERT
                        && apply.first().type() == Type.INT
                ? Exprs.convert(expr.type(), shareable(name, apply.first()))
                : define(name, expr, Variable.Kind.TEMPORARY);
    }

    Value bounded(Value value) {
        return value.map(
                "part",
                (name, leaf) -> leaf.size() > LARGEST_EXPRESSION ? define(name, leaf, Variable.Kind.VALUE) : leaf);
    }

    /** The same value. If a double is used only on the way to it, this line is the one that a refusal will name. */
    Value owningItsDoubles(Value value) {
        return value.map(
                "result",
                (name, leaf) -> leaf.type() != Type.DOUBLE && leaf.has(part -> part.type() == Type.DOUBLE)
                        ? define(name, leaf, Variable.Kind.VALUE)
                        : leaf);
    }

    Expr define(String name, Expr value, Variable.Kind kind) {
        Variable variable = new Variable(name, value.type(), kind);
        definitions.put(variable, value);
        emit(new Stmt.Assign(origin, variable, value));
        return variable.read();
    }

    Optional<Expr> definition(Variable variable) {
        return Optional.ofNullable(definitions.get(variable));
    }

    /** In a checked kernel, faults unless the condition holds. A check changes no value, so it is not an effect. */
    void check(Expr condition, FaultSite.Kind kind, String subject, Expr value, Expr limit) {
        if (checked && !condition.equals(Exprs.TRUE)) {
            Position at = origin.position();
            FaultSite site = new FaultSite(kind, subject, at.file(), at.line());
            statements.add(Stmts.when(
                    origin,
                    Exprs.not(condition),
                    new Stmt.Fault(origin, site, Builtin.ITEM_INDEX.query(), value, limit, false)));
        }
    }

    void check(Expr condition, FaultSite.Kind kind, String subject) {
        check(condition, kind, subject, Exprs.ofLong(0), Exprs.ofLong(0));
    }

    /** Both are {@code long}s. */
    void checkIndex(String subject, Expr index, Expr length) {
        check(Exprs.binary(Op.IN_BOUNDS, index, length), FaultSite.Kind.INDEX, subject, index, length);
    }

    private static boolean isStable(Expr expr) {
        return !Exprs.hasLoad(expr) && Exprs.reads(expr).noneMatch(variable -> variable.isMutable());
    }

    private static boolean isTrivial(Expr expr) {
        return switch (expr) {
            case Expr.Constant _, Expr.Read _, Expr.Query _ -> true;
            case Expr.Apply apply -> apply.op() == Op.CONVERT && apply.type().isInteger() && isTrivial(apply.first());
            default -> false;
        };
    }
}
