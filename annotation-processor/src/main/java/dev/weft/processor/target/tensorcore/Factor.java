package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.Window;
import java.util.function.Consumer;

/** A tile in shared memory. Which way it lies follows its view, so that it is copied without being transposed. */
record Factor(Type.Tile type, Expr address, Expr isColumnMajor) {
    /** The instructions take bytes only with the depth along their lines. */
    static Expr isColumnMajor(Type.Tile type, boolean isRight, Window view) {
        return type.isNarrowFloat()
                ? Exprs.and(
                        view.rows().stride().is(Op.EQUAL, 1),
                        view.columns().stride().is(Op.NOT_EQUAL, 1))
                : Exprs.ofBoolean(isRight);
    }

    /**
     * One way that a factor may lie.
     *
     * @param isDepthMajor whether its lines run along the depth of the product
     */
    record Lie(SwizzledTile tile, Expr address, boolean isDepthMajor) {}

    /** Emits the body for each way. */
    void split(Emitter code, boolean isRight, Consumer<Lie> body) {
        code.split(
                isColumnMajor,
                byColumns -> body.accept(new Lie(SwizzledTile.of(type, byColumns), address, byColumns == isRight)));
    }
}
