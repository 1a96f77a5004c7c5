package dev.weft.processor.version;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Folding;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Runs integer IR for one item, and lists what it stores and whether it faults. A promise not to
 * wrap that is broken, or a store out of bounds, fails the test.
 */
final class Interpreter {
    private final Map<Variable, Long> values;
    private final ToLongFunction<Expr.Query> position;
    private final List<String> trace = new ArrayList<>();

    /** A guard may wrap, in a launch that it then refuses. */
    private boolean isKernel;

    Interpreter(Map<Variable, Long> arguments, ToLongFunction<Expr.Query> position) {
        values = new HashMap<>(arguments);
        this.position = position;
    }

    List<String> trace(List<Stmt> body) {
        isKernel = true;
        run(body);
        return trace;
    }

    boolean admits(Contract.Guard guard) {
        run(List.copyOf(guard.terms()));
        return guard.conditions().stream().allMatch(test -> evaluate(test) != 0);
    }

    /** False once the item has stopped. One that goes on for long is cut short. */
    private boolean run(List<Stmt> body) {
        return body.stream().allMatch(stmt -> trace.size() < 200 && run(stmt));
    }

    private boolean run(Stmt stmt) {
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

    private long evaluate(Expr expr) {
        return switch (expr) {
            case Expr.Constant constant -> constant.bits();
            case Expr.Read(Variable variable) -> values.get(variable);
            case Expr.Query query -> position.applyAsLong(query);
            case Expr.Select select -> evaluate(evaluate(select.condition()) != 0 ? select.ifTrue() : select.ifFalse());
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
