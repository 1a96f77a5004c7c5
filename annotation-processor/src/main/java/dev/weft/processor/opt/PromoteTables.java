package dev.weft.processor.opt;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Makes a table of each private array that is only ever its constant initialiser, as from an enum's {@code values()}.
 * Items then need no copies, and what they read from it is uniform.
 */
public final class PromoteTables {
    private PromoteTables() {}

    public static List<Stmt> apply(List<Stmt> body) {
        Map<Memory, List<Stmt.Store>> stores = Stmts.walk(body, Stmt.Store.class)
                .filter(store -> store.address().memory().space() == Memory.Space.PRIVATE)
                .collect(Collectors.groupingBy(store -> store.address().memory()));
        Map<Memory, Memory> tables = new HashMap<>();
        stores.forEach((array, all) -> table(array, all).ifPresent(table -> tables.put(array, table)));
        return Stmts.mapAddresses(
                Stmts.without(
                        body,
                        stmt -> stmt instanceof Stmt.Store store
                                && tables.containsKey(store.address().memory())),
                at -> new Address(tables.getOrDefault(at.memory(), at.memory()), at.element(), at.index()));
    }

    /** An array without an initialiser is cleared by a loop, so it never has just one store for each element. */
    private static Optional<Memory> table(Memory array, List<Stmt.Store> stores) {
        List<Expr.Constant> contents = new ArrayList<>();
        for (Stmt.Store store : stores) {
            if (!(store.value() instanceof Expr.Constant value)
                    || !store.address().index().equals(Exprs.ofInt(contents.size()))) {
                return Optional.empty();
            }
            contents.add(value);
        }
        return array.holdsRecords() || contents.size() != array.fixedLength() || contents.size() > Limits.TABLE_ELEMENTS
                ? Optional.empty()
                : Optional.of(new Memory(
                        array.name(),
                        Memory.Space.CONSTANT,
                        array.unit(),
                        array.elementBytes(),
                        array.length(),
                        contents));
    }
}
