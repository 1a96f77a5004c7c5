package dev.weft.processor.gpu;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A store, or an atomic whose result is unused, that each turn of an unrolled loop only takes down. A second loop makes
 * the writes. No load may move above a write that might alias it, so this lets all turns' loads be in flight together.
 */
final class DeferredStore {
    private final Stmt write;
    private final Origin origin;
    private final List<Expr> operands;
    private final Type indexType;

    /** For each of the write's operands, the index first, what each turn took down. No index is negative. */
    private final List<Memory> slots;

    DeferredStore(Stmt write, int turns) {
        this.write = write;
        origin = write.origin();
        operands = new ArrayList<>(Stmts.operands(write));
        operands.set(0, Exprs.unwidened(operands.getFirst()));
        indexType = operands.getFirst().type();
        String name = Stmts.address(write).orElseThrow().memory().name() + "_held";
        slots = operands.stream()
                .map(operand -> operand.type().primitive())
                .map(type -> Memory.of(name, Memory.Space.PRIVATE, type, Exprs.ofLong(turns)))
                .toList();
    }

    /** Stands in place of the write. */
    List<Stmt> takeDown(Expr turn) {
        return fill(turn, operands::get);
    }

    /** Leaves the turn with nothing to write, unless it takes something down later. */
    List<Stmt> cancel(Expr turn) {
        return fill(
                turn,
                i -> i == 0
                        ? Exprs.integer(indexType, -1)
                        : Exprs.zero(operands.get(i).type()));
    }

    private List<Stmt> fill(Expr turn, IntFunction<Expr> values) {
        return IntStream.range(0, slots.size())
                .<Stmt>mapToObj(i -> new Stmt.Store(origin, slot(i, turn), values.apply(i)))
                .toList();
    }

    /** The second loop. Within a turn, the writes keep their order. */
    static List<Stmt> make(Origin origin, String turn, int turns, Collection<DeferredStore> writes) {
        return writes.isEmpty()
                ? List.of()
                : Stmts.repeat(
                        origin,
                        turn,
                        turns,
                        Stmt.Hint.UNROLL,
                        each -> writes.stream().map(write -> write.make(each)).toList());
    }

    private Stmt make(Expr turn) {
        Iterator<Expr> taken = IntStream.range(0, slots.size())
                .<Expr>mapToObj(i -> new Expr.Load(slot(i, turn)))
                .iterator();
        Expr isDue = Exprs.binary(Op.GREATER_OR_EQUAL, new Expr.Load(slot(0, turn)), Exprs.zero(indexType));
        return Stmts.when(origin, isDue, Stmts.mapOperands(write, _ -> taken.next()));
    }

    private Address slot(int operand, Expr turn) {
        return new Address(slots.get(operand), slots.get(operand).unit(), turn);
    }
}
