package dev.weft.benchmarks;

import java.util.function.DoubleSupplier;

/**
 * The median times of Weft and of raw calls at one job, taken in alternating order.
 *
 * @param raw NaN if Weft runs alone
 */
record Duel(double weft, double raw) {
    /** Each side does the job, checks its result, and returns the seconds that the job took. */
    static Duel of(int warmUpRounds, int rounds, DoubleSupplier weft, DoubleSupplier raw) {
        DoubleSupplier[] sides = {weft, raw};
        double[][] seconds = new double[2][rounds];
        for (int round = -warmUpRounds; round < rounds; round++) {
            for (int turn = 0; turn < 2; turn++) {
                int side = (round + turn) & 1;
                seconds[side][Math.max(round, 0)] = sides[side].getAsDouble();
            }
        }
        return new Duel(Race.median(seconds[0]), Race.median(seconds[1]));
    }

    static double seconds(Runnable job) {
        long start = System.nanoTime();
        job.run();
        return (System.nanoTime() - start) * 1e-9;
    }

    static void requireRight(boolean right, String job) {
        if (!right) {
            throw new IllegalStateException(job + " gave a wrong result");
        }
    }
}
