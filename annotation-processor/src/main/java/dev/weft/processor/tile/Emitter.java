package dev.weft.processor.tile;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the statements that tiles expand to. */
public final class Emitter {
    private List<Stmt> statements = new ArrayList<>();
    private Origin origin;

    public Emitter(Origin origin) {
        this.origin = origin;
    }

    public Origin origin() {
        return origin;
    }

    public void moveTo(Origin other) {
        origin = other;
    }

    public void emit(Stmt stmt) {
        statements.add(stmt);
    }

    public void assign(Variable target, Expr value) {
        emit(new Stmt.Assign(origin, target, value));
    }

    public void store(Address at, Expr value) {
        emit(new Stmt.Store(origin, at, value));
    }

    /** The value as it is now, cheap to repeat. */
    public Expr let(String name, Expr value) {
        return Stmts.hold(statements, origin, name, value);
    }

    public List<Stmt> capture(Runnable body) {
        List<Stmt> outer = statements;
        statements = new ArrayList<>();
        body.run();
        List<Stmt> inner = statements;
        statements = outer;
        return inner;
    }

    public void when(Expr condition, Runnable then) {
        choose(condition, then, () -> {});
    }

    public void choose(Expr condition, Runnable then, Runnable otherwise) {
        if (condition instanceof Expr.Constant) {
            (condition.equals(Exprs.TRUE) ? then : otherwise).run();
        } else {
            emit(new Stmt.If(origin, condition, capture(then), capture(otherwise)));
        }
    }

    /** A copy of the body for each value that the condition can have. */
    public void split(Expr condition, Consumer<Boolean> body) {
        choose(condition, () -> body.accept(true), () -> body.accept(false));
    }

    /** Runs the body with each {@code int} from 0 up to the count. */
    public void loop(int count, Stmt.Hint hint, Consumer<Expr> body) {
        if (count <= 1) {
            IntStream.range(0, count).forEach(only -> body.accept(Exprs.ofInt(only)));
            return;
        }
        Variable counter = Variable.mutable("slot", Type.INT);
        assign(counter, Exprs.ofInt(0));
        List<Stmt> each = capture(() -> {
            body.accept(counter.read());
            assign(counter, counter.read().plus(1));
        });
        emit(new Stmt.Loop(origin, new Label("slots_end"), counter.read().is(Op.LESS, count), each, hint, true));
    }

    public static Expr and(Expr value, long mask) {
        return Exprs.binary(Op.AND, value, Exprs.integer(value.type(), mask));
    }

    /** Of a value that is not negative, by a power of two. */
    public static Expr quotient(Expr value, int divisor) {
        return Exprs.binary(Op.SHIFT_RIGHT, value, Exprs.ofInt(Integer.numberOfTrailingZeros(divisor)));
    }

    /** Whether all are multiples of a power of two. */
    public static Expr areMultiples(int divisor, Expr... values) {
        return and(Stream.of(values).reduce((a, b) -> Exprs.binary(Op.OR, a, b)).orElseThrow(), divisor - 1)
                .is(Op.EQUAL, 0);
    }

    /** A word that holds the low bits of each part, the first lowest. */
    public static Expr pack(List<Expr> parts) {
        int bits = Integer.SIZE / parts.size();
        return IntStream.range(0, parts.size())
                .mapToObj(i -> Exprs.binary(Op.SHIFT_LEFT, and(parts.get(i), (1L << bits) - 1), Exprs.ofInt(i * bits)))
                .reduce((a, b) -> Exprs.binary(Op.OR, a, b))
                .orElseThrow();
    }
}
