package dev.weft.test.reference;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class GlobalRacesTest extends OnReference {
    @Kernel
    static void shift(WorkItem it, IntArray from, IntArray to) {
        int next = from.get(it.index() + 1); // @shiftLoad
        to.set(it.index(), next); // @shiftStore
    }

    @Test
    void namesBothLinesBothItemsAndEveryAlias() {
        IntArray data = zeros(101);
        GlobalRacesTestKernels.shift(device, Range.of(99), data.slice(1, 101), data.slice(1, 100));
        assertRace("from[1], which is also to[1]", "shiftStore", 1, "shiftLoad", 0);
    }

    @Test
    void disjointSlicesDoNotRace() {
        IntArray data = IntArray.of(device, new int[] {0, 1, 2, 0, 0});
        GlobalRacesTestKernels.shift(device, Range.of(2), data.slice(0, 3), data.slice(3, 5));
        assertArrayEquals(new int[] {0, 1, 2, 1, 2}, data.toArray());
    }

    @Kernel
    static void wholeThenPart(WorkItem it, int whole, int part, IntArray data) {
        if (it.index() == 0) {
            data.set(whole, -1); // @whole
        } else {
            data.asBytes().set(part + it.index(), (byte) 0); // @part
        }
    }

    @Test
    void theBytesOfAnElementRaceWithItButNotWithEachOther() {
        IntArray data = zeros(2000);
        GlobalRacesTestKernels.wholeThenPart(device, Range.of(5), 1500, 4 * 1501 - 1, data);
        assertArrayEquals(new int[] {0, -1, 0}, data.slice(1499, 1502).toArray());
        GlobalRacesTestKernels.wholeThenPart(device, Range.of(5), 1500, 4 * 1500 + 1, data);
        assertRace("data[1500]", "part", 1, "whole", 0);
    }

    @Kernel
    static void firstVisit(WorkItem it, IntArray visited, IntArray shared) {
        if (visited.get(it.index()) == 0) {
            shared.set(0, 1); // @firstVisit
        } else {
            shared.set(0, 2);
        }
        visited.set(it.index(), 1);
    }

    /** The earlier line is found by running again, which must not see what the first run wrote. */
    @Test
    void theEarlierLineIsTheOneThatReallyRan() {
        GlobalRacesTestKernels.firstVisit(device, Range.of(2), zeros(2), zeros(1));
        KernelException fault = assertRace("shared[0]", "firstVisit", 1, "firstVisit", 0);
        assertTrue(Arrays.toString(fault.getCause().getCause().getStackTrace()).contains(marks.at("firstVisit")));
    }

    @Kernel
    static void peekThenAdd(WorkItem it, IntArray counter) {
        if (it.index() == 700 && counter.get(0) < 0) { // @peek
            return;
        }
        if (it.index() == 3 || it.index() == 700) {
            counter.atomicAdd(0, 1); // @add
        }
    }

    @Test
    void aPlainReadRacesWithAnAtomic() {
        GlobalRacesTestKernels.peekThenAdd(device, Range.of(1000), zeros(1));
        assertRace("counter[0]", "peek", 700, "add", 3);
    }

    @Kernel(groupSize = 8)
    static void allReadLastWrites(GroupItem it, IntArray shared) {
        int value = shared.get(0); // @allRead
        it.barrier();
        if (it.index() == it.size() - 1) {
            shared.set(0, value + 1); // @lastWrites
        }
    }

    @Test
    void aBarrierOrdersItsOwnGroupOnly() {
        IntArray shared = zeros(1);
        GlobalRacesTestKernels.allReadLastWrites(device, Range.of(8), shared);
        assertEquals(1, shared.get(0));
        GlobalRacesTestKernels.allReadLastWrites(device, Range.of(16), shared);
        assertRace("shared[0]", "lastWrites", 15, "allRead", 7);
    }

    @Kernel
    static void pollPlainly(WorkItem it, IntArray flag) {
        if (it.index() == 1) {
            flag.set(0, 1); // @raise
        }
        int seen = 0;
        while (seen == 0) {
            seen = flag.get(0); // @poll
        }
    }

    @Test
    void pollingWithPlainReadsIsARaceAndNotAHang() {
        GlobalRacesTestKernels.pollPlainly(device, Range.of(2), zeros(1));
        assertRace("flag[0]", "raise", 1, "poll", 0);
    }

    record Pair(int left, float right) {}

    @Kernel
    static void halve(WorkItem it, StructArray<Pair> pairs) {
        pairs.set((it.index() + 1) / 2, new Pair(1, 2)); // @pair
    }

    @Test
    void recordsRaceToo() {
        GlobalRacesTestKernels.halve(
                device, Range.of(4), StructArray.allocate(device, Pair.class, 9).slice(2, 9));
        assertRace("pairs[1]", "pair", 2, "pair", 1);
    }

    @Kernel
    static void transposeInPlace(WorkItem it, IntView2 matrix) {
        matrix.set(it.y(), it.x(), matrix.get(it.x(), it.y())); // @transpose
    }

    @Test
    void viewsRaceTooAndAlwaysInTheSamePlace() {
        for (int run = 0; run < 5; run++) {
            GlobalRacesTestKernels.transposeInPlace(
                    device, Range.of(4, 4), zeros(16).view(4, 4));
            assertRace("element 1 of the array behind matrix", "transpose", 4, "transpose", 1);
        }
    }
}
