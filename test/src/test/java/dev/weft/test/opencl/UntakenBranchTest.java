package dev.weft.test.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;

/** Intel's CPU runtime makes a load from a private array even where no item takes its branch. */
class UntakenBranchTest {
    @Kernel
    static void pick(WorkItem it, IntArray places, IntArray x) {
        int[] own = new int[4];
        for (int i = 0; i < own.length; i++) {
            own[i] = x.get(it.index()) + i;
        }
        if (it.index() == 7) {
            int place = places.get(it.index()) % 6;
            if (place >= 0 && place < 4) {
                x.set(it.index(), own[place + 1]);
            }
        }
    }

    @DeviceTest
    void aWildIndexThatIsNeverUsedDoesNoHarm(Device device) {
        assumeFalse(
                "levelzero".equals(System.getProperty("weft.test.driver")),
                "its test driver gives SPIR-V to that runtime, and only OpenCL C has the remedy");
        IntArray places = IntArray.allocate(device, 70);
        places.fill(-4);
        IntArray x = IntArray.allocate(device, 70);
        UntakenBranchTestKernels.pick(device, Range.over(x), places, x);
        assertArrayEquals(new int[70], x.toArray());
    }
}
