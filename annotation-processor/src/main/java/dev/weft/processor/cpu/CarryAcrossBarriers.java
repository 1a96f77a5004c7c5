package dev.weft.processor.cpu;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.Formulas;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.opt.RemoveDeadCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Spares item loops the arrays in which values cross barriers. A value that is the same for all items, or nearly free,
 * is worked out again; one that an inner loop uses is copied to a local variable and back.
 */
final class CarryAcrossBarriers {

    private CarryAcrossBarriers() {}

    /** Takes the output of {@link CutAtBarriers}. */
    static List<Stmt> apply(List<Stmt> body, CpuCosts costs) {
        Formulas formulas = new Formulas(body);
        List<Stmt> recomputed = RemoveDeadCode.apply(
                CutAtBarriers.mapItemLoops(body, section -> recompute(section, formulas, costs.repeatedOperations())));
        Map<Variable, Long> mentions = mentions(recomputed);
        return CutAtBarriers.mapItemLoops(recomputed, section -> copyInAndOut(section, mentions));
    }

    private static List<Stmt> recompute(Stmt.Section section, Formulas formulas, int most) {
        Set<Variable> assigned = Stmts.assigned(section.body());
        Map<Variable, Variable> copies = new HashMap<>();
        List<Stmt> before = new ArrayList<>();
        for (Variable variable : mentions(section.body()).keySet()) {
            formulas.of(variable.read())
                    .filter(formula -> !assigned.contains(variable) && operationsForEachItem(formula) <= most)
                    .ifPresent(
                            formula -> before.add(new Stmt.Assign(section.origin(), copy(variable, copies), formula)));
        }
        return Stmts.concat(before, Stmts.rename(section.body(), copies));
    }

    private static long operationsForEachItem(Expr formula) {
        return formula.walk()
                .filter(part -> !part.operands().isEmpty())
                .filter(part -> part.has(leaf ->
                        leaf instanceof Expr.Query query && query.builtin().uniformOver() != Scope.GROUP))
                .count();
    }

    private static List<Stmt> copyInAndOut(Stmt.Section section, Map<Variable, Long> everywhere) {
        Map<Variable, Long> here = mentions(section.body());
        Set<Variable> assigned = Stmts.assigned(section.body());
        Set<Variable> inLoops = mentions(
                        List.copyOf(Stmts.walk(section.body(), Stmt.Loop.class).toList()))
                .keySet();
        Stmts.walk(section.body(), Stmt.Atomic.class)
                .flatMap(atomic -> Stmts.targets(atomic).stream())
                .forEach(inLoops::remove);

        Map<Variable, Variable> copies = new HashMap<>();
        List<Stmt> before = new ArrayList<>();
        List<Stmt> after = new ArrayList<>();
        for (Variable variable : inLoops) {
            if (!Objects.equals(here.get(variable), everywhere.get(variable))) {
                Variable copy = copy(variable, copies);
                if (variable.isMutable() || !assigned.contains(variable)) {
                    before.add(new Stmt.Assign(section.origin(), copy, variable.read()));
                }
                if (assigned.contains(variable)) {
                    after.add(new Stmt.Assign(section.origin(), variable, copy.read()));
                }
            }
        }
        return Stmts.concat(Stmts.concat(before, Stmts.rename(section.body(), copies)), after);
    }

    private static Variable copy(Variable variable, Map<Variable, Variable> copies) {
        return copies.computeIfAbsent(variable, Variable::another);
    }

    private static Map<Variable, Long> mentions(List<Stmt> body) {
        return Stmts.walk(body)
                .flatMap(Declarations::mentionedBy)
                .filter(variable -> !variable.isParameter())
                .collect(Collectors.groupingBy(Function.identity(), LinkedHashMap::new, Collectors.counting()));
    }
}
