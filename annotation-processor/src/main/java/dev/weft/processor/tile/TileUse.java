package dev.weft.processor.tile;

import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a kernel uses its tiles and its arrays. */
public final class TileUse {
    private TileUse() {}

    public static List<Stmt.Tile> all(List<Stmt> body, TileOp op) {
        return Stmts.walk(body, Stmt.Tile.class).filter(tile -> tile.op() == op).toList();
    }

    /** Whether it assigns a tile, or stores one. */
    public static boolean isOnTiles(Stmt stmt) {
        return stmt instanceof Stmt.Tile
                || (stmt instanceof Stmt.Assign copy && copy.target().type() instanceof Type.Tile);
    }

    public static Stream<Stmt> outsideLambdas(List<Stmt> body) {
        return Stmts.walk(Stmts.map(body, stmt -> stmt instanceof Stmt.Tile tile ? tile.withLambda(List.of()) : stmt));
    }

    /** The global arrays from which the statement itself reads numbers. */
    static Stream<Memory> scalarReads(Stmt stmt) {
        return (stmt instanceof Stmt.Tile ? Stmts.operands(stmt).stream().flatMap(Exprs::loads) : MemoryUse.read(stmt))
                .filter(Memory::isGlobal);
    }

    /**
     * The loads that a route may run ahead of the rest, straight into local memory: those of factors that have no other
     * use. Tensor cores take bytes in one order for each side, so those must keep to a side.
     */
    public static List<Stmt.Tile> streamed(List<Stmt> body) {
        Set<Variable> otherwiseUsed = new HashSet<>();
        Stmts.walk(body)
                .forEach(stmt -> (stmt instanceof Stmt.Tile product && product.op() == TileOp.MMA
                                ? Stream.of(product.tile(0))
                                : Stmts.reads(stmt))
                        .forEach(otherwiseUsed::add));
        Set<Variable> left = factors(body, 1);
        Set<Variable> right = factors(body, 2);
        Set<Memory> written = MemoryUse.written(body);
        Set<Variable> late = loadedAfterStores(body);
        return all(body, TileOp.LOAD).stream()
                .filter(load -> {
                    Variable tile = load.result();
                    boolean isFactor = load.type().primitive() == Primitive.BYTE
                            ? left.contains(tile) != right.contains(tile)
                            : left.contains(tile) || right.contains(tile);
                    return isFactor
                            && !tile.isMutable()
                            && !otherwiseUsed.contains(tile)
                            && !(late.contains(tile) && written.contains(Window.memoryOf(load)));
                })
                .toList();
    }

    /** The other loads of loops that multiply. A route may run these ahead too, since no store comes before them. */
    public static List<Stmt.Tile> besideProducts(List<Stmt> body) {
        List<Stmt.Tile> streamed = streamed(body);
        Set<Variable> late = loadedAfterStores(body);
        Set<Variable> inLoops = Stmts.walk(body, Stmt.Loop.class)
                .filter(loop -> !all(loop.body(), TileOp.MMA).isEmpty())
                .flatMap(loop -> Stmts.assigned(loop.body()).stream())
                .collect(Collectors.toSet());
        return all(body, TileOp.LOAD).stream()
                .filter(load -> inLoops.contains(load.result()) && !late.contains(load.result()))
                .filter(load -> !load.result().isMutable() && !streamed.contains(load))
                .toList();
    }

    /** The left factors of all products for 1, and the right ones for 2. */
    public static Set<Variable> factors(List<Stmt> body, int operand) {
        return all(body, TileOp.MMA).stream()
                .map(product -> product.tile(operand))
                .collect(Collectors.toSet());
    }

    /** The arrays whose reads some route does not keep in order with the stores. A launch must not write to them. */
    public static Set<Memory> readAhead(List<Stmt> body) {
        Set<Variable> late = loadedAfterStores(body);
        return Stream.concat(
                        outsideLambdas(body).flatMap(TileUse::scalarReads),
                        streamed(body).stream()
                                .filter(load -> late.contains(load.result()))
                                .map(Window::memoryOf))
                .collect(Collectors.toSet());
    }

    private static Set<Variable> loadedAfterStores(List<Stmt> body) {
        return Stmts.walk(body)
                .dropWhile(stmt -> !Stmts.is(TileOp.STORE, stmt)
                        && !(stmt instanceof Stmt.Loop loop
                                && !all(loop.body(), TileOp.STORE).isEmpty()))
                .filter(stmt -> Stmts.is(TileOp.LOAD, stmt))
                .flatMap(load -> Stmts.targets(load).stream())
                .collect(Collectors.toSet());
    }
}
