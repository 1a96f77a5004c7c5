package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What steers a kernel's items to the same barriers: the slice of its collective operations, and the uniform values
 * that the slice depends on. Even an item that has faulted must run these statements.
 *
 * @param trusted the arrays that they read
 */
public record BarrierSlice(ControlSlice slice, Set<Memory> trusted) {
    /**
     * The statements that passes must leave as they are, so that items still go through them together and agree on
     * their values. It knows them by identity.
     */
    public static Predicate<Stmt> steering(KernelIr kernel) {
        if (!kernel.hasGroups()) {
            return _ -> false;
        }
        // Most collective operations stand outside all branches and loops, and then nothing else is in the slice.
        ControlSlice direct = ControlSlice.ofCollectives(kernel.body(), Scope.SUB_GROUP);
        boolean isWhole = kernel.body().stream()
                .filter(direct::contains)
                .allMatch(stmt -> stmt instanceof Stmt.Collective && !computesItsLane(stmt));
        return (isWhole ? direct : of(kernel.body(), Scope.SUB_GROUP).slice)::contains;
    }

    private static boolean computesItsLane(Stmt stmt) {
        return stmt instanceof Stmt.Shuffle shuffle && shuffle.uniform() && !(shuffle.lane() instanceof Expr.Constant);
    }

    /** To the operations that join at least this scope. */
    public static BarrierSlice of(List<Stmt> body, Scope scope) {
        Uniformity uniformity = Uniformity.of(body);
        Set<Variable> needed = new HashSet<>();
        Set<Memory> trusted = new HashSet<>();
        // An assignment that varies cannot reach a condition that does not, so it is left out.
        Predicate<Stmt> steers = stmt -> uniformity.of(stmt).covers(scope)
                && Stmts.targets(stmt).stream().anyMatch(needed::contains);
        while (true) {
            ControlSlice slice = new ControlSlice(
                    body,
                    steers.or(stmt -> stmt instanceof Stmt.Collective joint
                            && joint.scope().covers(scope)));
            int known = needed.size();
            for (Stmt stmt : Stmts.walk(body).toList().reversed()) {
                if (stmt instanceof Stmt.Shuffle shuffle && shuffle.uniform() && scope == Scope.SUB_GROUP) {
                    Exprs.reads(shuffle.lane()).forEach(needed::add);
                    Exprs.loads(shuffle.lane()).forEach(trusted::add);
                } else if (!(stmt instanceof Stmt.Collective) && (slice.contains(stmt) || steers.test(stmt))) {
                    Stmts.reads(stmt).forEach(needed::add);
                    MemoryUse.read(stmt).forEach(trusted::add);
                }
            }
            if (needed.size() == known) {
                return new BarrierSlice(slice, trusted);
            }
        }
    }
}
