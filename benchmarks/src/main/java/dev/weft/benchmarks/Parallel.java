package dev.weft.benchmarks;

import java.util.stream.IntStream;

/** A parallel loop as one writes it for speed: a few long runs for each core, each a plain loop for the JIT. */
public final class Parallel {
    private static final int RUNS = 4 * Runtime.getRuntime().availableProcessors();

    private Parallel() {}

    public interface Run {
        void over(int from, int to);
    }

    public static void loop(int length, Run run) {
        int each = Math.ceilDiv(length, RUNS);
        IntStream.range(0, Math.ceilDiv(length, each))
                .parallel()
                .forEach(i -> run.over(i * each, Math.min(length, (i + 1) * each)));
    }
}
