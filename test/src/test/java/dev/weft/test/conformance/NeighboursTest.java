package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.stream.IntStream;

/** Short kernels that reach beyond an item's own elements, of which one thread may run several items. */
class NeighboursTest {
    /** Rows shorter and longer than all that a group of threads runs. */
    private static final List<Range> RANGES = List.of(
            Range.of(1320),
            Range.of(1320).groupSize(7),
            Range.of(660, 2),
            Range.of(3, 440),
            Range.of(11, 10, 12),
            Range.of(33, 40).groupSize(4, 3));

    private static final int ITEMS = 1320;
    private static final int[] SQUARES =
            IntStream.range(0, ITEMS).map(i -> i * i).toArray();

    @Kernel
    static void differences(WorkItem it, IntArray in, IntArray out) {
        long i = it.index();
        if (i == 0) {
            return;
        }
        out.set(i, out.get(i) + in.get(i) - in.get(i - 1));
        if (i % 3 == 0) {
            out.set(i, -1);
        }
    }

    @DeviceTest
    void eachItemRunsOnceAndItsLastStoreWins(Device device) {
        int[] expected = IntStream.range(0, ITEMS)
                .map(i -> i == 0 ? 0 : i % 3 == 0 ? -1 : 2 * i - 1)
                .toArray();
        IntArray in = IntArray.of(device, SQUARES);
        for (Range range : RANGES) {
            IntArray out = IntArray.allocate(device, ITEMS);
            NeighboursTestKernels.differences(device, range, in, out);
            assertArrayEquals(expected, out.toArray(), range::toString);
        }
    }

    @Kernel
    static void scatter(WorkItem it, IntArray places, IntArray out, IntArray sameAsOut) {
        int place = places.get(it.index());
        out.set(place, (int) it.index());
        out.set(place, 2 * sameAsOut.get(place));
    }

    @DeviceTest
    void anItemReadsItsOwnStoreAndReportsItsOwnFault(Device device) {
        int[] reversed = IntStream.range(0, ITEMS).map(i -> ITEMS - 1 - i).toArray();
        int[] expected = IntStream.of(reversed).map(i -> 2 * i).toArray();
        int[] oneBad = reversed.clone();
        oneBad[1021] = ITEMS;
        for (Range range : RANGES) {
            IntArray out = IntArray.allocate(device, ITEMS);
            NeighboursTestKernels.scatter(device, range, IntArray.of(device, reversed), out, out);
            assertArrayEquals(expected, out.toArray(), range::toString);

            NeighboursTestKernels.scatter(device, range, IntArray.of(device, oneBad), out, out);
            assertEquals(1021, assertThrows(KernelException.class, out::toArray).workItem(), range::toString);
        }
    }

    record Mark(boolean linked, char grade) {}

    @Kernel(checked = false)
    static void follow(WorkItem it, IntArray links, IntArray in, StructArray<Mark> out) {
        int link = links.get(it.index());
        char grade = '-';
        if (link >= 0) {
            if (in.get(link) % 2 == 0) {
                grade = 'e';
            } else {
                grade = '\uffff';
            }
        }
        out.set(it.index(), new Mark(link >= 0, grade));
    }

    /** A link that must not be followed points far outside any array. */
    @DeviceTest
    void aBranchThatIsNotTakenNeitherLoadsNorAssigns(Device device) {
        int[] links = IntStream.range(0, ITEMS)
                .map(i -> i % 3 == 0 ? Integer.MIN_VALUE + i : i)
                .toArray();
        List<Mark> expected = IntStream.of(links)
                .mapToObj(link -> new Mark(link >= 0, link < 0 ? '-' : link % 2 == 0 ? 'e' : '\uffff'))
                .toList();
        StructArray<Mark> out = StructArray.allocate(device, Mark.class, ITEMS);
        NeighboursTestKernels.follow(
                device, Range.of(ITEMS), IntArray.of(device, links), IntArray.of(device, SQUARES), out);
        assertEquals(expected, List.of(out.toArray()));
    }
}
