package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.List;

/** A bad index into any kind of array is reported with its place, and touches nothing. */
class IndexFaultsTest {
    private static final int LENGTH = 12;
    private static final int CULPRIT = 21;
    private static final int[] TABLE = {2, 3, 5, 7, 11};

    record Cell(int value, byte mark) {}

    enum Access {
        LOAD,
        STORE,
        UNUSED_LOAD,
        ATOMIC,
        ACQUIRE,
        RELEASE,
        SLICE,
        ROW,
        COLUMN,
        TRANSPOSED,
        STEPPED,
        VIEW_ATOMIC,
        PRIVATE_LOAD,
        PRIVATE_STORE,
        PRIVATE_ROW,
        PRIVATE_COLUMN,
        TABLE_LOAD
    }

    private static long limit(Access access) {
        return switch (access) {
            case LOAD, STORE, UNUSED_LOAD, ATOMIC, ACQUIRE, RELEASE -> LENGTH;
            case SLICE, TABLE_LOAD -> 5;
            case ROW, PRIVATE_ROW -> 3;
            case COLUMN, TRANSPOSED, VIEW_ATOMIC, PRIVATE_LOAD, PRIVATE_STORE, PRIVATE_COLUMN -> 4;
            case STEPPED -> 2;
        };
    }

    private static void perform(Access access, IntArray array, long i) {
        IntView2 view = array.view(3, 4);
        int[][] grid = new int[3][4];
        int[] line = {1, 2, 3, 4};
        switch (access) {
            case LOAD -> array.set(0, array.get(i));
            case STORE -> array.set(i, 1);
            case UNUSED_LOAD -> array.get(i);
            case ATOMIC -> array.atomicAdd(i, 1);
            case ACQUIRE -> array.set(0, array.getAcquire(i));
            case RELEASE -> array.setRelease(i, 1);
            case SLICE -> array.slice(3, 8).set(i, 1);
            case ROW -> view.set(i, 1, 1);
            case COLUMN -> view.set(1, i, 1);
            case TRANSPOSED -> array.set(0, view.transposed().get(i, 1));
            case STEPPED -> view.slice(1, 0, 4, 2).set(1, i, 1);
            case VIEW_ATOMIC -> view.atomicMax(1, i, 1);
            case PRIVATE_LOAD -> array.set(0, line[(int) i]);
            case PRIVATE_STORE -> line[(int) i] = 1;
            case PRIVATE_ROW -> array.set(0, grid[(int) i][1]);
            case PRIVATE_COLUMN -> grid[1][(int) i]++;
            case TABLE_LOAD -> array.set(0, TABLE[(int) i]);
        }
    }

    @Kernel
    static void onGlobal(WorkItem it, Access access, long i, IntArray array) {
        if (it.index() == CULPRIT) {
            perform(access, array, i);
        }
    }

    @Kernel(groupSize = {4, 4})
    static void onLocal(GroupItem it, Access access, long i, IntArray unused) {
        IntArray array = it.localInts(LENGTH);
        if (it.localIndex() < LENGTH) {
            array.set(it.localIndex(), 0);
        }
        it.barrier();
        if (it.index() == CULPRIT) {
            perform(access, array, i);
        }
    }

    private interface Launcher {
        void launch(Device device, Range range, Access access, long i, IntArray array);
    }

    private static void assertEveryAccessFaults(Device device, Launcher kernel, String name) {
        Range range = Range.of(8, 8);
        for (Access access : Access.values()) {
            IntArray all = IntArray.allocate(device, 3 * LENGTH);
            IntArray array = all.slice(LENGTH, 2 * LENGTH);
            boolean takesInt = access.compareTo(Access.PRIVATE_LOAD) >= 0;
            long[] far = takesInt
                    ? new long[] {Integer.MAX_VALUE, Integer.MIN_VALUE}
                    : new long[] {1L << 32, Long.MIN_VALUE};
            for (long i : new long[] {-1, limit(access), far[0], far[1]}) {
                kernel.launch(device, range, access, i, array);
                KernelException fault = Faults.next(device, access + " at " + i);
                assertEquals("IndexFaultsTest." + name, fault.kernel());
                assertEquals("IndexFaultsTest.java", fault.file());
                assertEquals(Faults.lineOnHost(() -> perform(access, array, i)), fault.line(), fault::getMessage);
                assertEquals(CULPRIT, fault.workItem());
                Faults.assertIndex(fault, i, limit(access));
            }
            assertArrayEquals(new int[3 * LENGTH], Faults.remains(all).toArray(), access + " wrote something");
            kernel.launch(device, range, access, limit(access) - 1, array);
            device.synchronize();
        }
    }

    @DeviceTest
    void globalAndPrivateArrays(Device device) {
        assertEveryAccessFaults(device, IndexFaultsTestKernels::onGlobal, "onGlobal");
    }

    @DeviceTest
    void localArrays(Device device) {
        assertEveryAccessFaults(device, IndexFaultsTestKernels::onLocal, "onLocal");
    }

    @DeviceTest
    void theMessageHasEveryFact(Device device) {
        IndexFaultsTestKernels.onGlobal(device, Range.of(100), Access.LOAD, 777, IntArray.allocate(device, LENGTH));
        KernelException fault = Faults.next(device, "a load");
        for (String fact :
                List.of("IndexFaultsTest.onGlobal", "IndexFaultsTest.java:" + fault.line(), "21", "777", "12")) {
            assertTrue(fault.getMessage().contains(fact), fault.getMessage() + " lacks " + fact);
        }
    }

    @Kernel
    static void otherElements(WorkItem it, LongArray at, ByteArray bytes, HalfArray halves, StructArray<Cell> cells) {
        byte mark = bytes.get(at.get(0));
        halves.set(at.get(1), mark);
        cells.set(at.get(3), new Cell(cells.get(at.get(2)).value(), mark));
    }

    @DeviceTest
    void lengthsCountElementsOfAnyWidth(Device device) {
        long[] lengths = {3, 5, 7, 7};
        ByteArray bytes = ByteArray.allocate(device, 3);
        HalfArray halves = HalfArray.allocate(device, 5);
        StructArray<Cell> cells = StructArray.allocate(device, Cell.class, 9).slice(1, 8);
        for (int bad = 0; bad < lengths.length; bad++) {
            long[] at = {2, 4, 6, 6};
            at[bad]++;
            IndexFaultsTestKernels.otherElements(device, Range.of(1), LongArray.of(device, at), bytes, halves, cells);
            Faults.assertIndex(Faults.next(device, Arrays.toString(at)), lengths[bad], lengths[bad]);
        }
    }
}
