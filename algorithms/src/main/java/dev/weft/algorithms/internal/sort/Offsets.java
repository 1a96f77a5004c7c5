package dev.weft.algorithms.internal.sort;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.LongArray;

/** How a group of a {@link RadixPass} learns which tile is its own, and where its keys of each digit go. It has an item for each digit. */
@DeviceCode
sealed interface Offsets permits Offsets.Scanned, Chain {
    long takeTile(GroupItem it);

    /** Says how many of the tile's keys have the item's digit. */
    void post(GroupItem it, long tile, int count);

    /** Where the first of those goes. */
    long start(GroupItem it, long tile, int count);

    /** Earlier launches have counted each tile's digits, and scanned the counts by digit and then by tile. */
    record Scanned(LongArray starts) implements Offsets {
        @Override
        public long takeTile(GroupItem it) {
            return it.groupIndex();
        }

        @Override
        public void post(GroupItem it, long tile, int count) {}

        @Override
        public long start(GroupItem it, long tile, int count) {
            return starts.get(it.localIndex() * it.groupCount() + tile);
        }
    }
}
