package dev.weft.backend.cpu.reference;

import dev.weft.backend.Dispatch;
import dev.weft.spi.KernelDescription.Feature;

/**
 * A launch's geometry. Items are numbered group by group, padding included. A stamp is such a number in its low bits,
 * and above them the time on the clock of the item's group; 0 is no stamp.
 */
final class Grid {
    final long width;
    final int height;
    final int depth;
    final int groupWidth;
    final int groupHeight;
    final int groupDepth;
    final int groupSize;
    final int subGroupSize;
    final long groupsAcross;
    final long groupsDown;
    final long groupCount;
    final boolean runsPadding;

    private final int numberBits;

    Grid(Dispatch dispatch) {
        width = dispatch.size(0);
        height = (int) dispatch.size(1);
        depth = (int) dispatch.size(2);
        groupWidth = dispatch.groupSize(0);
        groupHeight = dispatch.groupSize(1);
        groupDepth = dispatch.groupSize(2);
        groupSize = groupWidth * groupHeight * groupDepth;
        subGroupSize = dispatch.subGroupSize();
        groupsAcross = dispatch.groupCount(0);
        groupsDown = dispatch.groupCount(1);
        groupCount = groupsAcross * groupsDown * dispatch.groupCount(2);
        runsPadding = dispatch.kernel().facts().uses(Feature.GROUPS);
        numberBits = Long.SIZE - Long.numberOfLeadingZeros(groupCount * groupSize);
    }

    long size() {
        return width * height * depth;
    }

    boolean hasOneRow() {
        return height == 1 && depth == 1 && groupSize == groupWidth;
    }

    long stamp(long number, long time) {
        return (time << numberBits) | number;
    }

    long numberOf(long stamp) {
        return stamp & ((1L << numberBits) - 1);
    }

    long timeOf(long stamp) {
        return stamp >>> numberBits;
    }

    long firstInGroup(long number) {
        return number - number % groupSize;
    }

    long firstInSubGroup(long number) {
        return number - number % groupSize % subGroupSize;
    }
}
