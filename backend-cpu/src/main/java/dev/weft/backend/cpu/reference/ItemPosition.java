package dev.weft.backend.cpu.reference;

import dev.weft.GroupItem;

/** Where an item is. */
abstract class ItemPosition extends Scheduler.Task implements GroupItem {
    final Group group;
    final Grid grid;

    /** In the {@link Grid}'s numbering. */
    final long number;

    private final int localIndex;

    ItemPosition(Group group, int localIndex) {
        this.group = group;
        this.grid = group.execution.grid;
        this.number = group.team.first + localIndex;
        this.localIndex = localIndex;
    }

    @Override
    public long index() {
        if (inRange() || grid.hasOneRow()) {
            return wideX() + grid.width * (y() + (long) grid.height * z());
        }
        return size() + number;
    }

    @Override
    public boolean inRange() {
        return wideX() < grid.width && y() < grid.height && z() < grid.depth;
    }

    @Override
    public long size() {
        return grid.size();
    }

    @Override
    public int x() {
        return (int) wideX();
    }

    @Override
    public int y() {
        return group.y * grid.groupHeight + localY();
    }

    @Override
    public int z() {
        return group.z * grid.groupDepth + localZ();
    }

    @Override
    public int sizeX() {
        return (int) grid.width;
    }

    @Override
    public int sizeY() {
        return grid.height;
    }

    @Override
    public int sizeZ() {
        return grid.depth;
    }

    @Override
    public int localIndex() {
        return localIndex;
    }

    @Override
    public int localX() {
        return localIndex % grid.groupWidth;
    }

    @Override
    public int localY() {
        return localIndex / grid.groupWidth % grid.groupHeight;
    }

    @Override
    public int localZ() {
        return localIndex / (grid.groupWidth * grid.groupHeight);
    }

    @Override
    public long groupIndex() {
        return group.index;
    }

    @Override
    public int groupX() {
        return (int) group.x;
    }

    @Override
    public int groupY() {
        return group.y;
    }

    @Override
    public int groupZ() {
        return group.z;
    }

    @Override
    public int groupSize() {
        return grid.groupSize;
    }

    @Override
    public int groupSizeX() {
        return grid.groupWidth;
    }

    @Override
    public int groupSizeY() {
        return grid.groupHeight;
    }

    @Override
    public int groupSizeZ() {
        return grid.groupDepth;
    }

    @Override
    public long groupCount() {
        return grid.groupCount;
    }

    private long wideX() {
        return group.x * grid.groupWidth + localX();
    }
}
