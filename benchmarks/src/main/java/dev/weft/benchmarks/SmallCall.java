package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.algorithms.Algorithms;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One call of the library on few floats, with its wait, so that the host's share counts. */
final class SmallCall implements Problem {
    enum Operation {
        SUM,
        SCAN,
        SORT
    }

    final Operation operation;
    final float[] values;

    private SmallCall(Operation operation, int n) {
        this.operation = operation;
        values = operation == Operation.SORT ? RandomData.floats(35, n) : RandomData.wholeNumbers(35, n);
    }

    static List<Problem> all(Sizes sizes) {
        return Stream.of(Operation.values())
                .<Problem>flatMap(operation -> Stream.of(
                        new SmallCall(operation, 1000), new SmallCall(operation, sizes.pick(3000, 100_000, 100_000))))
                .toList();
    }

    int outputLength() {
        return operation == Operation.SUM ? 1 : values.length;
    }

    @Override
    public Work work() {
        return new Work(1, "calls/s");
    }

    @Override
    public Expected expected() {
        float[] result = values.clone();
        if (operation == Operation.SORT) {
            Arrays.sort(result);
        } else {
            for (int i = 1; i < result.length; i++) {
                result[i] += result[i - 1];
            }
        }
        return Expected.exactly(Arrays.copyOfRange(result, result.length - outputLength(), result.length));
    }

    @Override
    public List<Contender> onWeft(Device device) {
        String name = Options.spell(operation) + " of " + values.length + " floats, with its wait";
        FloatArray x = FloatArray.of(device, values);
        FloatArray out = FloatArray.allocate(device, values.length);
        float[] sum = new float[1];
        Runnable scan = () -> {
            Algorithms.inclusiveScan(x, out);
            device.synchronize();
        };
        Runnable restore = () -> {
            out.copyFrom(x);
            device.synchronize();
        };
        return List.of(
                switch (operation) {
                    case SUM -> Contender.weft(name, device, () -> sum[0] = Algorithms.sum(x), Output.of(sum));
                    case SCAN -> Contender.weft(name, device, scan, Output.of(out));
                    case SORT ->
                        Sorting.oneAtATime(
                                restore, Contender.weft(name, device, () -> Algorithms.sort(out), Output.of(out)));
                });
    }
}
