package dev.weft.processor.cpu;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.opt.RemoveDeadCode;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Makes a variable of each element of a small private array, unrolling the loops that index it. Drivers do the same;
 * the JIT would leave the array in memory, and read it again after every store to an array of its type.
 */
final class SplitPrivateArrays {

    private SplitPrivateArrays() {}

    static List<Stmt> apply(List<Stmt> body, CpuCosts costs) {
        Set<Memory> small = MemoryUse.all(body).stream()
                .filter(memory -> memory.space() == Memory.Space.PRIVATE
                        && !memory.holdsRecords()
                        && memory.unit().promoted() == memory.unit()
                        && memory.fixedLength() <= costs.splitLength())
                .collect(Collectors.toSet());
        if (small.isEmpty()) {
            return body;
        }
        List<Stmt> unrolled =
                UnrollLoops.apply(body, costs, loop -> !Collections.disjoint(MemoryUse.all(loop.body()), small));
        Stmts.walk(unrolled, Stmt.Atomic.class)
                .forEach(atomic -> small.remove(atomic.address().memory()));
        Stmts.walk(unrolled)
                .flatMap(Stmts::addresses)
                .filter(address -> !(address.index() instanceof Expr.Constant))
                .forEach(address -> small.remove(address.memory()));
        return small.isEmpty() ? body : RemoveDeadCode.apply(split(unrolled, small));
    }

    private record Element(Memory array, long index) {
        Variable newVariable() {
            return Variable.mutable(array.name() + "_" + index, Type.of(array.unit()));
        }
    }

    private static List<Stmt> split(List<Stmt> body, Set<Memory> arrays) {
        Map<Element, Variable> variables = new HashMap<>();
        Function<Address, Variable> variable = address -> variables.computeIfAbsent(
                new Element(address.memory(), ((Expr.Constant) address.index()).bits()), Element::newVariable);
        List<Stmt> loaded = Stmts.rewriteExpressions(
                body,
                expr -> expr instanceof Expr.Load(Address address) && arrays.contains(address.memory())
                        ? variable.apply(address).read()
                        : expr);
        return Stmts.map(
                loaded,
                stmt -> stmt instanceof Stmt.Store store
                                && arrays.contains(store.address().memory())
                        ? new Stmt.Assign(store.origin(), variable.apply(store.address()), store.value())
                        : stmt);
    }
}
