package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.Fragment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Products by {@code mma.sync}, whose factors each warp loads into its registers. */
final class MmaSync extends Consumers {
    /** The side of the four matrices that {@code ldmatrix} loads. */
    private static final int EIGHT = 8;

    MmaSync(KernelIr kernel, Group group) {
        super(kernel, group);
    }

    @Override
    void accumulate(Stmt.Tile product, Fragment sum, Left left, Factor.Lie right) {
        String factors = Ptx.typeOf((Type.Tile) product.tile(1).type());
        String text = "mma.sync.aligned."
                + (factors.equals("s8")
                        ? "m16n8k32.row.col.s32.s8.s8.s32"
                        : "m16n8k16.row.col.f32." + factors + "." + factors + ".f32")
                + " " + String.join(", ", Ptx.vector(0, 4), Ptx.vector(4, 4), Ptx.vector(8, 2), Ptx.vector(0, 4));
        for (int step = 0; step < steps(product); step++) {
            List<List<Expr>> a = new ArrayList<>();
            for (int block = 0; block < blocks(sum.type()); block++) {
                a.add(
                        switch (left) {
                            case InRegisters(List<List<List<Expr>>> words) ->
                                words.get(step).get(block);
                            case InMemory(Factor.Lie lie) ->
                                load(
                                        lie,
                                        /* isRight= */ false,
                                        group.warps.firstRow(group.warp),
                                        block * layout.rows().period(),
                                        step);
                        });
            }
            for (int pair = 0; 2 * pair < layout.columns().slots(sum.type().columns()); pair += 2) {
                int column = distance(layout.columns(), Exprs.ofInt(2 * pair));
                List<Expr> b = load(right, /* isRight= */ true, group.warps.firstColumn(group.warp), column, step);
                for (int block = 0; block < a.size(); block++) {
                    for (int half = 0; half < 2; half++) {
                        List<Expr> operands = new ArrayList<>(a.get(block));
                        operands.addAll(b.subList(2 * half, 2 * half + 2));
                        ptx.update(text, sums(sum, block, pair + half), operands);
                    }
                }
            }
        }
    }

    /**
     * Sixteen rows of a left factor or columns of a right one, for one step along the depth. The words come in the order
     * that the product takes them, since it needs neighbouring registers: a left factor's by halves of the step, and a right
     * one's by eights of columns.
     */
    private List<Expr> load(Factor.Lie lie, boolean isRight, Expr warpsFirst, int further, int step) {
        SwizzledTile tile = lie.tile();
        Expr line = Emitter.and(group.lane, EIGHT - 1);
        Expr odd = Emitter.and(Emitter.quotient(group.lane, EIGHT), 1);
        Expr late = Emitter.quotient(group.lane, 2 * EIGHT);
        Expr across = warpsFirst.plus((isRight ? late : odd).times(EIGHT));
        Expr half = isRight ? odd : late;
        Expr address = lie.isDepthMajor()
                ? tile.shifted(
                        lie.address().plus(tile.offset(across.plus(line), half.times(SwizzledTile.CHUNK))),
                        further,
                        step * SwizzledTile.DEPTH_BYTES)
                : tile.shifted(
                        lie.address().plus(tile.offset(half.times(EIGHT).plus(line), across.times(Short.BYTES))),
                        step * 2 * EIGHT,
                        further * Short.BYTES);
        List<Variable> words = Stream.generate(() -> Variable.value("factor", Type.INT))
                .limit(4)
                .toList();
        ptx.emit(
                "ldmatrix.sync.aligned.m8n8.x4" + (lie.isDepthMajor() ? "" : ".trans") + ".shared.b16 "
                        + Ptx.vector(0, 4) + ", [$4]",
                words,
                List.of(address));
        return words.stream().map(Variable::read).toList();
    }

    @Override
    void finish(Stmt.Tile product, Fragment sum) {}
}
