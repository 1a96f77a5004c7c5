package dev.weft.processor.target.tensorcore;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.TaintAnalysis;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.InlinePtx;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.TileUse;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Two groups that are neighbours along y, and need some of the same tiles. On Hopper they can be a cluster, and one copy
 * then fills both their rings. A large product is otherwise held back by the cache that all groups read through.
 */
final class Pair {
    private static final Expr.Query Y = new Expr.Query(Builtin.GROUP_ON_AXIS, 1);

    /** Whether the back end has launched clusters, which it can only if the groups along y are even in number. */
    final Expr exists;

    /** 0 or 1. */
    final Expr rank;

    private final Ptx ptx;
    private final Set<Variable> common;

    Pair(Ptx ptx, List<Stmt> body, List<Variable> mayShare) {
        this.ptx = ptx;
        common = ptx.isHopper() ? common(body, mayShare) : Set.of();
        exists = common.isEmpty()
                ? Exprs.FALSE
                : ptx.value("paired", Type.INT, "mov.b32 $0, " + InlinePtx.PAIRED)
                        .is(Op.NOT_EQUAL, 0);
        rank = Emitter.and(Y.toInt(), 1);
    }

    /** The tiles that both load alike, and as often. If y can end a group early, its partner might wait for ever. */
    private static Set<Variable> common(List<Stmt> body, List<Variable> tiles) {
        TaintAnalysis byY = new TaintAnalysis(body, Pair::mayDiffer);
        boolean mayLeave = TileUse.outsideLambdas(body)
                .filter(stmt -> !(stmt instanceof Stmt.Fault) && byY.steers(stmt))
                .anyMatch(stmt -> Stmts.has(List.of(stmt), Stmt.Fault.class));
        return tiles.stream()
                .filter(tile -> !mayLeave && !byY.reaches(tile.read()))
                .collect(Collectors.toSet());
    }

    /** Taint is not followed through private arrays, so any of those may hold it. */
    private static boolean mayDiffer(Stmt stmt) {
        return MemoryUse.read(stmt).anyMatch(memory -> memory.space() == Memory.Space.PRIVATE)
                || Stmts.operands(stmt).stream().anyMatch(operand -> operand.has(Pair::mayDiffer));
    }

    private static boolean mayDiffer(Expr expr) {
        return expr instanceof Expr.Query(Builtin builtin, int _)
                && (builtin == Builtin.GROUP_ON_AXIS ? expr.equals(Y) : !builtin.is(Builtin.Trait.KNOWN_AT_LAUNCH));
    }

    /** Whether one copy of the tile serves both. */
    Expr shares(Variable tile) {
        return common.contains(tile) ? exists : Exprs.FALSE;
    }

    /** A barrier for all threads of the group, and of its partner. */
    void meet() {
        ptx.code()
                .choose(
                        exists,
                        () -> {
                            // The partner needs only the barriers' first state, not global memory.
                            ptx.run("fence.mbarrier_init.release.cluster");
                            ptx.run("barrier.cluster.arrive.relaxed.aligned");
                            ptx.run("barrier.cluster.wait.aligned");
                        },
                        () -> ptx.run("bar.sync 0"));
    }

    /** Arrives at a barrier of either group. */
    void arrive(Expr barrier, Expr ownersRank) {
        Expr there = ptx.value("remote", Type.INT, "mapa.shared::cluster.u32 $0, $1, $2", barrier, ownersRank);
        ptx.run("mbarrier.arrive.shared::cluster.b64 _, [$0]", there);
    }
}
