package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.Int4;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;

/** After a fault the item stores nothing more, nobody hangs, and the device goes on working. */
class FaultContainmentTest {
    private static final int GROUP = 64;

    record Pair(int first, int second) {}

    @Kernel
    static void carryOn(WorkItem it, IntArray indices, IntArray ints, FloatArray floats, StructArray<Pair> pairs) {
        int value = indices.get(indices.get(0));
        ints.set(0, value + 1);
        ints.atomicAdd(1, 1);
        ints.atomicCompareAndSet(2, 0, 1);
        ints.setRelease(3, 1);
        ints.setInt4(4, new Int4(1, 1, 1, 1));
        floats.atomicAdd(0, 1f);
        pairs.set(0, new Pair(1, 1));
        ints.set(8, 1 / value);
    }

    @DeviceTest
    void theItemMakesNoFurtherStoreAndItsFirstFaultIsReported(Device device) {
        IntArray ints = IntArray.allocate(device, 8);
        FloatArray floats = FloatArray.allocate(device, 1);
        StructArray<Pair> pairs = StructArray.allocate(device, Pair.class, 1);
        FaultContainmentTestKernels.carryOn(
                device, Range.of(1), IntArray.of(device, new int[] {5}), ints, floats, pairs);
        Faults.assertIndex(Faults.next(device, "a load"), 5, 1);
        assertArrayEquals(new int[8], Faults.remains(ints).toArray());
        assertEquals(0f, Faults.remains(floats).get(0));
        assertEquals(new Pair(0, 0), Faults.remains(pairs).get(0));
    }

    /** With zeros in place of its failed loads, none of these loops would end. */
    @Kernel
    static void search(WorkItem it, int style, IntArray haystack, LongArray found) {
        long i = it.index();
        if (style == 0) {
            while (haystack.get(i) != 42) {
                i++;
            }
        } else if (style == 1) {
            rows:
            for (; ; i += 2) {
                for (int j = 0; j < 2; j++) {
                    if (haystack.get(i + j) == 42) {
                        break rows;
                    }
                }
            }
        } else {
            int step = haystack.get(haystack.length());
            do {
                i += step;
            } while (i < 1000);
        }
        found.set(it.index(), i);
    }

    @DeviceTest
    void theItemLeavesItsLoops(Device device) {
        IntArray haystack = IntArray.allocate(device, 100);
        LongArray found = LongArray.allocate(device, 50);
        for (int style = 0; style < 3; style++) {
            FaultContainmentTestKernels.search(device, Range.of(50), style, haystack, found);
            Faults.assertIndex(Faults.next(device, "style " + style), 100, 100);
        }
        haystack.set(77, 42);
        FaultContainmentTestKernels.search(device, Range.of(50), 0, haystack, found);
        assertEquals(77, found.get(49));
    }

    /** The loop ends when all items have counted down, which one that faults never does. */
    @Kernel(groupSize = GROUP)
    static void countDown(GroupItem it, IntArray indices, IntArray steps, IntArray out) {
        IntArray shared = it.localInts(GROUP);
        int left = 5;
        int sum = 0;
        while (it.any(left > 0)) {
            left -= steps.get(indices.get(it.index()));
            shared.set(it.localIndex(), left);
            it.barrier();
            sum += it.subGroup()
                    .shuffleXor(
                            shared.get(GROUP - 1 - it.localIndex()),
                            it.subGroup().size() / 2);
            it.barrier();
        }
        out.set(it.index(), it.reduceInt(sum, Integer::sum));
    }

    @DeviceTest
    void barriersAndGroupOperationsAheadDoNotHang(Device device) {
        IntArray steps = IntArray.of(device, new int[] {1});
        IntArray out = IntArray.allocate(device, 4 * GROUP);
        for (int culprit : new int[] {0, 37, 4 * GROUP - 1}) {
            IntArray indices = IntArray.of(device, Ints.tabulate(4 * GROUP, i -> i == culprit ? 9 : 0));
            FaultContainmentTestKernels.countDown(device, Range.over(out), indices, steps, out);
            KernelException fault = Faults.next(device, "item " + culprit);
            assertEquals(culprit, fault.workItem());
            Faults.assertIndex(fault, 9, 1);
        }
        FaultContainmentTestKernels.countDown(
                device, Range.over(out), IntArray.allocate(device, 4 * GROUP), steps, out);
        assertArrayEquals(Ints.repeat(10 * GROUP, 4 * GROUP), out.toArray());
    }

    /** Each group waits for the one that started before it, by an acquiring load or by an atomic. */
    @Kernel(groupSize = GROUP)
    static void relay(GroupItem it, int culprit, IntArray next, IntArray done) {
        if (it.localIndex() == 0) {
            int turn = next.atomicAdd(0, 1);
            if (turn % 2 == 1) {
                while (done.getAcquire(turn - 1) == 0) {}
            } else if (turn > 0) {
                while (done.atomicAdd(turn - 1, 0) == 0) {}
            }
            assert turn != culprit : "the culprit's turn";
            done.setRelease(turn, 1);
        }
        it.barrier();
    }

    @DeviceTest
    void groupsThatWaitForAFaultedOneAreReleased(Device device) {
        Needs.progress(device);
        Range range = Range.ofGroups(40);
        for (int culprit : new int[] {0, 7}) {
            FaultContainmentTestKernels.relay(
                    device, range, culprit, IntArray.allocate(device, 1), IntArray.allocate(device, 40));
            assertTrue(Faults.next(device, "turn " + culprit).getMessage().contains("the culprit's turn"));
        }
        IntArray done = IntArray.allocate(device, 40);
        FaultContainmentTestKernels.relay(device, range, -1, IntArray.allocate(device, 1), done);
        assertArrayEquals(Ints.repeat(1, 40), done.toArray());
    }

    @Kernel
    static void shift(WorkItem it, long by, IntArray out) {
        out.set(it.index() + by, 1);
    }

    @DeviceTest
    void whenManyItemsFaultTheReportIsOneOfThem(Device device) {
        FaultContainmentTestKernels.shift(device, Range.of(50_000), 1_000_000, IntArray.allocate(device, 10));
        KernelException fault = Faults.next(device, "every item");
        Faults.assertIndex(fault, fault.workItem() + 1_000_000, 10);
    }

    @DeviceTest
    void aReadOrClosingThrowsTheFault(Device device) {
        IntArray out = IntArray.allocate(device, 4);
        FaultContainmentTestKernels.shift(device, Range.of(4), 1, out);
        assertThrows(KernelException.class, out::toArray);
        FaultContainmentTestKernels.shift(device, Range.of(4), 0, out);
        assertArrayEquals(Ints.repeat(1, 4), out.toArray());

        FaultContainmentTestKernels.shift(device, Range.of(4), -1, out);
        Faults.assertIndex(assertThrows(KernelException.class, device::close), -1, 4);
    }

    /** An item that faults leaves its link pointing at itself, and the others follow the links. */
    @Kernel(groupSize = GROUP)
    static void findRoot(GroupItem it, IntArray parents, IntArray depths) {
        IntArray links = it.localInts(GROUP);
        int own = it.localIndex();
        links.set(own, own);
        it.barrier();
        links.set(own, parents.get(own));
        it.barrier();
        int depth = 0;
        for (int node = own; node >= 0; node = links.get(node)) {
            depth++;
        }
        depths.set(own, depth);
    }

    @DeviceTest
    void itemsThatDidNotFaultLeaveLoopsOverWhatItFailedToWrite(Device device) {
        int[] chain = new int[GROUP];
        Arrays.setAll(chain, node -> node + 1 < GROUP ? node + 1 : -1);
        IntArray parents = IntArray.of(device, chain);
        IntArray depths = IntArray.allocate(device, GROUP);
        FaultContainmentTestKernels.findRoot(device, Range.of(GROUP), parents.slice(0, GROUP - 1), depths);
        Faults.assertIndex(Faults.next(device, "the last link"), GROUP - 1, GROUP - 1);

        FaultContainmentTestKernels.findRoot(device, Range.of(GROUP), parents, depths);
        assertEquals(GROUP, depths.get(0));
    }

    private static int spread(int n) {
        return new int[] { // Java reports the line on which the array starts.
                    1, 2
                }
                [n + 2];
    }

    @Kernel
    static void lookUp(WorkItem it, IntArray value) {
        value.set(0, spread(value.get(0)));
    }

    @DeviceTest
    void anExpressionOnSeveralLinesFaultsWhereJavasDoes(Device device) {
        FaultContainmentTestKernels.lookUp(device, Range.of(1), IntArray.allocate(device, 1));
        assertEquals(
                Faults.lineOnHost(() -> spread(0)),
                Faults.next(device, "a look-up").line());
    }
}
