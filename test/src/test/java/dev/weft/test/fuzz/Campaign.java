package dev.weft.test.fuzz;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;

/** Judges the kernels of consecutive seeds, in batches, on several threads. */
final class Campaign implements AutoCloseable {
    /** How many kernels were judged, and what went wrong. */
    record Result(int kernels, List<Failure> failures) {}

    private static final int SMALLEST_BATCH = 20;
    private static final int LARGEST_BATCH = 60;
    private static final Duration LONGEST_BATCH = Duration.ofMinutes(5);

    private final Judge judge;
    private final int threadCount;
    private final ExecutorService threads;

    Campaign(Judge judge, int threadCount) {
        this.judge = judge;
        this.threadCount = threadCount;
        this.threads = Executors.newFixedThreadPool(
                threadCount, Thread.ofPlatform().daemon().factory());
    }

    /** Starts no batch once the time is up. */
    Result run(Family family, long firstSeed, int count, Duration time)
            throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        // Each batch pays for starting javac and opening the devices.
        int size = Math.clamp(count / (8L * threadCount), SMALLEST_BATCH, LARGEST_BATCH);
        List<Future<Result>> batches = new ArrayList<>();
        for (long seed = firstSeed; seed < firstSeed + count; seed += size) {
            LongStream seeds = LongStream.range(seed, Math.min(seed + size, firstSeed + count));
            batches.add(threads.submit(
                    () -> judge(family, System.nanoTime() - start < time.toNanos() ? seeds : LongStream.empty())));
        }
        int kernels = 0;
        List<Failure> failures = new ArrayList<>();
        for (int batch = 0; batch < batches.size(); batch++) {
            try {
                Result result = batches.get(batch).get(LONGEST_BATCH.toSeconds(), TimeUnit.SECONDS);
                kernels += result.kernels();
                failures.addAll(result.failures());
            } catch (TimeoutException hung) {
                long seed = firstSeed + (long) batch * size;
                throw new IllegalStateException("One of the " + size + " kernels from seed " + seed + " hangs", hung);
            }
        }
        return new Result(kernels, failures);
    }

    List<Failure> reduce(List<Failure> failures, Duration timeForEach) throws InterruptedException, ExecutionException {
        List<Callable<Failure>> tasks = failures.stream()
                .<Callable<Failure>>map(failure -> () -> judge.blamed(Reducer.reduce(judge, failure, timeForEach)))
                .toList();
        List<Failure> reduced = new ArrayList<>();
        for (Future<Failure> task : threads.invokeAll(tasks)) {
            reduced.add(task.get());
        }
        return reduced;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private Result judge(Family family, LongStream seeds) {
        List<RandomKernel> kernels = seeds.mapToObj(family::kernel).toList();
        return new Result(kernels.size(), kernels.isEmpty() ? List.of() : judge.failuresOf(kernels));
    }
}
