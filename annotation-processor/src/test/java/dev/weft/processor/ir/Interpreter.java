package dev.weft.processor.ir;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Runs integer IR for one item, and lists what it stores and whether it faults. A promise not to
 * wrap that is broken, or a store out of bounds, fails the test. What a global array holds depends on the index alone.
 */
public final class Interpreter {
    private final Map<Variable, Long> values;
    private final ToLongFunction<Expr.Query> position;
    private final List<String> trace = new ArrayList<>();

    /** A guard may wrap, in a launch that it then refuses. */
    private boolean isKernel;

    private Consumer<Stmt> observer = _ -> {};

    public Interpreter(Map<Variable, Long> arguments, ToLongFunction<Expr.Query> position) {
        values = new HashMap<>(arguments);
        this.position = position;
    }

    public List<String> trace(List<Stmt> body) {
        return trace(body, _ -> {});
    }

    /** The observer sees each statement just before it runs. */
    public List<String> trace(List<Stmt> body, Consumer<Stmt> observer) {
        this.observer = observer;
        isKernel = true;
        run(body);
        return trace;
    }

    public boolean admits(Contract.Guard guard) {
        run(List.copyOf(guard.terms()));
        return guard.conditions().stream().allMatch(test -> evaluate(test) != 0);
    }

    /** False once the item has stopped. One that goes on for long is cut short. */
    private boolean run(List<Stmt> body) {
        return body.stream().allMatch(stmt -> trace.size() < 200 && run(stmt));
    }

    private boolean run(Stmt stmt) {
        observer.accept(stmt);
        switch (stmt) {
            case Stmt.Assign assign -> values.put(assign.target(), evaluate(assign.value()));
            case Stmt.Store store -> {
                long index = evaluate(store.address().index());
                assertTrue(
                        index >= 0 && index < evaluate(store.address().memory().length()), "a store at " + index);
                trace.add("store " + index);
            }
            case Stmt.Fault _ -> {
                trace.add("fault");
                return false;
            }
            case Stmt.If branch -> {
                return run(evaluate(branch.condition()) != 0 ? branch.then() : branch.otherwise());
            }
            case Stmt.Loop loop -> {
                while (evaluate(loop.condition()) != 0) {
                    trace.add("turn");
                    if (!run(loop.body())) {
                        return false;
                    }
                }
            }
            default -> throw new IllegalArgumentException(stmt.toString());
        }
        return true;
    }

    public long evaluate(Expr expr) {
        return switch (expr) {
            case Expr.Constant constant -> constant.bits();
            case Expr.Read(Variable variable) -> values.get(variable);
            case Expr.Query query -> position.applyAsLong(query);
            case Expr.Select select -> evaluate(evaluate(select.condition()) != 0 ? select.ifTrue() : select.ifFalse());
            case Expr.Load(Address at) -> {
                long index = evaluate(at.index());
                yield at.memory().isGlobal()
                        ? index % 7 - 2
                        : at.memory().contents().get(Math.toIntExact(index)).bits();
            }
            case Expr.Apply apply -> {
                long a = evaluate(apply.first());
                long b = apply.operands().size() > 1 ? evaluate(apply.second()) : 0;
                long result = apply.op() == Op.CONVERT
                        ? a
                        : Folding.integer(apply.op(), apply.first().type(), a, b);
                if (isKernel && apply.op().is(Op.Trait.NO_WRAP)) {
                    BigInteger exact = switch (apply.op().wrapping()) {
                        case ADD -> BigInteger.valueOf(a).add(BigInteger.valueOf(b));
                        case SUBTRACT -> BigInteger.valueOf(a).subtract(BigInteger.valueOf(b));
                        default -> BigInteger.valueOf(a).multiply(BigInteger.valueOf(b));
                    };
                    assertTrue(exact.bitLength() < apply.type().bits(), apply.op() + " wraps to " + exact);
                }
                yield apply.type() == Type.INT ? (int) result : result;
            }
            default -> throw new IllegalArgumentException(expr.toString());
        };
    }
}
