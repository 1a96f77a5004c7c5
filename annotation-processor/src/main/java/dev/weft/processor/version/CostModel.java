package dev.weft.processor.version;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import java.util.List;

/** Weighs a twin's gain against the time that it takes to compile, and the room that it takes in a jar. */
public final class CostModel {
    /** In expressions. */
    private static final int LARGEST_KERNEL = 8000;

    /** Outside loops, a saving must stand against at most this many expressions. */
    private static final int EXPRESSIONS_FOR_A_SAVING = 40;

    private CostModel() {}

    /** A shape that is chosen at launch depends on the build, and so on which twin is taken. */
    static boolean mayHaveTwin(KernelIr kernel) {
        return Stmts.size(kernel.body()) <= LARGEST_KERNEL
                && !(kernel.hasGroups() && kernel.options().groupSize().isEmpty());
    }

    public static boolean savesEnough(List<Stmt> kernel, List<Stmt> twin) {
        long saved = overhead(kernel) - overhead(twin);
        return overheadOfLoops(twin) < overheadOfLoops(kernel)
                || (saved > 0 && saved * EXPRESSIONS_FOR_A_SAVING >= Stmts.size(kernel));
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
