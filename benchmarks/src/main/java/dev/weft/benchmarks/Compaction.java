package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.FloatArray;
import dev.weft.LongArray;
import dev.weft.Specialize;
import dev.weft.Specialized;
import dev.weft.algorithms.Selection;
import dev.weft.algorithms.Tables;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** {@link Tables#compactInto}, which keeps the positive half of some floats. */
final class Compaction implements Problem {
    final float[] values;

    Compaction(int n) {
        values = RandomData.floats(29, n);
    }

    @Specialize
    static Selection<F32> positive(FloatArray x) {
        return new Selection<>(i -> x.get(i) > 0, x::load);
    }

    @Override
    public Work work() {
        return Work.moving(3L * values.length / 2);
    }

    @Override
    public Expected expected() {
        float[] kept = new float[values.length];
        int count = 0;
        for (float value : values) {
            if (value > 0) {
                kept[count++] = value;
            }
        }
        return Expected.exactly(
                new Expected.Values(Element.FLOAT, MemorySegment.ofArray(kept)), Expected.Values.count(count));
    }

    @Override
    public List<Contender> onWeft(Device device) {
        Specialized<Selection<F32>> positive = CompactionKernels.positive(FloatArray.of(device, values));
        FloatArray kept = FloatArray.allocate(device, values.length);
        LongArray count = LongArray.allocate(device, 1);
        Runnable launch = () -> Tables.compactInto(positive, kept, count);
        return List.of(Contender.weft("`compact`", device, launch, Output.of(kept), Output.of(count)));
    }
}
