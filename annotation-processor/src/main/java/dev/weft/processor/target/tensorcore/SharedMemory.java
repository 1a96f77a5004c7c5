package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.tile.TileUse;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a group keeps in shared memory, in order: scratch for tiles that leave the registers, a ring for each load of the producers,
 * and the rings' barriers.
 */
record SharedMemory(int scratchBytes, List<Site> sites) {
    /** That any GPU gives a group. */
    static final int MOST_BYTES = 227 * 1024;

    /** That every GPU from compute capability 8.0 gives. */
    private static final int USUAL_BYTES = 99 * 1024;

    private static final int MOST_STAGES = 6;

    /** One stage is being read and one awaited, so with fewer none would be filling. */
    private static final int STAGES_TO_OVERLAP = 3;

    /**
     * A load that the producers make.
     *
     * @param isOverlapped whether a product of its last tile may still be running when it loads the next
     */
    record Site(Variable tile, int stages, boolean isOverlapped) {
        int slotBytes() {
            return SwizzledTile.bytes((Type.Tile) tile.type());
        }
    }

    /** Tiles on their way to the registers get rings too, unless that leaves too few stages to keep a loop fed. */
    static SharedMemory of(List<Stmt> body, boolean isHopper) {
        List<Variable> fetched = TileUse.besideProducts(body).stream()
                .filter(load -> SwizzledTile.suits(load.type()))
                .map(Stmt.Tile::result)
                .toList();
        SharedMemory plan = of(body, isHopper, fetched);
        return fetched.isEmpty() || plan.sites.stream().anyMatch(site -> site.stages > 1)
                ? plan
                : of(body, isHopper, List.of());
    }

    /** The loads of the innermost loops get as many stages as fit. */
    private static SharedMemory of(List<Stmt> body, boolean isHopper, List<Variable> fetched) {
        List<Variable> streamed =
                TileUse.streamed(body).stream().map(Stmt.Tile::result).toList();
        List<Variable> produced =
                Stream.concat(streamed.stream(), fetched.stream()).toList();
        Set<Variable> repeated = new HashSet<>();
        Set<Variable> overlapped = new HashSet<>();
        Stmts.walk(body, Stmt.Loop.class).forEach(loop -> {
            if (Stmts.walk(loop.body(), Stmt.Loop.class)
                    .allMatch(inner -> Collections.disjoint(Stmts.assigned(inner.body()), produced))) {
                repeated.addAll(Stmts.assigned(loop.body()));
            }
            if (isHopper && onlyAccumulates(loop, streamed)) {
                overlapped.addAll(Stmts.assigned(loop.body()));
            }
        });
        int scratch = Stmts.walk(body, Stmt.Tile.class)
                .mapToInt(tile -> scratchBytes(tile, streamed))
                .max()
                .orElse(0);
        for (int stages = MOST_STAGES; ; stages--) {
            int depth = stages;
            SharedMemory plan = new SharedMemory(
                    Math.ceilDiv(scratch, SwizzledTile.ALIGNMENT) * SwizzledTile.ALIGNMENT,
                    produced.stream()
                            .map(tile -> new Site(
                                    tile,
                                    repeated.contains(tile) ? depth : 1,
                                    overlapped.contains(tile) && depth >= STAGES_TO_OVERLAP))
                            .toList());
            if (stages == 1 || plan.bytes() <= (isHopper ? MOST_BYTES : USUAL_BYTES)) {
                return plan;
            }
        }
    }

    /** Whether each iteration does nothing with tiles but load factors, and add their products in place. */
    private static boolean onlyAccumulates(Stmt.Loop loop, List<Variable> streamed) {
        List<Stmt> body = loop.body();
        return body.stream().anyMatch(stmt -> Stmts.is(TileOp.MMA, stmt))
                && Flow.escapes(body).isEmpty()
                && body.stream().allMatch(stmt -> switch (stmt) {
                    case Stmt.Tile product
                    when product.op() == TileOp.MMA ->
                        product.result().equals(product.tile(0))
                                && streamed.containsAll(List.of(product.tile(1), product.tile(2)));
                    case Stmt.Tile load -> load.op() == TileOp.LOAD && streamed.contains(load.result());
                    default ->
                        Stmts.walk(List.of(stmt))
                                .noneMatch(inner -> TileUse.isOnTiles(inner) || inner instanceof Stmt.Fault);
                });
    }

    private static int scratchBytes(Stmt.Tile tile, List<Variable> streamed) {
        if (tile.op() == TileOp.TRANSPOSE) {
            return tile.type().columns() * (tile.type().rows() + 1) * Integer.BYTES;
        }
        return tile.op() != TileOp.MMA
                ? 0
                : IntStream.of(1, 2)
                        .filter(side ->
                                !streamed.contains(tile.tile(side)) && !(side == 1 && staysInRegisters(tile.tile(1))))
                        .map(side ->
                                SwizzledTile.bytes((Type.Tile) tile.tile(side).type()))
                        .sum();
    }

    /** Whether a left factor that is in registers is laid out as the instructions want it. */
    static boolean staysInRegisters(Variable left) {
        return ((Type.Tile) left.type()).isNarrowFloat();
    }

    /** The tiles that a loop loads through several stages. */
    List<Variable> repeated() {
        return sites.stream().filter(site -> site.stages > 1).map(Site::tile).toList();
    }

    int ringBytes() {
        return sites.stream().mapToInt(site -> site.stages * site.slotBytes()).sum();
    }

    /** With room to align its start. */
    int bytes() {
        return SwizzledTile.ALIGNMENT
                + scratchBytes
                + ringBytes()
                + sites.stream()
                        .mapToInt(site -> site.stages * Ring.BARRIER_BYTES)
                        .sum();
    }
}
