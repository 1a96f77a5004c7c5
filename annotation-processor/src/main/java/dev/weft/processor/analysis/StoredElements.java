package dev.weft.processor.analysis;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.model.Signature;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Proves, for a group of a fixed shape, that every element of a local array is stored before it is read, by rehearsing
 * all the items. An item's facts are the units of the array that it has stored, or that any item stored before a barrier.
 */
public final class StoredElements extends Rehearsal {
    private static final long EFFORT = 4_000_000;
    private static final int MOST_ITEMS = 1024;
    /** More than any device's local memory. */
    private static final int MOST_UNITS = 1 << 20;

    private final Memory array;
    private final long units;

    private StoredElements(Memory array) {
        super(EFFORT);
        this.array = array;
        units = array.hasFixedLength() ? array.fixedLength() * array.unitsPerElement() : Integer.MAX_VALUE;
    }

    /** The kernel must be checked, since a read is taken to be in bounds. */
    public static boolean precedeAllReads(KernelIr kernel, Memory array) {
        Signature.Options options = kernel.options();
        if (!(Builtin.GROUP_SIZE.in(options, 0) instanceof Expr.Constant size) || size.bits() > MOST_ITEMS) {
            return false;
        }
        List<Stmt> slice = ControlSlice.cut(
                kernel.body(),
                stmt -> Stmts.isGroupBarrier(stmt) || Stmts.memories(stmt).anyMatch(array::equals));
        return subGroupSizes(slice, options)
                .allMatch(lanes -> new StoredElements(array)
                        .completes(slice, AbstractItem.group(options, options.groupSize(), lanes, MOST_ITEMS)));
    }

    /** All that the kernel may be given, if it can tell them apart. */
    private static IntStream subGroupSizes(List<Stmt> body, Signature.Options options) {
        if (options.subGroupSize() > 0) {
            return IntStream.of(options.subGroupSize());
        }
        boolean asks = Stmts.expressions(body)
                .anyMatch(expr ->
                        expr instanceof Expr.Query query && query.builtin().is(Builtin.Trait.OF_SUB_GROUPS));
        return IntStream.iterate(1, lanes -> lanes <= (asks ? Ranges.LARGEST_SUB_GROUP : 1), lanes -> 2 * lanes);
    }

    @Override
    List<AbstractItem> step(Stmt stmt, List<AbstractItem> items) {
        if (Stmts.isGroupBarrier(stmt)) {
            BitSet stored = new BitSet();
            items.forEach(item -> stored.or(item.facts));
            items.forEach(item -> item.facts.or(stored));
            // Once all is stored, nothing further along this path can matter.
            return stored.nextClearBit(0) >= units ? List.of() : items;
        }
        Address address = Stmts.address(stmt).orElse(null);
        if (address == null || !address.memory().equals(array)) {
            return super.step(stmt, items);
        }
        List<Expr> operands = Stmts.operands(stmt);
        int width = MemoryUse.width(stmt);
        for (AbstractItem item : items) {
            operands.subList(1, operands.size()).forEach(operand -> evaluate(operand, item));
            Interval index = evaluate(address.index(), item);
            if (MemoryUse.readsItsAddress(stmt)) {
                read(address, index, width, item);
            } else if (index.isPoint() && index.low() >= 0 && index.low() < MOST_UNITS) {
                item.facts.set((int) unit(address, index.low()), (int) unit(address, index.low() + width));
            }
            Stmts.targets(stmt).forEach(item::forget);
        }
        return items;
    }

    @Override
    Interval load(Address address, Interval index, AbstractItem item) {
        if (address.memory().equals(array)) {
            read(address, index, 1, item);
        }
        return super.load(address, index, item);
    }

    private void read(Address address, Interval index, int width, AbstractItem item) {
        long from = unit(address, Math.clamp(index.low(), 0, MOST_UNITS));
        long to = Math.min(units, unit(address, Math.min(index.high(), Integer.MAX_VALUE) + width));
        if (index.high() >= 0 && item.facts.nextClearBit((int) from) < to) {
            throw new Abandoned();
        }
    }

    private long unit(Address address, long index) {
        return index * (address.element().bytes() / array.unit().bytes());
    }
}
