package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.IntView1;
import dev.weft.IntView2;
import dev.weft.IntView3;
import dev.weft.IntView4;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;

/** A bad index into a view names the axis, the extents and the item's place, in the same words on every device. */
class ViewFaultsTest {
    private static void assertFault(Device device, String text) {
        KernelException fault = Faults.next(device, text);
        assertEquals(
                fault.kernel() + " failed at ViewFaultsTest.java:" + fault.line() + ", in work item " + text,
                fault.getMessage());
    }

    @Kernel
    static void copy(WorkItem it, long culprit, int axis, IntView3 in, IntView3 out) {
        int past = it.index() == culprit ? 9 : 0;
        out.set(
                it.z(),
                it.y() + (axis == 1 ? past : 0),
                it.x(),
                in.get(it.z(), it.y(), it.x() - (axis == 2 ? past : 0)));
    }

    @DeviceTest
    void parametersOfOneShapeOnOneLine(Device device) {
        IntArray both = IntArray.allocate(device, 48);
        IntView3 in = both.slice(0, 24).view(2, 3, 4);
        IntView3 out = both.slice(24, 48).view(2, 3, 4);

        ViewFaultsTestKernels.copy(device, Range.over(out), 23, 1, in, out);
        assertFault(
                device,
                "23 (x = 3, y = 2, z = 1): index 11 is out of bounds for axis 1 of a view of out with extents 2 x 3 x 4");
        ViewFaultsTestKernels.copy(device, Range.over(out), 6, 2, in, out);
        assertFault(
                device,
                "6 (x = 2, y = 1, z = 0): index -7 is out of bounds for axis 2 of a view of in with extents 2 x 3 x 4");
    }

    @Kernel
    static void derived(WorkItem it, IntView2 grid) {
        IntView2 turned = grid.slice(1, 0, 7 - it.x(), 2).transposed();
        turned.atomicAdd(2, it.x(), 1);
    }

    @DeviceTest
    void aViewThatEachItemCutsForItself(Device device) {
        ViewFaultsTestKernels.derived(
                device, Range.of(4), IntArray.allocate(device, 35).view(5, 7));
        assertFault(
                device,
                "3 (x = 3, y = 0, z = 0): index 2 is out of bounds for axis 0 of a view of grid with extents 2 x 5");
    }

    @Kernel(groupSize = {4, 2})
    static void local(GroupItem it, int rows, IntArray out) {
        IntView2 tile = it.localInts(rows * 4).view(rows, 4);
        tile.set(it.localY(), it.x() == 6 && it.y() == 3 ? 4 : it.localX(), 1);
        it.barrier();
        out.atomicAdd(0, tile.get(0, 0));
    }

    @DeviceTest
    void aLocalViewAndAnItemThatIsPadding(Device device) {
        ViewFaultsTestKernels.local(device, Range.of(5, 3), 2, IntArray.allocate(device, 1));
        assertFault(
                device,
                "45 (x = 6, y = 3, z = 0): index 4 is out of bounds for axis 1 of a view of tile with extents 2 x 4");
    }

    @Kernel
    static void picked(WorkItem it, boolean second, IntView1 a, IntView1 b) {
        IntView1 either = second ? b : a;
        either.set(3, 1);
    }

    @DeviceTest
    void aViewThatIsPickedAtRunTime(Device device) {
        IntView1 a = IntArray.allocate(device, 2).view(2);
        ViewFaultsTestKernels.picked(
                device, Range.of(1), true, a, IntArray.allocate(device, 3).view(3));
        assertFault(
                device,
                "0 (x = 0, y = 0, z = 0): index 3 is out of bounds for axis 0 of a view of either with extent 3");
    }

    @Kernel
    static void four(WorkItem it, long last, IntView4 v) {
        v.set(0, 0, 0, last, 1);
    }

    @DeviceTest
    void fourAxesAndAnEmptyViewTooVastToSpellOut(Device device) {
        String item = "0 (x = 0, y = 0, z = 0): index ";
        ViewFaultsTestKernels.four(
                device,
                Range.of(1),
                1L << 40,
                IntArray.allocate(device, 3 * 257 * 64).view(3, 1, 257, 64));
        assertFault(
                device,
                item + "1099511627776 is out of bounds for axis 3 of a view of v with extents 3 x 1 x 257 x 64");
        ViewFaultsTestKernels.four(
                device, Range.of(1), 0, IntArray.allocate(device, 0).view(5, 0, 7, 1));
        assertFault(device, item + "0 is out of bounds for axis 1 of a view of v with extents 5 x 0 x 7 x 1");
        ViewFaultsTestKernels.four(
                device, Range.of(1), 0, IntArray.allocate(device, 0).view(1L << 30, 1L << 30, 0, 1));
        assertFault(device, item + "0 is out of bounds for axis 2 of a view of v with extent 0 along it");
    }
}
