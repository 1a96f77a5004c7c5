package dev.weft.spi;

/** The numbers of one launch. Axes are 0 for x, 1 for y and 2 for z; an axis that the range lacks has size 1. */
public interface LaunchValues {
    /**
     * One word of the arguments. A scalar parameter is one word, holding its raw bits. An array is its offset and its
     * length; a view is its offset, the number of elements that it spans, its extents, then its strides.
     */
    long word(int index);

    /** The range's size on an axis. */
    long size(int axis);

    /** The group's size on an axis. */
    int groupSize(int axis);

    /** The sub-group size in force. */
    int subGroupSize();
}
