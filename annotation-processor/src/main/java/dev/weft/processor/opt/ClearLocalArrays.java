package dev.weft.processor.opt;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.StoredElements;
import dev.weft.processor.analysis.StoredRuns;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import java.util.List;

/**
 * Makes a checked kernel's local arrays start as zeros, unless it is proved that no read would see them. An array is
 * created at most once in a run, so it can be cleared at the very start, where all items are together for the barrier.
 */
public final class ClearLocalArrays {
    private ClearLocalArrays() {}

    public static KernelIr apply(KernelIr kernel) {
        if (!kernel.options().checked()) {
            return kernel;
        }
        List<Stmt> clearing = MemoryUse.read(kernel.body()).stream()
                .filter(array -> array.space() == Memory.Space.LOCAL)
                .filter(array -> !isStoredFirst(kernel, array))
                .flatMap(array -> clear(array, kernel.options()).stream())
                .toList();
        if (clearing.isEmpty()) {
            return kernel;
        }
        Stmt barrier = new Stmt.Barrier(clearing.getLast().origin(), "barrier", Scope.GROUP);
        return kernel.withBody(Stmts.concat(Stmts.concat(clearing, List.of(barrier)), kernel.body()));
    }

    /** The proofs count an array's own elements. */
    private static boolean isStoredFirst(KernelIr kernel, Memory array) {
        return Stmts.walk(kernel.body())
                        .flatMap(Stmts::addresses)
                        .noneMatch(at -> at.memory().equals(array) && at.isReinterpreted())
                && (StoredRuns.precedeAllReads(kernel, array) || StoredElements.precedeAllReads(kernel, array));
    }

    /** The items take turns, so that neighbours store to neighbouring banks. */
    private static List<Stmt> clear(Memory array, Signature.Options options) {
        Origin origin = array.declaration();
        Primitive word =
                array.holdsRecords() && array.elementBytes() % Integer.BYTES == 0 ? Primitive.INT : array.unit();
        Expr words = array.length().toInt().times(array.elementBytes() / word.bytes());
        Variable counter = Variable.mutable("zeroed", Type.INT);
        Expr next = counter.read().plus(Builtin.GROUP_SIZE.in(options, 0));
        List<Stmt> body = List.of(
                new Stmt.Store(origin, new Address(array, word, counter.read()), Exprs.zero(Type.of(word))),
                new Stmt.Assign(origin, counter, next));
        Expr more = counter.read().is(Op.LESS, words);
        return List.of(
                new Stmt.Assign(origin, counter, Builtin.LOCAL_INDEX.query()),
                new Stmt.Loop(origin, new Label("cleared"), more, body, Stmt.Hint.NONE, true));
    }
}
