package dev.weft.examples.spark;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Counts how many numbers reach 1 in each number of Collatz steps, with one launch for each partition. */
public final class Collatz {
    /** The last bin also takes the longer sequences. */
    static final int BINS = 512;

    private Collatz() {}

    @Kernel
    static void tally(WorkItem it, LongArray starts, IntArray bins) {
        int steps = 0;
        for (long n = starts.get(it.index()); n > 1 && steps < BINS - 1; steps++) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        }
        bins.atomicAdd(steps, 1);
    }

    /** The number of starting values for each number of steps. */
    public static long[] histogram(JavaRDD<Long> starts) {
        return starts.mapPartitions(partition -> List.of(histogramOf(partition)).iterator())
                .fold(new long[BINS], Collatz::add);
    }

    private static long[] histogramOf(Iterator<Long> partition) {
        LongStream.Builder values = LongStream.builder();
        partition.forEachRemaining(values::add);
        Device device = ExecutorDevice.forTask();
        try (LongArray starts = LongArray.of(device, values.build().toArray());
                IntArray bins = IntArray.allocate(device, BINS)) {
            CollatzKernels.tally(device, Range.over(starts), starts, bins);
            return Arrays.stream(bins.toArray()).asLongStream().toArray();
        }
    }

    private static long[] add(long[] left, long[] right) {
        long[] sum = new long[BINS];
        Arrays.setAll(sum, bin -> left[bin] + right[bin]);
        return sum;
    }

    /** For {@code spark-submit}: prints the histogram of the first million numbers. */
    public static void main(String[] args) {
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("Collatz"))) {
            List<Long> starts = LongStream.rangeClosed(1, 1_000_000).boxed().toList();
            System.out.println(Arrays.toString(histogram(spark.parallelize(starts))));
        }
    }
}
