package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.util.SplittableRandom;

/** A group's reductions and scans round alike on every device, whatever its sub-groups. */
class FixedTreeTest {
    @Kernel
    static void sums(GroupItem it, FloatArray in, FloatArray out) {
        float value = in.get(it.localIndex());
        out.set(3L * it.localIndex(), it.reduceFloat(value, Float::sum));
        out.set(3L * it.localIndex() + 1, it.inclusiveScanFloat(value, Float::sum));
        out.set(3L * it.localIndex() + 2, it.exclusiveScanFloat(value, 0, Float::sum));
    }

    /** As the manual defines it. */
    private static float sum(float[] values, int from, int count) {
        if (count <= 1) {
            return count == 0 ? 0 : values[from];
        }
        int first = Integer.highestOneBit(count - 1);
        return sum(values, from, first) + sum(values, from + first, count - first);
    }

    @DeviceTest
    void theTreeDependsOnlyOnTheNumberOfValues(Device device) {
        SplittableRandom random = new SplittableRandom(15);
        for (int items : new int[] {7, 97, 256}) {
            float[] values = new float[items];
            float[] expected = new float[3 * items];
            for (int i = 0; i < items; i++) {
                values[i] = Math.scalb(random.nextFloat(-1, 1), random.nextInt(8));
            }
            for (int i = 0; i < items; i++) {
                expected[3 * i] = sum(values, 0, items);
                expected[3 * i + 1] = sum(values, 0, i + 1);
                expected[3 * i + 2] = sum(values, 0, i);
            }
            FloatArray out = FloatArray.allocate(device, 3L * items);
            FixedTreeTestKernels.sums(device, Range.of(items).groupSize(items), FloatArray.of(device, values), out);
            assertArrayEquals(expected, out.toArray(), items + " items");
        }
    }

    @DeviceTest
    void theDefaultGroupIsTheSameEverywhere(Device device) {
        assertEquals(256, FixedTreeTestKernels.sumsPlan(device, Range.of(1000)).groupSize());
        LaunchPlan deep = FixedTreeTestKernels.sumsPlan(device, Range.of(1, 1, 1000));
        assertEquals(64, deep.groupSizeZ());
    }
}
