package dev.weft.processor.ir;

/** What a {@link Stmt.Tile} does. */
public enum TileOp {
    /**
     * Its address is a view's first element. Its operands are the tile's start, the view's extent and its stride, for the
     * rows and then for the columns.
     */
    LOAD,
    /** As {@link #LOAD}, with the tile as the last operand. */
    STORE,
    TRANSPOSE,
    /** To the content of its target. */
    CONVERT,
    /** Its lambda takes a row, a column, and the element of each operand, of which there may be none. */
    MAP,
    /** Its lambda takes two elements. */
    REDUCE_ROWS,
    /** Of a sum and two factors. */
    MMA
}
