package dev.weft.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Checks a workload's contenders, then times them in interleaved rounds. */
final class Race {
    private static final double SECONDS_PER_BATCH = 0.05;
    private static final int WARM_UP_ROUNDS = 2;

    private Race() {}

    /**
     * Rates are medians. Ratios are of Weft's rate to the hand-written one: {@code ratio} between the medians, and the
     * other two the extremes among single rounds.
     */
    record Result(String name, String unit, double weft, double handWritten, double lowest, double highest) {
        double ratio() {
            return weft / handWritten;
        }
    }

    static List<Result> run(Workload workload, int rounds) {
        List<Contender> contenders = new ArrayList<>(workload.weft());
        contenders.addFirst(workload.handWritten());
        contenders.forEach(contender -> contender.check(workload.expected()));

        int launches =
                (int) Math.ceil(SECONDS_PER_BATCH / workload.handWritten().secondsPerLaunch(3));
        time(contenders, launches, WARM_UP_ROUNDS);
        double[][] seconds = time(contenders, launches, rounds);

        return IntStream.range(1, contenders.size())
                .mapToObj(i -> summarize(contenders.get(i).name(), workload, seconds[i], seconds[0]))
                .toList();
    }

    /** The order rotates, so that clocks and temperature favour nobody. */
    private static double[][] time(List<Contender> contenders, int launches, int rounds) {
        double[][] seconds = new double[contenders.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int turn = 0; turn < contenders.size(); turn++) {
                int who = (round + turn) % contenders.size();
                seconds[who][round] = contenders.get(who).secondsPerLaunch(launches);
            }
        }
        return seconds;
    }

    static Result summarize(String name, Workload workload, double[] weft, double[] handWritten) {
        var ratios = IntStream.range(0, weft.length)
                .mapToDouble(round -> handWritten[round] / weft[round])
                .summaryStatistics();
        return new Result(
                name,
                workload.unit(),
                workload.work() / median(weft),
                workload.work() / median(handWritten),
                ratios.getMin(),
                ratios.getMax());
    }

    private static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
