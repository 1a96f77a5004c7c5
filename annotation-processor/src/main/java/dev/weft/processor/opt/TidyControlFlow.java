package dev.weft.processor.opt;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Removes what cannot be reached, which Java would refuse, and jumps that the structure can do without, so that most
 * generated C has no {@code goto}.
 */
public final class TidyControlFlow {
    /** An early exit becomes an {@code else}, which nests; long runs of them, as from a switch, stay flat. */
    private static final int MOST_EXITS_NESTED = 4;

    private static final int DEEPEST_NESTING_ADDED_AT = 12;

    /** In expressions. */
    private static final int LARGEST_CHOICE = 32;

    private TidyControlFlow() {}

    public static List<Stmt> apply(List<Stmt> body) {
        return list(body, 0);
    }

    private static List<Stmt> list(List<Stmt> body, int depth) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            result.addAll(tidy(Stmts.mapBodies(stmt, inner -> list(inner, depth + 1)), depth));
            if (!Flow.completes(result)) {
                break;
            }
        }
        return withOneReturn(result);
    }

    /** A helper that picks an index by early returns becomes one expression, which has bounds and needs no branch. */
    private static List<Stmt> withOneReturn(List<Stmt> body) {
        int end = body.size() - 1;
        boolean hasElse = end >= 0 && body.get(end) instanceof Stmt.If;
        int start = hasElse ? end : end - 1;
        if (start >= 0
                && body.get(start) instanceof Stmt.If branch
                && (hasElse || branch.otherwise().isEmpty())
                && only(branch.then()) instanceof Stmt.Return one
                && only(hasElse ? branch.otherwise() : body.subList(end, end + 1)) instanceof Stmt.Return other
                && one.value().type().isInteger()) {
            Expr either = Exprs.select(branch.condition(), one.value(), other.value());
            if (either.size() <= LARGEST_CHOICE) {
                return withOneReturn(
                        Stmts.concat(body.subList(0, start), List.of(new Stmt.Return(branch.origin(), either))));
            }
        }
        return body;
    }

    private static @Nullable Stmt only(List<Stmt> body) {
        return body.size() == 1 ? body.getFirst() : null;
    }

    private static List<Stmt> tidy(Stmt stmt, int depth) {
        return switch (stmt) {
            case Stmt.If branch -> branch(branch.origin(), branch.condition(), branch.then(), branch.otherwise());
            case Stmt.Loop loop -> loop(loop);
            case Stmt.Block block -> block(block, depth);
            case Stmt.Section section when section.body().isEmpty() -> List.of();
            default -> List.of(stmt);
        };
    }

    private static List<Stmt> branch(Origin origin, Expr condition, List<Stmt> then, List<Stmt> otherwise) {
        if (condition instanceof Expr.Constant constant) {
            return constant.bits() != 0 ? then : otherwise;
        }
        if (then.isEmpty()) {
            return otherwise.isEmpty()
                    ? List.of()
                    : List.of(new Stmt.If(origin, Exprs.not(condition), otherwise, then));
        }
        return List.of(new Stmt.If(origin, condition, then, otherwise));
    }

    private static List<Stmt> loop(Stmt.Loop loop) {
        List<Stmt> body = loop.body();
        if (loop.condition().equals(Exprs.TRUE)
                && !body.isEmpty()
                && body.getFirst() instanceof Stmt.If test
                && test.otherwise().isEmpty()
                && Flow.isExit(test.then().getFirst(), loop.label())) {
            Expr condition = Exprs.not(test.condition());
            return List.of(new Stmt.Loop(
                    test.origin(), loop.label(), condition, body.subList(1, body.size()), loop.hint(), loop.brief()));
        }
        return loop.condition().equals(Exprs.FALSE) ? List.of() : List.of(withCounterLast(loop));
    }

    /** Analyses look for a counter's step at the very end, but {@code for (...; i++, p += stride)} puts another there. */
    private static Stmt.Loop withCounterLast(Stmt.Loop loop) {
        List<Stmt> body = loop.body();
        Set<Variable> mentionedLater = new HashSet<>();
        for (int i = body.size() - 1; i >= 0 && body.get(i) instanceof Stmt.Assign step; i--) {
            if (Exprs.readsAny(loop.condition(), Set.of(step.target()))) {
                List<Stmt> later = body.subList(i + 1, body.size());
                boolean mayPass = !later.isEmpty()
                        && Exprs.readsAny(step.value(), Set.of(step.target()))
                        && !mentionedLater.contains(step.target())
                        && !Exprs.readsAny(step.value(), Stmts.assigned(later));
                return mayPass
                        ? loop.withBody(Stmts.concat(Stmts.concat(body.subList(0, i), later), List.of(step)))
                        : loop;
            }
            Declarations.mentionedBy(step).forEach(mentionedLater::add);
        }
        return loop;
    }

    private static List<Stmt> block(Stmt.Block block, int depth) {
        Label label = block.label();
        long exits = Stmts.walk(block.body())
                .filter(stmt -> Flow.isExit(stmt, label))
                .count();
        List<Stmt> body = tail(block.body(), label, exits <= MOST_EXITS_NESTED && depth <= DEEPEST_NESTING_ADDED_AT);
        return Flow.exits(body, label) ? List.of(new Stmt.Block(block.origin(), label, body)) : body;
    }

    /** Rewrites a list whose end is also the end of the label's block. */
    private static List<Stmt> tail(List<Stmt> body, Label label, boolean nest) {
        for (int i = 0; i < body.size(); i++) {
            boolean isLast = i == body.size() - 1;
            List<Stmt> rest = body.subList(i + 1, body.size());
            List<Stmt> ending = switch (body.get(i)) {
                case Stmt.If branch
                when isLast || (nest && endsInExit(branch.then(), label)) ->
                    branch(
                            branch.origin(),
                            branch.condition(),
                            tail(branch.then(), label, nest),
                            tail(Stmts.concat(branch.otherwise(), rest), label, nest));
                case Stmt.Loop loop
                when isLast -> List.of(loop.withBody(Stmts.retarget(loop.body(), label, loop.label())));
                case Stmt.Block inner
                when isLast ->
                    List.of(new Stmt.Block(
                            inner.origin(), inner.label(), Stmts.retarget(inner.body(), label, inner.label())));
                case Stmt.Exit exit when exit.label().equals(label) -> List.of();
                default -> null;
            };
            if (ending != null) {
                return Stmts.concat(body.subList(0, i), ending);
            }
        }
        return body;
    }

    private static boolean endsInExit(List<Stmt> body, Label label) {
        return !body.isEmpty() && Flow.isExit(body.getLast(), label);
    }
}
