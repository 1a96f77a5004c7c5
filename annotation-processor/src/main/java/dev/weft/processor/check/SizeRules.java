package dev.weft.processor.check;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.Unrolling;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.ArrayList;
import java.util.List;

/** The limits on a whole kernel's size. Far past them, drivers' compilers kill the process. */
public final class SizeRules {
    private SizeRules() {}

    /**
     * Returns the kernel without the requests that cannot be measured and could multiply others. A driver may know a
     * count that this compiler does not.
     */
    public static KernelIr limitUnrolling(KernelIr kernel) {
        Unrolling unrolling = Unrolling.of(kernel);
        unrolling.excess().ifPresent(loop -> {
            throw new Refusal(
                    loop.origin(),
                    "a kernel may have " + Limits.SIZE + " statements and expressions, counting an unrolled loop at"
                            + " every iteration and a barrier in it as " + Limits.SIZE_OF_A_BARRIER
                            + ", and this loop takes it past that;"
                            + " remove @Unroll from the outer loops, or make them shorter");
        });
        return kernel.withBody(withdraw(kernel.body(), unrolling, false));
    }

    private static List<Stmt> withdraw(List<Stmt> body, Unrolling unrolling, boolean inUnrolled) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            if (stmt instanceof Stmt.Loop loop && loop.unroll()) {
                boolean stays = unrolling.counted(loop) || !(inUnrolled || Unrolling.hasUnrolledLoop(loop.body()));
                List<Stmt> inner = withdraw(loop.body(), unrolling, inUnrolled || stays);
                result.add(new Stmt.Loop(
                        loop.origin(),
                        loop.label(),
                        loop.condition(),
                        inner,
                        stays ? Stmt.Hint.UNROLL : Stmt.Hint.NONE,
                        loop.brief()));
            } else {
                result.add(Stmts.mapBodies(stmt, inner -> withdraw(inner, unrolling, inUnrolled)));
            }
        }
        return result;
    }

    /** Drivers keep private arrays on a stack, and some abort the process when it overflows. */
    public static List<Stmt> limitPrivateMemory(List<Stmt> body) {
        long bytes = 0;
        for (Memory array : MemoryUse.in(body, Memory.Space.PRIVATE::equals)) {
            bytes += array.fixedLength() * array.elementBytes();
            if (bytes > Limits.PRIVATE_BYTES) {
                throw new Refusal(array.declaration(), Limits.TOO_MUCH_PRIVATE);
            }
        }
        return body;
    }
}
