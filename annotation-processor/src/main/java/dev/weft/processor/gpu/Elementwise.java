package dev.weft.processor.gpu;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A {@code WorkItem} kernel in which each item does nothing but load and store its own element of some arrays. Every
 * item accesses each of them, whichever way its branches go.
 *
 * @param positions for each array, what it is indexed by: the item's index, or its x coordinate
 * @param toleratesAliases whether all loads may come first, and all stores last, even if two of the arrays are the same.
 *     Arrays that overlap in any other way make items race
 */
record Elementwise(List<Memory> loaded, List<Memory> stored, Map<Memory, Expr> positions, boolean toleratesAliases) {

    private record Access(Memory memory, boolean stores) {}

    static Optional<Elementwise> of(KernelIr kernel, int largest) {
        List<Stmt> body = kernel.body();
        if (kernel.hasGroups()
                || Stmts.size(body) > largest
                || !Stmts.walk(body).allMatch(Elementwise::isPlain)) {
            return Optional.empty();
        }
        return positions(body).flatMap(positions -> of(body, positions));
    }

    private static Optional<Elementwise> of(List<Stmt> body, Map<Memory, Expr> positions) {
        List<Memory> loaded =
                MemoryUse.read(body).stream().filter(Memory::isGlobal).toList();
        List<Memory> stored =
                MemoryUse.written(body).stream().filter(Memory::isGlobal).toList();
        Set<Access> certain = certain(body);
        return !stored.isEmpty()
                        && loaded.stream().allMatch(memory -> certain.contains(new Access(memory, false)))
                        && stored.stream().allMatch(memory -> certain.contains(new Access(memory, true)))
                ? Optional.of(new Elementwise(
                        loaded, stored, positions, stored.size() == 1 && !loadsAfterStore(body, stored.getFirst())))
                : Optional.empty();
    }

    List<Memory> all() {
        return Stream.concat(loaded.stream(), stored.stream()).distinct().toList();
    }

    private static boolean loadsAfterStore(List<Stmt> body, Memory stored) {
        return Stmts.walk(body)
                .dropWhile(stmt -> !(stmt instanceof Stmt.Store store
                        && store.address().memory().equals(stored)))
                .skip(1)
                .flatMap(MemoryUse::read)
                .anyMatch(memory -> memory.isGlobal() && !memory.equals(stored));
    }

    /** A kernel with a loop is seldom held back by memory, and would miss the threads. */
    private static boolean isPlain(Stmt stmt) {
        return stmt instanceof Stmt.Assign
                || stmt instanceof Stmt.Store
                || stmt instanceof Stmt.If
                || stmt instanceof Stmt.Block
                || stmt instanceof Stmt.Exit;
    }

    /** Empty unless each array has elements that vectors can hold, and is always indexed by the same position. */
    private static Optional<Map<Memory, Expr>> positions(List<Stmt> body) {
        Map<Variable, Expr> definitions = Stmts.walk(body, Stmt.Assign.class)
                .filter(assign -> !assign.target().isMutable())
                .collect(Collectors.toMap(Stmt.Assign::target, Stmt.Assign::value));
        Map<Memory, Expr> positions = new HashMap<>();
        for (Address address : Stmts.walk(body).flatMap(Stmts::addresses).toList()) {
            Memory memory = address.memory();
            Expr index = source(address.index(), definitions);
            if (memory.isGlobal()
                    && (memory.holdsRecords()
                            || memory.elementBytes() < Integer.BYTES
                            || !Row.POSITIONS.contains(index)
                            || !positions.computeIfAbsent(memory, _ -> index).equals(index))) {
                return Optional.empty();
            }
        }
        return Optional.of(positions);
    }

    /** Looks through names, and through conversions between integers. */
    private static Expr source(Expr index, Map<Variable, Expr> definitions) {
        return switch (index) {
            case Expr.Read(Variable variable)
            when definitions.containsKey(variable) -> source(definitions.getOrDefault(variable, index), definitions);
            case Expr.Apply apply
            when apply.op() == Op.CONVERT && apply.type().isInteger() -> source(apply.first(), definitions);
            default -> index;
        };
    }

    /** The accesses that are made on every path. */
    private static Set<Access> certain(List<Stmt> body) {
        Set<Access> accesses = new HashSet<>();
        for (Stmt stmt : body) {
            Stmts.operands(stmt).forEach(operand -> accesses.addAll(certain(operand)));
            switch (stmt) {
                case Stmt.Store store -> accesses.add(new Access(store.address().memory(), true));
                case Stmt.If branch -> accesses.addAll(common(certain(branch.then()), certain(branch.otherwise())));
                case Stmt.Block block -> accesses.addAll(certain(block.body()));
                default -> {}
            }
            if (!Flow.escapes(List.of(stmt)).isEmpty()) {
                break;
            }
        }
        return accesses;
    }

    private static Set<Access> certain(Expr expr) {
        Set<Access> accesses = new HashSet<>();
        switch (expr) {
            case Expr.Load(Address address) -> accesses.add(new Access(address.memory(), false));
            case Expr.Select select -> {
                accesses.addAll(certain(select.condition()));
                accesses.addAll(common(certain(select.ifTrue()), certain(select.ifFalse())));
            }
            default -> expr.operands().forEach(operand -> accesses.addAll(certain(operand)));
        }
        return accesses;
    }

    private static Set<Access> common(Set<Access> one, Set<Access> other) {
        return one.stream().filter(other::contains).collect(Collectors.toSet());
    }
}
