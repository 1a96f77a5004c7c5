package dev.weft.test.reference;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocalMemoryTest extends OnReference {
    private static final int NOTHING = 0;
    private static final int BARRIER = 1;
    private static final int SUB_GROUP_BARRIER = 2;
    private static final int REDUCTION = 3;

    @Kernel(groupSize = 16, subGroupSize = 4, checked = false)
    static void swap(GroupItem it, int between, int partner, IntArray out) {
        IntArray tile = it.localInts(32);
        tile.set(it.localIndex(), it.localIndex()); // @store
        switch (between) {
            case BARRIER -> it.barrier();
            case SUB_GROUP_BARRIER -> it.subGroup().barrier();
            case REDUCTION -> out.set(it.index(), it.reduceInt(1, Integer::sum));
            default -> {}
        }
        out.set(it.index(), tile.get(it.localIndex() ^ partner)); // @load
    }

    @Test
    void aMissingBarrierIsARaceEvenThoughTheReadCameFirst() {
        LocalMemoryTestKernels.swap(device, Range.of(16), NOTHING, 1, zeros(16));
        assertRace("tile[1]", "store", 1, "load", 0);
    }

    @Test
    void aBarrierOrders() {
        assertSwaps(BARRIER, 15);
    }

    @Test
    void aSubGroupBarrierOrdersItsOwnLanesOnly() {
        assertSwaps(SUB_GROUP_BARRIER, 3);
        LocalMemoryTestKernels.swap(device, Range.of(16), SUB_GROUP_BARRIER, 4, zeros(16));
        assertRace("tile[4]", "load", 0, "store", 4);
    }

    @Test
    void aReductionOrdersNothing() {
        LocalMemoryTestKernels.swap(device, Range.of(16), REDUCTION, 1, zeros(16));
        assertRace("tile[1]", "load", 0, "store", 1);
    }

    @Test
    void readingWhatNothingWroteIsAFaultInAnUncheckedKernel() {
        LocalMemoryTestKernels.swap(device, Range.of(16), BARRIER, 17, zeros(16));
        assertFault(marks.at("load") + ", in work item 0: read of tile[17], local memory that nothing has written");
    }

    @Kernel(groupSize = 4, checked = false)
    static void count(GroupItem it, int groupsThatClear, IntArray out) {
        IntArray counter = it.localInts(1);
        if (it.localIndex() == 0 && it.groupIndex() < groupsThatClear) {
            counter.atomicExchange(0, 0);
        }
        it.barrier();
        out.set(it.index(), 12 / (counter.atomicAdd(0, 1) + (it.groupIndex() < groupsThatClear ? 1 : 0))); // @count
    }

    @Test
    void eachGroupStartsUnwrittenAndTheReadIsBlamedForWhatFollows() {
        IntArray out = zeros(8);
        LocalMemoryTestKernels.count(device, Range.of(8), 2, out);
        assertArrayEquals(new int[] {12, 6, 4, 3, 12, 6, 4, 3}, out.toArray());
        LocalMemoryTestKernels.count(device, Range.of(8), 1, out);
        assertFault(marks.at("count") + ", in work item 4: read of counter[0]");
    }

    @Kernel(groupSize = 4)
    static void reuse(GroupItem it, IntArray out) {
        IntArray cell = it.localInts(1);
        for (int round = 0; round < 2; round++) {
            if (it.localIndex() == 3) {
                cell.set(0, round); // @overwrite
            }
            it.barrier();
            out.set(it.index(), cell.get(0)); // @lateRead
        }
    }

    @Test
    void theBarrierAtTheEndOfALoopIsMissedToo() {
        LocalMemoryTestKernels.reuse(device, Range.of(4), zeros(4));
        assertRace("cell[0]", "overwrite", 3, "lateRead", 2);
    }

    @Kernel(groupSize = 4)
    static void skipOne(GroupItem it, IntArray out) {
        if (it.localIndex() == 0) {
            it.localInts(1).set(0, 5);
        }
        IntArray shared = it.localInts(1);
        if (it.localIndex() == 0) {
            shared.set(0, 7);
        }
        it.barrier();
        out.set(it.index(), shared.get(0));
    }

    @Test
    void itemsShareAnArrayEvenIfTheyAskedForDifferentOnesBefore() {
        IntArray out = zeros(4);
        LocalMemoryTestKernels.skipOne(device, Range.of(4), out);
        assertArrayEquals(new int[] {7, 7, 7, 7}, out.toArray());
    }

    private void assertSwaps(int between, int partner) {
        IntArray out = zeros(32);
        LocalMemoryTestKernels.swap(device, Range.of(32), between, partner, out);
        assertArrayEquals(IntStream.range(0, 32).map(i -> (i % 16) ^ partner).toArray(), out.toArray());
    }
}
