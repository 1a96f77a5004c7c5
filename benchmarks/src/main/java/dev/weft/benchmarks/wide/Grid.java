package dev.weft.benchmarks.wide;

import dev.weft.Range;
import java.util.List;
import java.util.stream.IntStream;

/** What a kernel is launched over, in Weft's terms and in CUDA's. */
public record Grid(Unit unit, List<Integer> extents) {
    private static final int WARP = 32;

    /** What each point of the extents gets. */
    enum Unit {
        ITEM,
        ITEM_OF_TILE,
        WARP,
        GROUP
    }

    public static Grid items(Integer... extents) {
        return new Grid(Unit.ITEM, List.of(extents));
    }

    /** Items in square groups. */
    public static Grid tiles(int width, int height) {
        return new Grid(Unit.ITEM_OF_TILE, List.of(width, height));
    }

    /** Weft's kernel strides over the tasks, so that its sub-groups may have any size. */
    public static Grid warps(int tasks) {
        return new Grid(Unit.WARP, List.of(tasks));
    }

    public static Grid groups(int count) {
        return new Grid(Unit.GROUP, List.of(count));
    }

    Range range() {
        return switch (extents.size()) {
            case 1 -> unit == Unit.GROUP ? Range.ofGroups(along(0)) : Range.of(along(0));
            case 2 -> Range.of(along(0), along(1));
            default -> Range.of(along(0), along(1), along(2));
        };
    }

    /** The block of a twin that was built with that {@code BLOCK}, as {@code common.cuh} expects it. */
    int[] block(int size) {
        if (unit == Unit.ITEM_OF_TILE) {
            return new int[] {size / 16, size / 16, 1};
        }
        return extents.size() == 1 ? new int[] {size, 1, 1} : new int[] {WARP, size / WARP, 1};
    }

    int[] blocks(int size) {
        int[] block = block(size);
        return IntStream.range(0, 3)
                .map(axis -> unit == Unit.GROUP ? along(axis) : Math.ceilDiv(along(axis), block[axis]))
                .toArray();
    }

    private int along(int axis) {
        return axis < extents.size() ? extents.get(axis) * (unit == Unit.WARP ? WARP : 1) : 1;
    }
}
