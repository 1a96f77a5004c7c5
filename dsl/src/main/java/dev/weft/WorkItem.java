package dev.weft;

/**
 * One point of a launch's {@link Range}. A kernel that takes a {@code WorkItem} runs exactly once for each point, in any
 * order and any grouping.
 *
 * <p>Only Weft implements this interface; releases add methods to it.
 */
public interface WorkItem {
    /** This item's place in the range: {@code x + sizeX * (y + sizeY * z)}. */
    long index();

    /** The number of points in the range. */
    long size();

    /** The coordinate that varies fastest. A kernel that calls this is refused a range wider than an {@code int}. */
    int x();

    /** The second coordinate: 0 in a one-dimensional range. */
    int y();

    /** The third coordinate: 0 in a range of one or two dimensions. */
    int z();

    /** The range's width. A kernel that calls this is refused a range wider than an {@code int}. */
    int sizeX();

    /** The range's height. */
    int sizeY();

    /** The range's depth. */
    int sizeZ();

    /** Orders this item's earlier memory accesses before its later ones, as seen from any group. */
    void fence();

    /**
     * Prints to {@code System.out} as {@link String#format} would in the root locale. The text appears when the launch
     * is next waited for, in the order of {@link #index()}.
     *
     * @param format a constant
     * @param arguments primitive values
     */
    void printf(String format, Object... arguments);
}
