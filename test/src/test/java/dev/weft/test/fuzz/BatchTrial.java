package dev.weft.test.fuzz;

import static dev.weft.test.fuzz.BatchKernels.GROUP;
import static dev.weft.test.fuzz.BatchKernels.ROW;

import dev.weft.FloatArray;
import dev.weft.IntArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Launches one of the {@link BatchKernels} for few and many iterations, on data in which no batch fails, or some, or all. */
final class BatchTrial {
    private static final int ROUNDS = 12;
    private static final int ITEMS = 2 * GROUP;

    private BatchTrial() {}

    static Outcome run(RandomKernel kernel, Launcher launcher) {
        Dice dice = new Dice(~kernel.seed());
        return new Outcome.Steps(
                IntStream.range(0, ROUNDS).mapToObj(_ -> round(launcher, dice)).toList());
    }

    private static String round(Launcher launcher, Dice dice) {
        int n = dice.between(-1, ROW - 1);
        int rarity = dice.pick(List.of(1, 8, 40, Integer.MAX_VALUE));
        Values awkward = new Values(dice);
        float[] floats = new float[ITEMS * ROW];
        int[] bins = new int[ITEMS * ROW];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = dice.oneIn(rarity) ? (float) awkward.real() : dice.between(1, 1 << 24) / 1000f;
            bins[i] = dice.between(0, GROUP - 1);
        }
        // Both are in one row, so that only one item can fault.
        if (dice.oneIn(3)) {
            int row = dice.between(0, ITEMS - 1) * ROW;
            bins[row + dice.between(0, ROW - 1)] = GROUP;
            bins[row + dice.between(0, ROW - 1)] = -1;
        }
        try (FloatArray a = FloatArray.of(launcher.device(), floats);
                IntArray b = IntArray.of(launcher.device(), bins);
                IntArray out = IntArray.allocate(launcher.device(), ITEMS)) {
            return n + ": "
                    + launcher.launch(List.of((long) ITEMS), List.of(n, a, b, out))
                            .map(Object::toString)
                            .orElseGet(() -> Arrays.toString(out.toArray()));
        }
    }
}
