package dev.weft.processor.lower;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Proves that elements of private arrays are set before they are read, and drops the flags that say so. Such arrays are
 * short and filled by loops with constant bounds, so the proof runs the kernel on whatever is constant.
 */
final class ProveFlags {
    /** Statements run, after which loops are only summarised. */
    private static final int BUDGET = 200_000;

    private final Set<Memory> flags;
    private final long longest;
    private final Set<Variable> doubtful = new HashSet<>();
    private final Map<Label, Known> exits = new HashMap<>();
    private int steps;

    /** What holds on every way to one point. Null stands for a point that no way leads to. */
    private record Known(Map<Variable, Expr> values, Map<Memory, BitSet> raised) {
        Known copy() {
            Known copy = new Known(new HashMap<>(values), new HashMap<>());
            raised.forEach((memory, bits) -> copy.raised.put(memory, (BitSet) bits.clone()));
            return copy;
        }

        BitSet of(Memory memory) {
            return raised.computeIfAbsent(memory, _ -> new BitSet());
        }

        /** Keeps what the other knows too, and says whether that lost a flag. */
        boolean meet(Known other) {
            values.entrySet().retainAll(other.values.entrySet());
            int before = count();
            raised.forEach((memory, bits) -> bits.and(other.of(memory)));
            return count() < before;
        }

        private int count() {
            return raised.values().stream().mapToInt(BitSet::cardinality).sum();
        }
    }

    private ProveFlags(Set<Memory> flags) {
        this.flags = flags;
        longest = flags.stream().mapToLong(Memory::fixedLength).max().orElse(0);
    }

    /** Each load of a flag must be in the definition of a variable. Every flag of {@code allSet} counts as raised. */
    static List<Stmt> apply(List<Stmt> body, Set<Memory> arrays, Memory allSet) {
        Set<Memory> flags = new HashSet<>(arrays);
        flags.add(allSet);
        if (Collections.disjoint(MemoryUse.all(body), flags)) {
            return body;
        }
        List<Stmt> real = Stmts.rewriteExpressions(
                body,
                expr -> expr instanceof Expr.Load(Address at) && at.memory().equals(allSet) ? Exprs.TRUE : expr);
        ProveFlags proof = new ProveFlags(arrays);
        proof.run(real, new Known(new HashMap<>(), new HashMap<>()));
        List<Stmt> proven = Stmts.map(
                real,
                stmt -> stmt instanceof Stmt.Assign assign
                                && proof.readsFlag(assign)
                                && !proof.doubtful.contains(assign.target())
                        ? new Stmt.Assign(assign.origin(), assign.target(), Exprs.TRUE)
                        : stmt);
        flags.removeAll(MemoryUse.read(proven));
        return Stmts.without(
                proven,
                stmt -> stmt instanceof Stmt.Store store
                        && flags.contains(store.address().memory()));
    }

    private @Nullable Known run(List<Stmt> body, @Nullable Known entry) {
        Known known = entry;
        for (int i = 0; i < body.size() && known != null; i++) {
            steps++;
            known = run(body.get(i), known);
        }
        return known;
    }

    private @Nullable Known run(Stmt stmt, Known known) {
        switch (stmt) {
            case Stmt.Assign assign -> assign(assign, known);
            case Stmt.Store store when flags.contains(store.address().memory()) -> store(store, known);
            case Stmt.If branch
            when Stmts.check(branch).isEmpty() -> {
                return evaluate(branch.condition(), known) instanceof Expr.Constant taken
                        ? run(taken.bits() != 0 ? branch.then() : branch.otherwise(), known)
                        : meet(run(branch.then(), known.copy()), run(branch.otherwise(), known));
            }
            case Stmt.Block block -> {
                return meet(run(block.body(), known), exits.remove(block.label()));
            }
            case Stmt.Loop loop -> {
                return meet(loop(loop, known), exits.remove(loop.label()));
            }
            case Stmt.Tile tile -> run(tile.lambda(), known.copy());
            case Stmt.Exit exit -> {
                exits.merge(exit.label(), known, ProveFlags::meet);
                return null;
            }
            default -> Stmts.targets(stmt).forEach(known.values::remove);
        }
        return known;
    }

    private void assign(Stmt.Assign assign, Known known) {
        Expr value = evaluate(assign.value(), known);
        if (readsFlag(assign) && !value.equals(Exprs.TRUE)) {
            doubtful.add(assign.target());
        }
        known.values.compute(assign.target(), (_, _) -> value instanceof Expr.Constant ? value : null);
    }

    private void store(Stmt.Store store, Known known) {
        BitSet raised = known.of(store.address().memory());
        boolean raises = evaluate(store.value(), known).equals(Exprs.TRUE);
        if (evaluate(store.address().index(), known) instanceof Expr.Constant index
                && isInside(store.address().memory(), index)) {
            raised.set((int) index.bits(), raises);
        } else if (!raises) {
            raised.clear();
        }
    }

    private @Nullable Known loop(Stmt.Loop loop, Known entry) {
        Known head = entry;
        boolean followed = steps < BUDGET && !Collections.disjoint(MemoryUse.all(loop.body()), flags);
        for (int trip = 0; followed && trip <= longest && steps < BUDGET; trip++) {
            if (!(evaluate(loop.condition(), head) instanceof Expr.Constant goesOn)) {
                break;
            } else if (goesOn.bits() == 0) {
                return head;
            }
            head = run(loop.body(), head);
            if (head == null) {
                return null;
            }
        }
        head.values.keySet().removeAll(Stmts.reassigned(loop.body()));
        Known end;
        do {
            end = run(loop.body(), head.copy());
        } while (end != null && head.meet(end));
        return loop.condition().equals(Exprs.TRUE) ? null : head;
    }

    private Expr evaluate(Expr whole, Known known) {
        return whole.rewrite(expr -> switch (expr) {
            case Expr.Read(Variable variable) -> known.values.getOrDefault(variable, expr);
            case Expr.Load(Address at) when flags.contains(at.memory()) && isRaised(at, known) -> Exprs.TRUE;
            default -> expr;
        });
    }

    private static boolean isRaised(Address flag, Known known) {
        BitSet raised = known.of(flag.memory());
        return (flag.index() instanceof Expr.Constant index && isInside(flag.memory(), index))
                ? raised.get((int) index.bits())
                : raised.cardinality() == flag.memory().fixedLength();
    }

    private static boolean isInside(Memory memory, Expr.Constant index) {
        return index.bits() >= 0 && index.bits() < memory.fixedLength();
    }

    private boolean readsFlag(Stmt.Assign assign) {
        return Exprs.loads(assign.value()).anyMatch(flags::contains);
    }

    private static @Nullable Known meet(@Nullable Known one, @Nullable Known other) {
        if (one != null && other != null) {
            one.meet(other);
        }
        return one == null ? other : one;
    }
}
