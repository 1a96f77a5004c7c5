package dev.weft.processor.target;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a driver may be told of a kernel's arrays.
 *
 * @param constant those that nothing changes while the kernel runs
 * @param restricted those that no other pointer changes or sees changed, as C's qualifier promises
 */
public record Aliasing(Set<Memory> constant, Set<Memory> restricted) {
    public static Aliasing of(KernelIr kernel) {
        Set<Memory> written = MemoryUse.written(kernel.body());
        // LLVM takes restrict to mean that no other item writes the array either, and moves its accesses past barriers.
        boolean communicates =
                Stmts.walk(kernel.body()).anyMatch(stmt -> stmt instanceof Stmt.Barrier || stmt instanceof Stmt.Fence);
        Set<Memory> atomic = Stmts.walk(kernel.body(), Stmt.Atomic.class)
                .map(stmt -> stmt.address().memory())
                .collect(Collectors.toSet());
        Set<Memory> restricted = kernel.arrays().stream()
                .map(Argument.Array::memory)
                .filter(kernel.contract().overlap()::isUnaliased)
                .filter(array -> !atomic.contains(array) && !(communicates && written.contains(array)))
                .collect(Collectors.toSet());
        return new Aliasing(
                restricted.stream().filter(array -> !written.contains(array)).collect(Collectors.toSet()), restricted);
    }
}
