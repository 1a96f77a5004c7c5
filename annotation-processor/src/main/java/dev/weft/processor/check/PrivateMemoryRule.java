package dev.weft.processor.check;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Stmt;
import java.util.List;

/** Drivers keep private arrays on a stack, and some abort the process when it overflows. */
public final class PrivateMemoryRule {
    private PrivateMemoryRule() {}

    public static void check(List<Stmt> body) {
        long bytes = 0;
        for (Memory array : MemoryUse.in(body, Memory.Space.PRIVATE::equals)) {
            bytes += array.fixedLength() * array.elementBytes();
            if (bytes > Limits.PRIVATE_BYTES) {
                throw new Refusal(array.declaration(), Limits.TOO_MUCH_PRIVATE);
            }
        }
    }
}
