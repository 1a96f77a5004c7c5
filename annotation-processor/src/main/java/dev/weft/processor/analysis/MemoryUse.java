package dev.weft.processor.analysis;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.AtomicOp;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which memories some statements touch, in the order in which they first do. */
public final class MemoryUse {
    private MemoryUse() {}

    public static Set<Memory> all(List<Stmt> body) {
        Set<Memory> all = new LinkedHashSet<>();
        Stmts.visit(body, stmt -> Stmts.visitMemories(stmt, all::add));
        return all;
    }

    public static List<Memory> in(List<Stmt> body, Predicate<Memory.Space> space) {
        return all(body).stream().filter(memory -> space.test(memory.space())).toList();
    }

    public static Set<Memory> read(List<Stmt> body) {
        return Stmts.walk(body).flatMap(MemoryUse::read).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    public static Stream<Memory> read(Stmt stmt) {
        return readsItsAddress(stmt)
                ? Stmts.memories(stmt)
                : Stmts.operands(stmt).stream().flatMap(Exprs::loads);
    }

    /** Every atomic counts as a read. */
    static boolean readsItsAddress(Stmt stmt) {
        return stmt instanceof Stmt.Atomic || stmt instanceof Stmt.LoadVector || Stmts.is(TileOp.LOAD, stmt);
    }

    /** How many elements the statement touches at its address. */
    static int width(Stmt stmt) {
        return switch (stmt) {
            case Stmt.LoadVector load -> load.targets().size();
            case Stmt.StoreVector store -> store.values().size();
            default -> 1;
        };
    }

    public static Set<Memory> written(List<Stmt> body) {
        Set<Memory> all = new LinkedHashSet<>();
        Stmts.visit(body, stmt -> {
            if (!(stmt instanceof Stmt.Assign) && !onlyLoads(stmt)) {
                Stmts.address(stmt).map(Address::memory).ifPresent(all::add);
            }
        });
        return all;
    }

    private static boolean onlyLoads(Stmt stmt) {
        return stmt instanceof Stmt.LoadVector
                || Stmts.is(TileOp.LOAD, stmt)
                || (stmt instanceof Stmt.Atomic atomic && atomic.op() == AtomicOp.LOAD_ACQUIRE);
    }
}
