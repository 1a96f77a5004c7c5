package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.Float4;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Range;
import java.util.List;

/** Items stride over the input with 16-byte loads; each group reduces their sums and makes one atomic addition. */
final class GroupSum {
    private static final int GROUP = 256;
    private static final int GROUPS_PER_COMPUTE_UNIT = 32;

    private GroupSum() {}

    @Kernel(groupSize = GROUP)
    static void sum(GroupItem it, FloatArray x, FloatArray total) {
        float mine = 0;
        for (long i = 4 * it.index(); i < x.length(); i += 4 * it.size()) {
            Float4 v = x.getFloat4(i);
            mine += (v.x() + v.y()) + (v.z() + v.w());
        }
        float partial = it.reduceFloat(mine, Float::sum);
        if (it.localIndex() == 0) {
            total.atomicAdd(0, partial);
        }
    }

    static Workload prepare(Device device, RawOpenCl openCl, Sizes sizes) {
        int n = sizes.floats();
        float[] values = RandomData.wholeNumbers(4, n);
        long expected = 0;
        for (float value : values) {
            expected += (long) value;
        }
        int groups = GROUPS_PER_COMPUTE_UNIT * device.info().computeUnits();

        RawOpenCl.Buffer rawTotal = openCl.allocate(1);
        Runnable raw = openCl.kernel("sum.cl", "sum", n / 4, openCl.upload(values), rawTotal)
                .over(groups, 1, GROUP, 1);

        FloatArray x = FloatArray.of(device, values);
        FloatArray total = FloatArray.allocate(device, 1);
        Range range = Range.ofGroups(groups);

        return new Workload(
                1e-9 * Float.BYTES * n,
                "GB/s",
                new float[] {(float) expected},
                Contender.handWritten(openCl, rawTotal, raw),
                List.of(Contender.weft(
                        "group sum", device, total, () -> GroupSumKernels.sum(device, range, x, total))));
    }
}
