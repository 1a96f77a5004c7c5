package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.test.DeviceTest;

/** An item that stores nothing still lends its values to its sub-group. */
class IdleLanesTest {
    @Kernel(groupSize = 32)
    static void firstStores(GroupItem it, IntArray out) {
        int sum = it.subGroup().reduceInt(it.localIndex() + 1, Integer::sum);
        if (it.localIndex() == 0) {
            out.set(0, sum);
        }
    }

    @Kernel(groupSize = 32)
    static void thoseInRangeStore(GroupItem it, IntArray out) {
        int sum = it.subGroup().reduceInt(it.localIndex() + 1, Integer::sum);
        if (it.inRange()) {
            out.set(it.index(), sum);
        }
    }

    @DeviceTest
    void everyLaneCounts(Device device) {
        assumeFalse(
                "levelzero".equals(System.getProperty("weft.test.driver")),
                "the test driver has the fault of Intel's CPU runtime, but poses as a GPU");
        IntArray out = IntArray.allocate(device, 6);
        IdleLanesTestKernels.firstStores(device, Range.of(32), out.slice(5, 6));
        IdleLanesTestKernels.thoseInRangeStore(device, Range.of(5), out.slice(0, 5));
        int lanes = Math.min(
                32, IdleLanesTestKernels.firstStoresPlan(device, Range.of(32)).actualSubGroupSize());
        assertEquals(lanes * (lanes + 1) / 2, out.get(5));
        assertEquals(lanes * (lanes + 1) / 2, out.get(0));
    }
}
