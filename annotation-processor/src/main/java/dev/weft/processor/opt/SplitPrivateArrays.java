package dev.weft.processor.opt;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.TaintAnalysis;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Makes a variable of each element of a small private array, unrolling the loops that index it. OpenCL's compilers do the
 * same; HotSpot and {@code ptxas} would leave the array in memory.
 */
public final class SplitPrivateArrays {
    private SplitPrivateArrays() {}

    /** An element, or a field of a record. The offset is in bytes. */
    private record Cell(Memory array, long offset, Primitive type) {
        static Cell at(Address address) {
            Primitive type = address.element();
            return new Cell(address.memory(), ((Expr.Constant) address.index()).bits() * type.bytes(), type);
        }

        Variable newVariable() {
            return Variable.mutable(array.name() + "_" + offset / type.bytes(), Type.of(type));
        }
    }

    /** An array may have as many elements as a loop may have trips. */
    public static List<Stmt> apply(List<Stmt> body, UnrollLoops.Budget budget) {
        Set<Memory> small = MemoryUse.in(body, Memory.Space.PRIVATE::equals).stream()
                .filter(memory -> memory.fixedLength() <= budget.trips())
                .collect(Collectors.toSet());
        if (small.isEmpty()) {
            return body;
        }
        List<Stmt> unrolled = UnrollLoops.apply(body, loop -> indexes(loop, small) ? budget : UnrollLoops.Budget.NONE);
        Stmts.walk(unrolled)
                .filter(stmt -> !(stmt instanceof Stmt.Store))
                .forEach(stmt -> Stmts.address(stmt).map(Address::memory).ifPresent(small::remove));
        List<Address> accesses = Stmts.walk(unrolled).flatMap(Stmts::addresses).toList();
        accesses.stream()
                .filter(address -> !(address.index() instanceof Expr.Constant))
                .forEach(address -> small.remove(address.memory()));
        removeOverlapping(accesses, small);
        return small.isEmpty() ? body : RemoveDeadCode.apply(split(unrolled, small));
    }

    /** Whether an index depends on something that the loop itself steps. */
    private static boolean indexes(Stmt.Loop loop, Set<Memory> arrays) {
        List<Expr> indices = Stmts.walk(loop.body())
                .flatMap(Stmts::addresses)
                .filter(address -> arrays.contains(address.memory()))
                .map(Address::index)
                .toList();
        List<Stmt> steps = loop.body().stream()
                .filter(stmt ->
                        stmt instanceof Stmt.Assign step && Stmts.reads(step).anyMatch(step.target()::equals))
                .toList();
        return !indices.isEmpty()
                && indices.stream().anyMatch(new TaintAnalysis(loop.body(), steps::contains)::reaches);
    }

    /** The bytes of records may be accessed as more than one type. */
    private static void removeOverlapping(List<Address> accesses, Set<Memory> arrays) {
        Map<Cell, Cell> owners = new HashMap<>();
        for (Address address : accesses) {
            for (int i = 0;
                    arrays.contains(address.memory()) && i < address.element().bytes();
                    i++) {
                Cell cell = Cell.at(address);
                if (!owners.computeIfAbsent(new Cell(cell.array, cell.offset + i, Primitive.BYTE), _ -> cell)
                        .equals(cell)) {
                    arrays.remove(cell.array);
                }
            }
        }
    }

    private static List<Stmt> split(List<Stmt> body, Set<Memory> arrays) {
        Map<Cell, Variable> variables = new HashMap<>();
        Function<Address, Variable> variable =
                address -> variables.computeIfAbsent(Cell.at(address), Cell::newVariable);
        List<Stmt> loaded = Stmts.rewriteExpressions(
                body,
                expr -> expr instanceof Expr.Load(Address address) && arrays.contains(address.memory())
                        ? variable.apply(address).read()
                        : expr);
        return Stmts.map(
                loaded,
                stmt -> stmt instanceof Stmt.Store store
                                && arrays.contains(store.address().memory())
                        ? new Stmt.Assign(
                                store.origin(),
                                variable.apply(store.address()),
                                Exprs.cast(store.address().element(), store.value()))
                        : stmt);
    }
}
