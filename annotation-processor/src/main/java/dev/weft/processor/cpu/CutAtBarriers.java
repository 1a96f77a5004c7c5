package dev.weft.processor.cpu;

import dev.weft.processor.analysis.ControlSlice;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns a group's code inside out for one thread: the {@link ControlSlice} runs once, and each run between its members
 * becomes a loop over the items. A run with sub-group barriers is a loop over sub-groups, cut in the same way.
 */
public final class CutAtBarriers {
    private final Scope scope;
    private final ControlSlice slice;

    /** For each open block, the flag of the items that have left it. No barrier lies between there and its end. */
    private final Map<Label, Variable> departed = new LinkedHashMap<>();

    private CutAtBarriers(List<Stmt> body, Scope scope) {
        this.scope = scope;
        slice = ControlSlice.ofCollectives(body, scope);
    }

    public static List<Stmt> apply(List<Stmt> body) {
        return new CutAtBarriers(body, Scope.GROUP).list(body);
    }

    /** Gives a new body to each section of the output that runs for an item. */
    static List<Stmt> mapItemLoops(List<Stmt> body, Function<Stmt.Section, List<Stmt>> newBody) {
        return Stmts.map(
                body,
                stmt -> stmt instanceof Stmt.Section section && section.repeat() != Stmt.Repeat.EACH_SUB_GROUP
                        ? new Stmt.Section(section.origin(), section.repeat(), newBody.apply(section))
                        : stmt);
    }

    private List<Stmt> list(List<Stmt> body) {
        return slice.split(body, this::member, this::run);
    }

    private List<Stmt> member(Stmt stmt) {
        Origin origin = stmt.origin();
        return switch (stmt) {
            case Stmt.Barrier _ -> List.of();
            case Stmt.If branch -> decide(origin, branch.condition(), list(branch.then()), list(branch.otherwise()));
            case Stmt.Loop loop -> {
                List<Stmt> leave = List.of(new Stmt.Exit(origin, loop.label()));
                List<Stmt> test = decide(origin, Exprs.not(loop.condition()), leave, List.of());
                yield List.of(new Stmt.Loop(
                        origin,
                        loop.label(),
                        Exprs.TRUE,
                        Stmts.concat(test, list(loop.body())),
                        Stmt.Hint.NONE,
                        loop.brief()));
            }
            case Stmt.Block block -> {
                Stmt cut = Stmts.mapBodies(block, this::list);
                Variable flag = departed.remove(block.label());
                yield flag == null
                        ? List.of(cut)
                        : List.of(eachItem(origin, List.of(new Stmt.Assign(origin, flag, Exprs.FALSE))), cut);
            }
            default -> List.of(stmt);
        };
    }

    private static List<Stmt> decide(Origin origin, Expr condition, List<Stmt> then, List<Stmt> otherwise) {
        if (condition.equals(Exprs.FALSE)) {
            return otherwise;
        }
        Variable decision = Variable.value("decision", Type.BOOLEAN);
        return List.of(
                new Stmt.Section(origin, Stmt.Repeat.FIRST_ITEM, List.of(new Stmt.Assign(origin, decision, condition))),
                new Stmt.If(origin, decision.read(), then, otherwise));
    }

    private List<Stmt> run(List<Stmt> run) {
        Origin origin = run.getFirst().origin();
        Label end = new Label("next");
        List<Stmt> body = new ArrayList<>();
        departed.values().forEach(flag -> body.add(Stmts.when(origin, flag.read(), new Stmt.Exit(origin, end))));
        Set<Label> escapes = Flow.escapes(run);
        body.addAll(Stmts.rewrite(run, stmt -> {
            if (stmt instanceof Stmt.Exit exit && escapes.contains(exit.label())) {
                Variable flag = departed.computeIfAbsent(exit.label(), _ -> Variable.mutable("departed", Type.BOOLEAN));
                return List.of(new Stmt.Assign(exit.origin(), flag, Exprs.TRUE), new Stmt.Exit(exit.origin(), end));
            }
            return List.of(stmt);
        }));
        List<Stmt> closed = List.of(new Stmt.Block(origin, end, body));
        return List.of(
                scope == Scope.GROUP && Stmts.has(run, Stmt.Barrier.class)
                        ? new Stmt.Section(
                                origin,
                                Stmt.Repeat.EACH_SUB_GROUP,
                                new CutAtBarriers(closed, Scope.SUB_GROUP).list(closed))
                        : eachItem(origin, closed));
    }

    private static Stmt eachItem(Origin origin, List<Stmt> body) {
        return new Stmt.Section(origin, Stmt.Repeat.EACH_ITEM, body);
    }
}
