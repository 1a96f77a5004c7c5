package dev.weft.processor.lower;

import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Label;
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
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects the statements of a kernel, and keeps Java's order of evaluation among its pure expressions. */
final class Builder {
    /** Larger expressions are given a name: drivers limit how deep they nest. */
    private static final int LARGEST_EXPRESSION = 48;

    /** Larger private arrays cannot stay in registers, so unrolling a loop over one gains nothing. */
    private static final int LARGEST_UNROLLED = 256;

    private final boolean checked;
    private final Map<Variable, Expr> definitions = new HashMap<>();
    private Place place = new Place(null);
    private Origin origin;
    private boolean reachable = true;
    private int effects;
    private int depth;

    /** Statements that have been built but not yet placed, and the value that they lead to. */
    record Fragment<T>(T value, List<Stmt> statements, boolean hasEffects, boolean completes) {}

    /** A list of statements, inside those that were being built when it was begun. */
    static final class Place {
        private final @Nullable Place outer;
        private final List<Stmt> statements = new ArrayList<>();
        private boolean isFinished;

        private Place(@Nullable Place outer) {
            this.outer = outer;
        }
    }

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

    Place here() {
        return place;
    }

    /** Gives a new variable its first value, ahead of whatever is being built in or after this place. */
    void initialise(Place where, Variable variable, Expr value) {
        Place open = where;
        while (open.isFinished) {
            open = Objects.requireNonNull(open.outer);
        }
        open.statements.add(new Stmt.Assign(origin, variable, value));
    }

    /** How many fragments are being captured, one inside another. */
    int depth() {
        return depth;
    }

    void emit(Stmt stmt) {
        place.statements.add(stmt);
        if (!(stmt instanceof Stmt.Assign assign) || assign.target().isMutable()) {
            effects++;
        }
    }

    /** Places statements whose effects were counted when they were built. */
    void append(List<Stmt> built) {
        place.statements.addAll(built);
    }

    /** At a {@link DeadEnd}, the statements that led to it are placed. */
    <T> Fragment<T> capture(Supplier<T> action) {
        Place outer = place;
        Place inner = new Place(outer);
        boolean wasReachable = reachable;
        int effectsBefore = effects;
        place = inner;
        depth++;
        try {
            T value = action.get();
            return new Fragment<>(value, inner.statements, effects != effectsBefore, reachable);
        } catch (DeadEnd end) {
            outer.statements.addAll(inner.statements);
            throw end;
        } finally {
            depth--;
            inner.isFinished = true;
            place = outer;
            reachable = wasReachable;
        }
    }

    /** For code that may not run. At a {@link DeadEnd}, the fragment does not complete. */
    Fragment<Value> branch(Supplier<Value> action) {
        return capture(() -> {
            try {
                return action.get();
            } catch (DeadEnd _) {
                reachable = false;
                return Value.Token.NOTHING;
            }
        });
    }

    Fragment<Value> capture(Runnable action) {
        return capture(() -> {
            action.run();
            return Value.Token.NOTHING;
        });
    }

    /** A loop that runs the body with each {@code int} from 0 up to the count, which must be stable. */
    void repeat(Expr count, Consumer<Expr> body) {
        Origin start = origin;
        Variable counter = Variable.mutable("element", Type.INT);
        emit(new Stmt.Assign(start, counter, Exprs.ofInt(0)));
        List<Stmt> each = branch(() -> {
                    body.accept(counter.read());
                    return Value.Token.NOTHING;
                })
                .statements();
        Stmt next = new Stmt.Assign(start, counter, Exprs.binary(Op.ADD, counter.read(), Exprs.ofInt(1)));
        boolean isShort = count instanceof Expr.Constant constant && constant.bits() <= LARGEST_UNROLLED;
        emit(new Stmt.Loop(
                start,
                new Label("elements_end"),
                counter.read().is(Op.LESS, count.toInt()),
                Stmts.concat(each, List.of(next)),
                isShort ? Stmt.Hint.UNROLL : Stmt.Hint.NONE,
                count instanceof Expr.Constant));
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
            place.statements.add(Stmts.when(origin, Exprs.not(condition), fault(kind, subject, value, limit)));
        }
    }

    /** Faults, even in a kernel that is not checked. */
    DeadEnd fail(String message) {
        place.statements.add(fault(FaultSite.Kind.ARGUMENT, message, Exprs.ofLong(0), Exprs.ofLong(0)));
        return new DeadEnd();
    }

    private Stmt fault(FaultSite.Kind kind, String subject, Expr value, Expr limit) {
        Position at = origin.position();
        FaultSite site = new FaultSite(kind, subject, at.file(), at.line());
        return new Stmt.Fault(origin, site, Builtin.ITEM_INDEX.query(), value, limit, false);
    }

    /** What the value is once each case that has a complaint has been checked for. */
    Value excluding(Value value, Function<Value, Optional<String>> complaint) {
        for (Value each : value.cases()) {
            complaint
                    .apply(each)
                    .ifPresent(
                            problem -> check(Exprs.not(value.holds(each::equals)), FaultSite.Kind.ARGUMENT, problem));
        }
        Predicate<Value> passes = each -> complaint.apply(each).isEmpty();
        if (value.cases().stream().noneMatch(passes)) {
            throw new DeadEnd();
        }
        return value.narrowedTo(passes);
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
