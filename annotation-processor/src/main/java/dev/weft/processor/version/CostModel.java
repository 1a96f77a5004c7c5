package dev.weft.processor.version;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import java.util.List;
import java.util.Set;

/** Weighs a twin's gain against the time that it takes to compile, and the room that it takes in a jar. */
public final class CostModel {
    /** In expressions. */
    private static final int LARGEST_KERNEL = 8000;

    /** Outside loops, a saving must stand against at most this many expressions. */
    private static final int EXPRESSIONS_FOR_A_SAVING = 40;

    private CostModel() {}

    static boolean mayHaveTwin(KernelIr kernel) {
        return Stmts.size(kernel.body()) <= LARGEST_KERNEL;
    }

    /** Whoever drops a group kernel's checks and unrolls its loops has laid it out by hand, and its order is kept. */
    public static boolean isTunedByHand(KernelIr asWritten) {
        // The loops that clear private arrays are the only ones that start out brief.
        return asWritten.hasGroups()
                && !asWritten.options().checked()
                && Stmts.walk(asWritten.body(), Stmt.Loop.class).anyMatch(loop -> loop.unroll() && !loop.brief());
    }

    public static boolean savesEnough(List<Stmt> kernel, List<Stmt> twin) {
        long saved = overhead(kernel) - overhead(twin);
        return overheadOfLoops(twin) < overheadOfLoops(kernel)
                || (saved > 0 && saved * EXPRESSIONS_FOR_A_SAVING >= Stmts.size(kernel));
    }

    /** Whether the tuned twin has an array to read through the read-only path, several items, or vectors of its own. */
    public static boolean gainsByLayout(KernelIr before, KernelIr after) {
        Set<Memory> written = MemoryUse.written(after.body());
        return MemoryUse.in(after.body(), Memory.Space.GLOBAL::equals).stream()
                        .anyMatch(array -> !written.contains(array))
                || !after.contract().equals(before.contract());
    }

    /** Counts checks and 64-bit multiplications. */
    private static long overhead(List<Stmt> body) {
        return Stmts.walk(body, Stmt.Fault.class).count()
                + Stmts.expressions(body)
                        .filter(expr -> expr instanceof Expr.Apply apply
                                && apply.type() == Type.LONG
                                && apply.op().wrapping() == Op.MULTIPLY)
                        .count();
    }

    private static long overheadOfLoops(List<Stmt> body) {
        return Stmts.walk(body, Stmt.Loop.class)
                .mapToLong(loop -> overhead(loop.body()))
                .sum();
    }
}
