package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.FloatArray;
import dev.weft.Specialize;
import dev.weft.Specialized;
import dev.weft.algorithms.Maps;
import dev.weft.algorithms.Reduction;
import java.util.List;
import java.util.stream.IntStream;

/** {@link Maps#mapReduceInto}, with a map that squares floats. */
final class SumOfSquares implements Problem {
    final float[] values;

    SumOfSquares(int n) {
        values = RandomData.floats(26, n);
    }

    @Specialize
    static Reduction<F32> squares(FloatArray x) {
        return new Reduction<>(new F32(0), F32::plus, i -> new F32(x.get(i) * x.get(i)));
    }

    @Override
    public Work work() {
        return Work.moving(values.length);
    }

    @Override
    public Expected expected() {
        double sum = IntStream.range(0, values.length)
                .parallel()
                .mapToDouble(i -> values[i] * values[i])
                .sum();
        return Expected.within(1e-5, new float[] {(float) sum});
    }

    @Override
    public List<Contender> onWeft(Device device) {
        Specialized<Reduction<F32>> squares = SumOfSquaresKernels.squares(FloatArray.of(device, values));
        FloatArray sum = FloatArray.allocate(device, 1);
        Runnable launch = () -> Maps.mapReduceInto(values.length, squares, sum);
        return List.of(Contender.weft("`mapReduce`", device, launch, Output.of(sum)));
    }
}
