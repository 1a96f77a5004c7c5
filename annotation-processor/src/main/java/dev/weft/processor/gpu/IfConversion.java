package dev.weft.processor.gpu;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs both sides of cheap branches, and keeps what the side that was taken gives. A GPU waits for a branch's loads
 * before it leaves the branch, so those of the next item could not start.
 */
final class IfConversion {
    private final Expr turn;
    private final List<Stmt> result = new ArrayList<>();

    private IfConversion(Expr turn) {
        this.turn = turn;
    }

    /** For the body of an unrolled loop, whose branches may take down {@link DeferredStore}s. */
    static List<Stmt> apply(List<Stmt> body, Expr turn) {
        IfConversion pass = new IfConversion(turn);
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.If branch && Stmts.walk(List.of(stmt)).allMatch(pass::isCheapAndHarmless)) {
                pass.branch(branch, branch.condition(), Exprs.TRUE);
            } else {
                pass.result.add(Stmts.mapBodies(stmt, inner -> apply(inner, turn)));
            }
        }
        return pass.result;
    }

    private boolean isCheapAndHarmless(Stmt stmt) {
        // Only the slots of a held write are indexed by the turn.
        boolean isHeld =
                stmt instanceof Stmt.Store store && store.address().index().equals(turn);
        return (stmt instanceof Stmt.Assign || stmt instanceof Stmt.If || isHeld)
                && Stmts.operands(stmt).stream().flatMap(Expr::walk).allMatch(IfConversion::isCheap);
    }

    private static boolean isCheap(Expr expr) {
        return switch (expr) {
            case Expr.Call _ -> false;
            case Expr.Load load -> load.address().memory().isGlobal();
            case Expr.Apply apply ->
                switch (apply.op()) {
                    case DIVIDE, REMAINDER -> apply.type().isInteger() && apply.second() instanceof Expr.Constant;
                    default -> apply.op() != Op.SQRT && !apply.op().is(Op.Trait.APPROXIMATE);
                };
            default -> true;
        };
    }

    /** {@code reached} is whether the item, had it branched, would have come here. */
    private void branch(Stmt.If branch, Expr condition, Expr reached) {
        Origin origin = branch.origin();
        Expr taken = Stmts.define(result, origin, "taken", Exprs.and(reached, condition));
        list(branch.then(), taken);
        if (!branch.otherwise().isEmpty()) {
            list(branch.otherwise(), Stmts.define(result, origin, "not_taken", Exprs.and(reached, Exprs.not(taken))));
        }
    }

    private void list(List<Stmt> body, Expr reached) {
        for (Stmt stmt : body) {
            Origin origin = stmt.origin();
            Expr operand = speculate(Stmts.operands(stmt).getLast(), reached);
            switch (stmt) {
                case Stmt.If branch -> branch(branch, operand, reached);
                // A variable that is assigned only here is read only where this was reached, so it needs no select.
                case Stmt.Assign(Origin _, Variable target, Expr _) ->
                    result.add(new Stmt.Assign(
                            origin,
                            target,
                            target.isMutable()
                                    ? Exprs.select(
                                            reached,
                                            Stmts.define(result, origin, target.name(), operand),
                                            target.read())
                                    : operand));
                case Stmt.Store(Origin _, Address slot, Expr _) ->
                    result.add(new Stmt.Store(
                            origin,
                            slot,
                            Exprs.select(reached, Stmts.define(result, origin, "held", operand), new Expr.Load(slot))));
                default -> throw new IllegalArgumentException(stmt + " has an effect");
            }
        }
    }

    /**
     * Lets an item work out what it might not have reached. Unless it is {@code safe}, its loads read element 0, which every
     * buffer has, and its arithmetic may wrap.
     */
    static Expr speculate(Expr whole, Expr safe) {
        return whole.rewrite(expr -> switch (expr) {
            case Expr.Load(Address address) -> {
                Expr index = Exprs.unwidened(address.index());
                yield new Expr.Load(address.at(Exprs.select(safe, index, Exprs.zero(index.type()))));
            }
            case Expr.Apply apply -> Exprs.apply(apply.op().wrapping(), apply.type(), apply.operands());
            default -> expr;
        });
    }
}
