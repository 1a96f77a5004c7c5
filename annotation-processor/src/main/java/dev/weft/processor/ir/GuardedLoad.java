package dev.weft.processor.ir;

import java.util.Optional;

/** A load that is made only if its guard holds, and otherwise gives zero. */
public record GuardedLoad(Address address, Expr guard) {
    /** If that is all that the expression is. A plain load has the guard {@code true}. */
    public static Optional<GuardedLoad> of(Expr expr) {
        return switch (expr) {
            case Expr.Load(Address at) -> Optional.of(new GuardedLoad(at, Exprs.TRUE));
            case Expr.Select(Expr guard, Expr.Load(Address at), Expr.Constant other)
            when other.bits() == 0 -> Optional.of(new GuardedLoad(at, guard));
            default -> Optional.empty();
        };
    }

    /** What the statement assigns, if that is such a load. */
    public static Optional<GuardedLoad> assignedBy(Stmt stmt) {
        return stmt instanceof Stmt.Assign assign ? of(assign.value()) : Optional.empty();
    }

    /** Intel's CPU runtime 2026.2 loads from a private array whatever the guard, and crashes if the index is wild. */
    public Expr toExpr() {
        Memory.Space space = address.memory().space();
        Expr index = (space == Memory.Space.PRIVATE || space == Memory.Space.CONSTANT)
                        && !(address.index() instanceof Expr.Constant)
                ? Exprs.select(
                        guard, address.index(), Exprs.zero(address.index().type()))
                : address.index();
        return Exprs.select(guard, new Expr.Load(address.at(index)), Exprs.zero(address.type()));
    }
}
