package dev.weft.test.fuzz;

import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the shortest array and the smallest view on which one of the {@link IndexKernels} does not fault, where a proof
 * that is off by one shows. Both are slices of more, so an access that should have faulted is harmless.
 */
final class IndexTrial {
    private static final int ROUNDS = 6;
    private static final int SIDE = 32;
    private static final int MARGIN = 256;

    /** The array's length, then the view's extents. */
    private static final List<Integer> LARGEST = List.of(256, SIDE, SIDE);

    private static final List<List<Long>> SIZES =
            List.of(List.of(1L), List.of(7L), List.of(12L), List.of(4L, 2L), List.of(5L, 3L));

    private final Launcher launcher;
    private final IntArray data;
    private final IntArray out;
    private final Range range;
    private final List<Object> scalars;
    private final int start;
    private final boolean transposed;
    private final int[] lengths = LARGEST.stream().mapToInt(Integer::intValue).toArray();

    private IndexTrial(List<Long> groups, Launcher launcher, IntArray data, IntArray out, Dice dice) {
        this.launcher = launcher;
        this.data = data;
        this.out = out;
        Range free = Launcher.range(dice.pick(SIZES));
        range = groups.isEmpty()
                ? free
                : free.groupSize(
                        groups.getFirst().intValue(),
                        groups.size() > 1 ? groups.getLast().intValue() : 1);
        scalars = List.of(
                (int) scalar(dice),
                (int) scalar(dice),
                scalar(dice),
                dice.pick(List.of(launcher.nested("Gap").getEnumConstants())));
        start = MARGIN + (dice.oneIn(3) ? dice.between(1, 3) : 0);
        transposed = dice.oneIn(2);
    }

    static Outcome run(RandomKernel kernel, Launcher launcher) {
        Dice dice = new Dice(~kernel.seed());
        List<String> steps = new ArrayList<>();
        int[] values =
                IntStream.range(0, SIDE * SIDE + 2 * MARGIN).map(i -> i * i + 1).toArray();
        try (IntArray data = IntArray.of(launcher.device(), values);
                IntArray out = IntArray.allocate(launcher.device(), 64)) {
            for (int round = 0; round < ROUNDS; round++) {
                IndexTrial trial = new IndexTrial(kernel.size(), launcher, data, out, dice);
                trial.round().forEach(step -> steps.add(trial.range + " " + trial.scalars + ": " + step));
            }
        }
        return new Outcome.Steps(steps);
    }

    /** A few are large enough for index arithmetic to wrap. */
    private static long scalar(Dice dice) {
        return dice.oneIn(12)
                ? dice.pick(List.of(1L << 30, (1L << 31) - 1, -(1L << 31), (1L << 32) + 1))
                : dice.between(dice.oneIn(5) ? -3 : 1, 8);
    }

    private List<String> round() {
        if (launch(-1).isPresent()) {
            return List.of(fault());
        }
        List<String> steps = new ArrayList<>(List.of(output()));
        for (int axis = 0; axis < lengths.length; axis++) {
            int least = shortest(axis);
            lengths[axis] = Math.max(0, least - 1);
            steps.add(least == 0 ? "unused" : "needs " + least + ", or " + fault());
            lengths[axis] = least;
        }
        steps.add(launch(-1).isPresent() ? fault() : output());
        return steps;
    }

    private int shortest(int axis) {
        int low = 0;
        int high = lengths[axis];
        while (low < high) {
            lengths[axis] = (low + high) / 2;
            if (launch(-1).isPresent()) {
                low = lengths[axis] + 1;
            } else {
                high = lengths[axis];
            }
        }
        return low;
    }

    /** Any of several items may be reported, so this gives the first's fault, once the reported one has recurred. */
    private String fault() {
        Optional<Outcome.Faulted> reported = launch(-1);
        if (reported.isEmpty() || !launch(reported.get().item()).equals(reported)) {
            return "not a lasting fault: " + reported;
        }
        return IntStream.range(0, (int) out.length())
                .mapToObj(this::launch)
                .filter(Optional::isPresent)
                .findFirst()
                .toString();
    }

    private String output() {
        out.fill(0);
        return launch(-1) + Arrays.toString(out.toArray());
    }

    private Optional<Outcome.Faulted> launch(long only) {
        IntView2 square = data.slice(start, start + SIDE * SIDE).view(SIDE, SIDE);
        IntView2 view = (transposed ? square.transposed() : square)
                .slice(0, 0, lengths[1], 1)
                .slice(1, 0, lengths[2], 1);
        List<Object> arguments = new ArrayList<>(List.of(only));
        arguments.addAll(scalars);
        arguments.addAll(List.of(data.slice(start, start + lengths[0]), view, out));
        return launcher.launch(range, arguments);
    }
}
