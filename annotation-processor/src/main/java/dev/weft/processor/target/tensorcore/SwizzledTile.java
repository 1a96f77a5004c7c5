package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import dev.weft.processor.tile.Emitter;

/**
 * How a factor lies in shared memory, as the copy engine writes it and tensor cores read it. Its lines are its rows or its
 * columns. They are cut into panels, and within a panel each line permutes its chunks, so that eight lines use all banks.
 */
record SwizzledTile(int lines, int lineBytes) {
    static final int CHUNK = 16;

    /** The pattern follows the address, and repeats after this at the latest. */
    static final int ALIGNMENT = 1024;

    /** What one instruction takes of the depth, in bytes. */
    static final int DEPTH_BYTES = 32;

    private static final int WIDEST = 128;

    static SwizzledTile of(Type.Tile type, boolean isColumnMajor) {
        Type.Tile lying = isColumnMajor ? type.transposed() : type;
        return new SwizzledTile(lying.rows(), lying.columns() * type.primitive().bytes());
    }

    /** Whether such a tile could be a factor, whichever way it lies. */
    static boolean suits(Type.Tile type) {
        int bytes = type.primitive().bytes();
        return bytes <= Short.BYTES
                && type.rows() * bytes % DEPTH_BYTES == 0
                && type.columns() * bytes % DEPTH_BYTES == 0;
    }

    /** The room for one. */
    static int bytes(Type.Tile type) {
        return Math.ceilDiv(type.bits() / Byte.SIZE, ALIGNMENT) * ALIGNMENT;
    }

    /** Of a panel, in bytes. */
    int width() {
        return Math.min(WIDEST, Integer.lowestOneBit(lineBytes));
    }

    int panels() {
        return lineBytes / width();
    }

    int panelBytes() {
        return lines * width();
    }

    /** The offset of a byte of a line, were no chunks permuted. */
    Expr plain(Expr line, Expr inLine) {
        return Emitter.quotient(inLine, width())
                .times(panelBytes())
                .plus(line.times(width()))
                .plus(Emitter.and(inLine, width() - 1));
    }

    Expr offset(Expr line, Expr inLine) {
        Expr turn = Emitter.and(Emitter.quotient(line, WIDEST / width()), width() / CHUNK - 1);
        return Exprs.binary(Op.XOR, plain(line, inLine), turn.times(CHUNK));
    }

    /** Moves an address on by a multiple of 8 lines, and by bytes that share no bit with its own place in its line. */
    Expr shifted(Expr address, int moreLines, int moreBytes) {
        return Exprs.binary(Op.XOR, address, Exprs.ofInt(moreBytes % width()))
                .plus(moreBytes / width() * (long) panelBytes() + (long) moreLines * width());
    }
}
