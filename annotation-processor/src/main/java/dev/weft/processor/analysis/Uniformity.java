package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which items agree on each condition and each assigned value. It follows the flow, so a variable may vary at one
 * statement and be uniform at the next, as in {@code task = it.broadcast(task, 0)}.
 */
public final class Uniformity {
    private final Set<Memory> written;
    private final boolean followsControl;
    private final IdentityHashMap<Stmt, Scope> verdicts = new IdentityHashMap<>();
    private final Map<Variable, Scope> values = new HashMap<>();
    private final Map<Label, State> arrivals = new HashMap<>();
    private final Map<Label, State> loopHeads = new HashMap<>();

    /**
     * What is known at one point. Whatever is missing is uniform over the group.
     *
     * @param departures for each open label, the items that agree on whether to have left it already
     */
    private record State(Map<Variable, Scope> variables, Map<Label, Scope> departures) {
        State() {
            this(new HashMap<>(), new HashMap<>());
        }

        State copy() {
            return new State(new HashMap<>(variables), new HashMap<>(departures));
        }

        State meet(State other) {
            other.variables.forEach((variable, scope) -> variables.merge(variable, scope, Scope::narrower));
            other.departures.forEach((label, scope) -> departures.merge(label, scope, Scope::narrower));
            return this;
        }
    }

    private Uniformity(List<Stmt> body, Set<Memory> written, boolean followsControl) {
        this.written = written;
        this.followsControl = followsControl;
        list(body, new State(), Scope.GROUP);
    }

    public static Uniformity of(List<Stmt> body) {
        return new Uniformity(body, MemoryUse.written(body), true);
    }

    /** As if the kernel wrote no other arrays. */
    public static Uniformity ifOnlyWritten(Set<Memory> written, List<Stmt> body) {
        return new Uniformity(body, written, true);
    }

    /** As if all items took every branch together. What still varies is a cause of divergence, not an effect of it. */
    public static Uniformity ofValuesAlone(List<Stmt> body) {
        return new Uniformity(body, MemoryUse.written(body), false);
    }

    /** Of a branch's condition, an agreed or assigned value, or the number of times that a loop runs. */
    public Scope of(Stmt stmt) {
        return verdicts.getOrDefault(stmt, Scope.GROUP);
    }

    private void list(List<Stmt> body, State state, Scope branches) {
        for (Stmt stmt : body) {
            Scope control = state.departures.values().stream().reduce(branches, Scope::narrower);
            step(stmt, state, branches, followsControl ? control : Scope.GROUP);
        }
    }

    private void step(Stmt stmt, State state, Scope branches, Scope control) {
        switch (stmt) {
            case Stmt.If branch -> {
                Scope condition = of(branch.condition(), state);
                verdicts.put(stmt, condition);
                State otherwise = state.copy();
                list(branch.then(), state, branches.narrower(condition));
                list(branch.otherwise(), otherwise, branches.narrower(condition));
                state.meet(otherwise);
            }
            case Stmt.Loop loop -> loop(loop, state, branches);
            case Stmt.Block block -> {
                list(block.body(), state, branches);
                arrive(block.label(), state);
            }
            case Stmt.Exit exit -> {
                if (control != Scope.GROUP) {
                    state.departures.merge(exit.label(), control, Scope::narrower);
                }
                arrivals.computeIfAbsent(exit.label(), _ -> new State()).meet(new State(state.variables, Map.of()));
                // Nothing flows on from here but the fact that some items may have left.
                state.variables.clear();
            }
            case Stmt.Agree agree -> verdicts.put(stmt, of(agree.value(), state));
            default -> assign(stmt, state, result(stmt, state).narrower(control));
        }
    }

    private void loop(Stmt.Loop loop, State state, Scope branches) {
        // Starting from what the last visit found keeps nested loops from multiplying the work.
        State head = loopHeads.computeIfAbsent(loop.label(), _ -> new State()).meet(state);
        State before;
        do {
            before = head.copy();
            State end = head.copy();
            list(loop.body(), end, branches.narrower(of(loop.condition(), head)));
            head.meet(end);
        } while (!head.equals(before));
        Scope trips = of(loop.condition(), head);
        verdicts.put(
                loop,
                followsControl
                        ? head.departures.values().stream().reduce(trips.narrower(branches), Scope::narrower)
                        : trips);
        arrive(loop.label(), state.meet(head));
    }

    private void arrive(Label label, State state) {
        state.meet(arrivals.getOrDefault(label, new State())).departures.remove(label);
    }

    private void assign(Stmt stmt, State state, Scope scope) {
        verdicts.put(stmt, scope);
        for (Variable target : Stmts.targets(stmt)) {
            if (!target.isMutable()) {
                values.put(target, scope);
            } else if (scope == Scope.GROUP) {
                state.variables.remove(target);
            } else {
                state.variables.put(target, scope);
            }
        }
    }

    private Scope result(Stmt stmt, State state) {
        return switch (stmt) {
            case Stmt.Assign assign -> of(assign.value(), state);
            case Stmt.LoadVector load -> of(new Expr.Load(load.address()), state);
            case Stmt.Shuffle shuffle when shuffle.uniform() -> Scope.SUB_GROUP;
            case Stmt.Ballot _ -> Scope.SUB_GROUP;
            default -> Scope.ITEM;
        };
    }

    private Scope of(Expr expr, State state) {
        Scope scope = switch (expr) {
            case Expr.Read(Variable variable) ->
                (variable.isMutable() ? state.variables : values).getOrDefault(variable, Scope.GROUP);
            case Expr.Query query -> query.builtin().uniformOver();
            case Expr.Load load when !readsAlike(load.address().memory()) -> Scope.ITEM;
            default -> Scope.GROUP;
        };
        for (Expr operand : expr.operands()) {
            scope = scope == Scope.ITEM ? scope : scope.narrower(of(operand, state));
        }
        return scope;
    }

    private boolean readsAlike(Memory memory) {
        return switch (memory.space()) {
            case GLOBAL -> !written.contains(memory);
            case CONSTANT, AGREED -> true;
            case LOCAL, PRIVATE -> false;
        };
    }
}
