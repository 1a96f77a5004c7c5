package dev.weft.processor.gpu;

import dev.weft.processor.analysis.TaintAnalysis;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The heart of unroll-and-jam, for items and for iterations alike: several lanes go through some statements together.
 * What differs between them is done once for each, and the rest, loops included, once for all.
 */
final class Jam {
    private final Predicate<Expr> isPosition;
    private final TaintAnalysis varying;
    private final Set<Variable> own;

    /**
     * @param isPosition picks out the expressions that tell lanes apart
     * @param isOwn picks out further statements that each lane runs for itself
     * @param isPrivate picks out the variables of which each lane may have a copy
     */
    Jam(List<Stmt> body, Predicate<Expr> isPosition, Predicate<Stmt> isOwn, Predicate<Variable> isPrivate) {
        this.isPosition = isPosition;
        // Any lane may report a fault that all have.
        varying = new TaintAnalysis(
                body,
                isOwn.or(stmt -> !(stmt instanceof Stmt.Fault)
                        && Stmts.operands(stmt).stream().flatMap(Expr::walk).anyMatch(isPosition)));
        own = Stmts.assigned(body);
        own.removeIf(variable -> !varying.reaches(variable.read()) || !isPrivate.test(variable));
    }

    boolean varies(Expr expr) {
        return varying.reaches(expr) || expr.has(isPosition);
    }

    private boolean varies(Stmt stmt) {
        return !(stmt instanceof Stmt.Fault)
                && (varying.steers(stmt) || Stmts.targets(stmt).stream().anyMatch(own::contains));
    }

    /** What is done once for each lane. */
    List<Stmt> repeated(List<Stmt> body) {
        return body.stream()
                .flatMap(stmt -> varies(stmt)
                        ? Stream.of(stmt)
                        : Stmts.bodies(stmt).stream().flatMap(inner -> repeated(inner).stream()))
                .toList();
    }

    /** A loop keeps memory busy by itself. It gains only if the lanes go through it together, and share a load. */
    boolean sharesLoadsInLoops(List<Stmt> body) {
        return !Stmts.has(repeated(body), Stmt.Loop.class)
                && Stmts.walk(body, Stmt.Loop.class)
                        .flatMap(loop -> Stmts.expressions(loop.body()))
                        .anyMatch(expr -> expr instanceof Expr.Load && !varies(expr));
    }

    /** {@code placement} puts the lane's own position into an expression. */
    Lane lane(UnaryOperator<Expr> placement) {
        Map<Variable, Variable> copies = new HashMap<>();
        own.forEach(variable -> copies.put(variable, variable.another()));
        return new Lane(copies, placement);
    }

    record Lane(Map<Variable, Variable> copies, UnaryOperator<Expr> placement) {
        List<Stmt> of(List<Stmt> body) {
            return Stmts.map(Stmts.rename(body, copies), stmt -> Stmts.mapOperands(stmt, placement));
        }
    }

    List<Stmt> together(List<Stmt> body, List<Lane> lanes) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            if (Stmts.bodies(stmt).isEmpty() && !varies(stmt)) {
                result.add(
                        stmt instanceof Stmt.Exit
                                ? stmt
                                : lanes.getFirst().of(List.of(stmt)).getFirst());
            } else if (!varies(stmt)) {
                result.add(Stmts.mapBodies(stmt, inner -> together(inner, lanes)));
            } else {
                // No lane's store comes before another's loads.
                UnaryOperator<Expr> ahead = operand -> Stmts.address(stmt).isPresent() && Exprs.hasLoad(operand)
                        ? Stmts.define(result, stmt.origin(), "held", operand)
                        : operand;
                result.addAll(lanes.stream()
                        .map(lane -> Stmts.mapOperands(lane.of(List.of(stmt)).getFirst(), ahead))
                        .toList());
            }
        }
        return result;
    }
}
