package dev.weft.processor.pass;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.Skeleton;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Splits a brief loop in two: one that only checks, and one that only works. A check between two loads keeps a GPU from
 * having both in flight. The same fault is found either way, and a launch that faults promises no output.
 */
final class HoistChecks {
    private final Map<Variable, Variable> variables = new LinkedHashMap<>();
    private final Map<Label, Label> labels = new HashMap<>();
    private final Skeleton slice;

    private HoistChecks(Skeleton slice) {
        this.slice = slice;
    }

    static List<Stmt> apply(List<Stmt> body) {
        return list(body, new Declarations(body, _ -> true));
    }

    private static List<Stmt> list(List<Stmt> body, Declarations declarations) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            Optional<Skeleton> slice = stmt instanceof Stmt.Loop ? checksOf(List.of(stmt)) : Optional.empty();
            if (slice.isPresent()) {
                result.addAll(new HoistChecks(slice.get()).rehearse((Stmt.Loop) stmt, declarations));
                result.addAll(
                        Stmts.rewrite(List.of(stmt), each -> each instanceof Stmt.Fault ? List.of() : List.of(each)));
            } else {
                result.add(Stmts.mapBodies(stmt, inner -> list(inner, declarations)));
            }
        }
        return result;
    }

    /** The loop's faults and all that decides them, if that can run ahead of the rest. */
    private static Optional<Skeleton> checksOf(List<Stmt> loop) {
        boolean plain = Stmts.walk(loop)
                .noneMatch(stmt -> stmt instanceof Stmt.Collective
                        || stmt instanceof Stmt.Print
                        || (stmt instanceof Stmt.Loop inner && !inner.brief()));
        if (!plain || !Flow.escapes(loop).isEmpty() || MemoryUse.read(loop).isEmpty()) {
            return Optional.empty();
        }
        Set<Variable> needed = new HashSet<>();
        while (true) {
            Skeleton slice = new Skeleton(
                    loop, stmt -> stmt instanceof Stmt.Fault || !Collections.disjoint(Stmts.targets(stmt), needed));
            List<Stmt> members = Stmts.walk(loop).filter(slice::contains).toList();
            if (members.isEmpty()
                    || members.stream().flatMap(Stmts::memories).findAny().isPresent()) {
                return Optional.empty();
            }
            if (!needed.addAll(members.stream().flatMap(Stmts::reads).toList())) {
                return Optional.of(slice);
            }
        }
    }

    /** A copy of the slice, on copies of the variables that it assigns. */
    private List<Stmt> rehearse(Stmt.Loop loop, Declarations declarations) {
        Set<Variable> inner = declarations.within(loop.body());
        Stmts.walk(List.of(loop), Stmt.Assign.class)
                .filter(slice::contains)
                .map(Stmt.Assign::target)
                .forEach(old -> variables.putIfAbsent(old, old.another()));
        List<Stmt> result = new ArrayList<>();
        variables.forEach((old, copy) -> {
            if (old.kind() == Variable.Kind.MUTABLE && !inner.contains(old)) {
                result.add(new Stmt.Assign(loop.origin(), copy, old.read()));
            }
        });
        result.addAll(copy(List.of(loop)));
        return result;
    }

    private List<Stmt> copy(List<Stmt> body) {
        return body.stream().filter(slice::contains).map(this::copy).toList();
    }

    private Stmt copy(Stmt original) {
        Stmt stmt = Stmts.mapOperands(
                Stmts.mapBodies(original, this::copy),
                operand -> operand.substitute(read -> copy(read).read()));
        Origin origin = stmt.origin();
        return switch (stmt) {
            case Stmt.Assign assign -> new Stmt.Assign(origin, copy(assign.target()), assign.value());
            case Stmt.Loop loop ->
                new Stmt.Loop(origin, copy(loop.label()), loop.condition(), loop.body(), loop.unroll(), true);
            case Stmt.Block block -> new Stmt.Block(origin, copy(block.label()), block.body());
            case Stmt.Exit exit -> new Stmt.Exit(origin, copy(exit.label()));
            default -> stmt;
        };
    }

    private Variable copy(Variable variable) {
        return variables.getOrDefault(variable, variable);
    }

    private Label copy(Label label) {
        return labels.computeIfAbsent(label, _ -> new Label(label.name()));
    }
}
