package dev.weft.processor.cpu;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.List;
import java.util.Optional;

/**
 * A version of a short item loop for arrays that start at 0, and views whose last stride is 1. The JIT cannot tell arrays
 * apart, so it vectorises only if it sees that they all have the same index.
 *
 * @param strides those that must be 1
 */
public record DenseLoop(List<Memory> arrays, List<Expr> strides, List<Stmt> body, Optional<StagedStore> staged) {
    /** Takes a kernel that is ready to print. */
    public static Optional<DenseLoop> of(KernelIr kernel, CpuCosts costs) {
        List<Stmt> body = kernel.body();
        List<Memory> arrays = MemoryUse.in(body, Memory.Space.GLOBAL::equals);
        if (kernel.hasGroups()
                || arrays.isEmpty()
                || Stmts.size(body) > costs.denseSize()
                || Stmts.walk(body).flatMap(Stmts::addresses).anyMatch(Address::isReinterpreted)
                || !Stmts.walk(body)
                        .allMatch(stmt ->
                                stmt instanceof Stmt.Assign || stmt instanceof Stmt.Store || stmt instanceof Stmt.If)) {
            return Optional.empty();
        }
        List<Expr> strides = kernel.arrays().stream()
                .filter(array -> !array.strides().isEmpty())
                .map(array -> array.strides().getLast().read())
                .filter(stride -> Stmts.expressions(body).anyMatch(stride::equals))
                .toList();
        List<Stmt> dense = Stmts.rewriteExpressions(body, expr -> strides.contains(expr) ? Exprs.ofLong(1) : expr);
        return Optional.of(new DenseLoop(arrays, strides, dense, StagedStore.of(dense, costs)));
    }
}
