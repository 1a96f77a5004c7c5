package dev.weft.examples;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.Range;

/** A group reduction: each group adds up its share, and one of its items adds that to the total. */
final class Sum {
    private Sum() {}

    /** Runs in whole groups. The padding items of the last group take part in the reduction, with zeros. */
    @Kernel(groupSize = 256)
    static void sum(GroupItem it, FloatArray x, FloatArray total) {
        float value = it.inRange() ? x.get(it.index()) : 0f;
        float partial = it.reduceFloat(value, Float::sum);
        if (it.localIndex() == 0) {
            total.atomicAdd(0, partial);
        }
    }

    static float run(Device device, float[] values) {
        try (FloatArray x = FloatArray.of(device, values);
                FloatArray total = FloatArray.allocate(device, 1)) {
            SumKernels.sum(device, Range.of(values.length), x, total);
            return total.get(0);
        }
    }
}
