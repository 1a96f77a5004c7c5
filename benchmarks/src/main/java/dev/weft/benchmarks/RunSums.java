package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.FloatArray;
import dev.weft.IntArray;
import dev.weft.LongArray;
import dev.weft.Specialize;
import dev.weft.Specialized;
import dev.weft.algorithms.Aggregation;
import dev.weft.algorithms.Tables;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** {@link Tables#reduceByKeyInto}: the sums of whole numbers over runs of equal int keys, which are 16 long on average. */
final class RunSums implements Problem {
    private static final int MEAN_RUN = 16;

    final int[] keys;
    final float[] values;

    RunSums(int n) {
        keys = RandomData.ints(27, n, 0, MEAN_RUN);
        Arrays.parallelSetAll(keys, i -> i > 0 && keys[i] == 0 ? 1 : 0);
        Arrays.parallelPrefix(keys, Integer::sum);
        values = RandomData.wholeNumbers(28, n);
    }

    @Specialize
    static Aggregation<F32> sums(FloatArray x) {
        return new Aggregation<>(new F32(0), F32::plus, x::load);
    }

    /** The keys count up from 0. */
    private int runs() {
        return keys[keys.length - 1] + 1;
    }

    @Override
    public Work work() {
        return Work.moving(2L * keys.length + 2L * runs());
    }

    @Override
    public Expected expected() {
        int[] distinct = new int[keys.length];
        float[] sums = new float[keys.length];
        for (int i = 0; i < keys.length; i++) {
            distinct[keys[i]] = keys[i];
            sums[keys[i]] += values[i];
        }
        return Expected.exactly(
                new Expected.Values(Element.INT, MemorySegment.ofArray(distinct)),
                new Expected.Values(Element.FLOAT, MemorySegment.ofArray(sums)),
                Expected.Values.count(runs()));
    }

    @Override
    public List<Contender> onWeft(Device device) {
        IntArray in = IntArray.of(device, keys);
        Specialized<Aggregation<F32>> f = RunSumsKernels.sums(FloatArray.of(device, values));
        IntArray distinct = IntArray.allocate(device, keys.length);
        FloatArray sums = FloatArray.allocate(device, keys.length);
        LongArray count = LongArray.allocate(device, 1);
        Runnable launch = () -> Tables.reduceByKeyInto(in, f, distinct, sums, count);
        return List.of(Contender.weft(
                "`reduceByKey`", device, launch, Output.of(distinct), Output.of(sums), Output.of(count)));
    }
}
