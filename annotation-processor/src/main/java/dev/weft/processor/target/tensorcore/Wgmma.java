package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.Fragment;
import dev.weft.processor.tile.TileUse;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Products by Hopper's {@code wgmma}, which reads its factors from shared memory by itself, and runs on meanwhile. */
final class Wgmma extends Consumers {
    /** Of one instruction. */
    private static final int ROWS = Warps.IN_A_WARPGROUP * Warps.ROWS;

    /** A descriptor has addresses and strides of 18 bits, without the lowest 4. */
    private static final int ADDRESS_MASK = (1 << 18) - 1;

    private final Set<Variable> zeros;

    /** The sums of the products that the loop being emitted leaves running. */
    private final Set<Variable> running = new LinkedHashSet<>();

    private boolean overlaps;

    Wgmma(KernelIr kernel, Group group) {
        super(kernel, group);
        zeros = TileUse.all(kernel.body(), TileOp.MAP).stream()
                .filter(map -> !map.result().isMutable()
                        && map.lambda().getFirst() instanceof Stmt.Return(Origin _, Expr.Constant value)
                        && value.bits() == 0)
                .map(Stmt.Tile::result)
                .collect(Collectors.toSet());
    }

    @Override
    protected void scalar(Stmt stmt, UnaryOperator<List<Stmt>> expansion) {
        if (!(stmt instanceof Stmt.Loop loop) || loop.body().stream().noneMatch(this::isOverlappedLoad)) {
            super.scalar(stmt, expansion);
            return;
        }
        overlaps = true;
        super.scalar(loop.withHint(Stmt.Hint.ROLLED), expansion);
        overlaps = false;
        await(0, List.copyOf(running));
        running.clear();
    }

    private boolean isOverlappedLoad(Stmt stmt) {
        return Stmts.targets(stmt).stream()
                .flatMap(tile -> group.ring(tile).stream())
                .anyMatch(ring -> ring.site.isOverlapped());
    }

    @Override
    void accumulate(Stmt.Tile product, Fragment sum, Left left, Factor.Lie right) {
        Type.Tile type = sum.type();
        String factors = Ptx.typeOf((Type.Tile) product.tile(1).type());
        boolean isReal = type.element() == Type.FLOAT;
        String opcode = "wgmma.mma_async.sync.aligned.m64n" + type.columns() + (isReal ? "k16.f32." : "k32.s32.")
                + factors + "." + factors;
        ptx.update("wgmma.fence.sync.aligned", sum.variables(), List.of());
        for (int step = 0; step < steps(product); step++) {
            for (int block = 0; block < blocks(type); block++) {
                List<Variable> sums = new ArrayList<>();
                for (int pair = 0; 2 * pair < layout.columns().slots(type.columns()); pair++) {
                    sums.addAll(sums(sum, block, pair));
                }
                List<Expr> operands = new ArrayList<>(
                        switch (left) {
                            case InRegisters(List<List<List<Expr>>> words) ->
                                words.get(step).get(block);
                            case InMemory(Factor.Lie lie) ->
                                List.of(descriptor(
                                        lie,
                                        Emitter.quotient(group.warp, Warps.IN_A_WARPGROUP)
                                                .times(ROWS),
                                        block * layout.rows().period(),
                                        step));
                        });
                StringJoiner text = new StringJoiner(", ", opcode + " ", "")
                        .add(Ptx.vector(0, sums.size()))
                        .add(left instanceof InMemory ? "$" + sums.size() : Ptx.vector(sums.size(), operands.size()))
                        .add("$" + (sums.size() + operands.size()))
                        .add(step == 0 && zeros.contains(product.tile(0)) ? "0" : "1");
                operands.add(descriptor(right, Exprs.ofInt(0), 0, step));
                if (isReal) {
                    // Neither factor is negated.
                    text.add("1, 1");
                    if (left instanceof InMemory(Factor.Lie lie)) {
                        text.add(lie.isDepthMajor() ? "0" : "1");
                    }
                    text.add(right.isDepthMajor() ? "0" : "1");
                }
                ptx.update(text.toString(), sums, operands);
            }
        }
        ptx.run("wgmma.commit_group.sync.aligned");
    }

    /**
     * Of one step along the depth, from a row of a left factor or a column of a right one. It has the address, the
     * distance between panels, that between groups of eight lines, and the panels' width.
     */
    private Expr descriptor(Factor.Lie lie, Expr warpsFirst, int further, int step) {
        SwizzledTile tile = lie.tile();
        BiFunction<Expr, Integer, Expr> offset = (across, depth) -> lie.isDepthMajor()
                ? tile.plain(across, Exprs.ofInt(depth))
                : tile.plain(Exprs.ofInt(depth / Short.BYTES), across.times(Short.BYTES));
        Expr start = Emitter.and(lie.address().plus(offset.apply(warpsFirst, 0)), ADDRESS_MASK);
        Expr distance = offset.apply(Exprs.ofInt(further), step * SwizzledTile.DEPTH_BYTES);
        int leading = lie.isDepthMajor() ? 1 : tile.panelBytes() / SwizzledTile.CHUNK;
        Expr low = Emitter.quotient(start, SwizzledTile.CHUNK)
                .plus(Emitter.quotient(distance, SwizzledTile.CHUNK).plus(leading << Short.SIZE));
        int swizzle = switch (tile.width()) {
            case 128 -> 1;
            case 64 -> 2;
            default -> 3;
        };
        Expr high = Exprs.ofInt(swizzle << 30 | 8 * tile.width() / SwizzledTile.CHUNK);
        return ptx.value("descriptor", Type.LONG, "mov.b64 $0, {$1, $2}", low, high);
    }

    @Override
    void finish(Stmt.Tile product, Fragment sum) {
        running.addAll(overlaps ? sum.variables() : List.of());
        await(overlaps ? 1 : 0, sum.variables());
    }

    /** Until only so many products are still running. */
    private void await(int products, List<Variable> sums) {
        ptx.update("wgmma.wait_group.sync.aligned " + products, sums, List.of());
    }
}
