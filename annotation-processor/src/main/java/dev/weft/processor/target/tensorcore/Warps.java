package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.Layout;
import dev.weft.processor.tile.TileUse;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The grid of warps that compute. Each has 16 rows at a time, and if there are several across, 32 columns. */
record Warps(int down, int across) {
    static final int LANES = 32;
    static final int ROWS = 16;
    static final int COLUMNS = 32;

    /** The warps that Hopper's instruction takes. */
    static final int IN_A_WARPGROUP = 4;

    private static final int MOST = 8;

    /** Of one tile, in a thread. */
    private static final int MOST_REGISTERS = 192;

    /** The grid whose warps each load least for their products, of those that the kernel's shapes allow. */
    static Optional<Warps> of(List<Stmt> body, boolean inWarpgroups) {
        List<Stmt.Tile> products = TileUse.all(body, TileOp.MMA);
        Set<Variable> streamed =
                TileUse.streamed(body).stream().map(Stmt.Tile::result).collect(Collectors.toSet());
        List<Type.Tile> held = Stmts.assigned(body).stream()
                .filter(tile -> tile.type() instanceof Type.Tile && !streamed.contains(tile))
                .map(tile -> (Type.Tile) tile.type())
                .toList();
        boolean needsWholeRows = inWarpgroups
                || !TileUse.all(body, TileOp.REDUCE_ROWS).isEmpty()
                || !streamed.containsAll(TileUse.factors(body, 1));
        return powersOfTwo(MOST)
                .flatMap(down -> powersOfTwo(needsWholeRows ? 1 : MOST / down).map(across -> new Warps(down, across)))
                .filter(warps -> !inWarpgroups || warps.down >= IN_A_WARPGROUP)
                .filter(warps -> products.stream().allMatch(each -> each.type().rows() % (ROWS * warps.down) == 0))
                .filter(warps -> held.stream().allMatch(warps::holds))
                .min(Comparator.comparingInt(warps -> products.stream()
                        .mapToInt(each ->
                                each.type().rows() / warps.down + each.type().columns() / warps.across)
                        .sum()));
    }

    private static Stream<Integer> powersOfTwo(int most) {
        return Stream.iterate(1, power -> power <= most, power -> 2 * power);
    }

    private boolean holds(Type.Tile type) {
        Expr any = Exprs.ofInt(0);
        return (across == 1 || type.columns() == 1 || type.columns() % (COLUMNS * across) == 0)
                && layout(any, any).slots(type) <= MOST_REGISTERS;
    }

    int count() {
        return down * across;
    }

    Expr firstRow(Expr warp) {
        return Emitter.and(warp, down - 1).times(ROWS);
    }

    Expr firstColumn(Expr warp) {
        return Emitter.quotient(warp, down).times(across == 1 ? 0 : COLUMNS);
    }

    /** As the instructions have their sums: in each block of 16 x 8, a lane has two neighbours in rows that are 8 apart. */
    Layout layout(Expr warp, Expr lane) {
        return new Layout(
                new Layout.Axis(firstRow(warp).plus(Emitter.quotient(lane, 4)), List.of(8), ROWS * down),
                new Layout.Axis(
                        firstColumn(warp).plus(Emitter.and(lane, 3).times(2)),
                        across == 1 ? List.of(1) : List.of(1, 8, 16),
                        across == 1 ? 8 : COLUMNS * across));
    }
}
