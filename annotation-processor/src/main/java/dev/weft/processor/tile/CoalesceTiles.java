package dev.weft.processor.tile;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.opt.RemoveDeadCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Removes the copies that lowering leaves, so that a product accumulates in place and a factor is still seen to be a load. */
final class CoalesceTiles {
    private CoalesceTiles() {}

    static List<Stmt> apply(List<Stmt> body) {
        return merged(RemoveDeadCode.apply(propagate(merged(body))));
    }

    private static @Nullable Variable sourceOf(Stmt stmt) {
        return stmt instanceof Stmt.Assign(Origin _, Variable _, Expr.Read(Variable source))
                        && source.type() instanceof Type.Tile
                ? source
                : null;
    }

    /** After a copy, what follows reads the original for as long as neither changes. */
    private static List<Stmt> propagate(List<Stmt> body) {
        List<Stmt> list = new ArrayList<>(body);
        for (int i = 0; i < list.size(); i++) {
            Variable source = sourceOf(list.get(i));
            if (source == null) {
                list.set(i, Stmts.mapBodies(list.get(i), CoalesceTiles::propagate));
                continue;
            }
            Expr copy = ((Stmt.Assign) list.get(i)).target().read();
            boolean holds = true;
            for (int next = i + 1; holds && next < list.size(); next++) {
                Stmt stmt = list.get(next);
                holds = Stmts.assigned(List.of(stmt)).stream()
                        .noneMatch(
                                target -> target.equals(source) || target.read().equals(copy));
                Stmt direct = Stmts.rewriteExpressions(List.of(stmt), expr -> expr.equals(copy) ? source.read() : expr)
                        .getFirst();
                if (holds
                        || (TileUse.isOnTiles(stmt)
                                && !(direct instanceof Stmt.Tile tile && tile.overwritesAFactor()))) {
                    list.set(next, direct);
                }
            }
        }
        return list;
    }

    private static List<Stmt> merged(List<Stmt> body) {
        Map<Variable, Long> mentions = Stmts.walk(body)
                .flatMap(Declarations::mentionedBy)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        return merge(body, tile -> mentions.getOrDefault(tile, 0L) == 2);
    }

    /** A product whose one use is to be copied goes straight to the copy's target. */
    private static List<Stmt> merge(List<Stmt> body, Predicate<Variable> isUsedOnce) {
        List<Stmt> list = new ArrayList<>();
        for (Stmt stmt : body) {
            Variable source = sourceOf(stmt);
            if (source == null || !isUsedOnce.test(source) || !retarget(list, source, ((Stmt.Assign) stmt).target())) {
                list.add(Stmts.mapBodies(stmt, inner -> merge(inner, isUsedOnce)));
            }
        }
        return list;
    }

    private static boolean retarget(List<Stmt> earlier, Variable source, Variable target) {
        for (int i = earlier.size() - 1; i >= 0; i--) {
            List<Stmt> between = List.of(earlier.get(i));
            if (earlier.get(i) instanceof Stmt.Tile product && source.equals(product.target())) {
                Stmt.Tile direct = product.with(target, null, product.operands());
                boolean may = product.op() == TileOp.MMA && !direct.overwritesAFactor();
                earlier.set(i, may ? direct : product);
                return may;
            }
            if (!Flow.escapes(between).isEmpty()
                    || Stmts.walk(between).flatMap(Declarations::mentionedBy).anyMatch(target::equals)) {
                break;
            }
        }
        return false;
    }
}
