package dev.weft.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks contenders, then times them in interleaved rounds. */
public final class Race {
    static final double SECONDS_PER_BATCH = 0.05;
    private static final int FEWEST_WARM_UP_ROUNDS = 3;

    private static final double SECONDS_FOR_LANES = 3;
    private static final double SECONDS_FOR_THEIR_PEERS = 0.5;

    private Race() {}

    /** One result for each of Weft's contenders and each peer whose arithmetic is no stricter. */
    static List<Result> run(Work work, Expected expected, List<Contender> weft, List<Contender> peers, int rounds) {
        List<Contender> all = Stream.concat(weft.stream(), peers.stream()).toList();
        settle(all);
        all.forEach(expected::check);
        double[][] seconds = time(all, rounds, SECONDS_PER_BATCH);

        List<Result> results = new ArrayList<>();
        for (int w = 0; w < weft.size(); w++) {
            for (int p = weft.size(); p < all.size(); p++) {
                if (all.get(p).loose() || !all.get(w).loose()) {
                    results.add(summarize(all.get(w).name(), all.get(p).name(), work, seconds[w], seconds[p]));
                }
            }
        }
        return results;
    }

    /** If any contender uses lanes, runs each until the JIT has compiled it. What is then checked is what will be timed. */
    public static void settle(List<Contender> contenders) {
        if (contenders.stream().anyMatch(Contender::usesLanes)) {
            for (Contender contender : contenders) {
                double left = contender.usesLanes() ? SECONDS_FOR_LANES : SECONDS_FOR_THEIR_PEERS;
                while (left > 0) {
                    left -= contender.secondsPerLaunch(1);
                }
            }
        }
    }

    /** The seconds that a launch takes, by contender and round. */
    public static double[][] time(List<Contender> contenders, int rounds, double secondsPerBatch) {
        int warmUpRounds = Math.max(FEWEST_WARM_UP_ROUNDS, rounds / 2);
        return rotate(contenders, warmUp(contenders, warmUpRounds, secondsPerBatch), rounds);
    }

    /** Finds how many launches fill each contender's batch, while clocks and compilers settle. */
    private static int[] warmUp(List<Contender> contenders, int rounds, double secondsPerBatch) {
        int[] launches = new int[contenders.size()];
        Arrays.fill(launches, 1);
        for (int round = 0; round < rounds; round++) {
            Arrays.setAll(launches, who ->
                    (int) Math.ceil(secondsPerBatch / contenders.get(who).secondsPerLaunch(launches[who])));
        }
        return launches;
    }

    /** The order rotates, so that clocks and temperature favour nobody. */
    private static double[][] rotate(List<Contender> contenders, int[] launches, int rounds) {
        double[][] seconds = new double[contenders.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int turn = 0; turn < contenders.size(); turn++) {
                int who = (round + turn) % contenders.size();
                seconds[who][round] = contenders.get(who).secondsPerLaunch(launches[who]);
            }
        }
        return seconds;
    }

    public static Result summarize(String name, String peerName, Work work, double[] weft, double[] peer) {
        var ratios = IntStream.range(0, weft.length)
                .mapToDouble(round -> peer[round] / weft[round])
                .summaryStatistics();
        return new Result(
                name,
                peerName,
                work.unit(),
                work.amount() / median(weft),
                work.amount() / median(peer),
                ratios.getMin(),
                ratios.getMax());
    }

    public static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
