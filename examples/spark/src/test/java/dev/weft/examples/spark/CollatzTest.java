package dev.weft.examples.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;

class CollatzTest {
    private static final int COUNT = 20_000;

    /** Not a device that Weft would pick, so it can only have come from Spark. */
    private static final String ADDRESS = "reference";

    record Placement(long process, String id, int instance) implements Serializable {
        static Placement ofTask() {
            Device device = ExecutorDevice.forTask();
            return new Placement(ProcessHandle.current().pid(), device.info().id(), System.identityHashCode(device));
        }
    }

    @Test
    void twoExecutorsAgreeWithPlainJava() throws IOException {
        try (JavaSparkContext spark = new JavaSparkContext(twoExecutorsOnLoopback())) {
            JavaRDD<Long> starts =
                    spark.parallelize(LongStream.rangeClosed(1, COUNT).boxed().toList(), 8);
            assertArrayEquals(plainHistogram(), Collatz.histogram(starts));

            List<Placement> placements = starts.glom().map(_ -> Placement.ofTask()).collect().stream()
                    .distinct()
                    .toList();
            assertEquals(
                    List.of(ADDRESS, ADDRESS),
                    placements.stream().map(Placement::id).toList());
            List<Long> processes =
                    placements.stream().map(Placement::process).distinct().toList();
            assertEquals(2, processes.size());
            assertFalse(processes.contains(ProcessHandle.current().pid()));
        }
    }

    @Test
    void aNumericAddressCountsTheGpus() {
        List<String> gpus = List.of("opencl:1", "opencl:2");
        assertEquals("opencl:2", ExecutorDevice.idAt("1", () -> gpus));
        assertThrows(IllegalStateException.class, () -> ExecutorDevice.idAt("2", () -> gpus));
    }

    private static long[] plainHistogram() {
        long[] bins = new long[Collatz.BINS];
        LongStream.rangeClosed(1, COUNT)
                .map(start -> LongStream.iterate(start, n -> n != 1, n -> (n & 1) == 0 ? n >> 1 : 3 * n + 1)
                        .count())
                .forEach(steps -> bins[(int) steps]++);
        return bins;
    }

    private static SparkConf twoExecutorsOnLoopback() throws IOException {
        // Spark insists on this folder. The executors get their jars from this JVM's class path instead.
        Path home = Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"))
                .getParent();
        Path resources = Files.writeString(home.resolve("resources.json"), """
                [{"id": {"componentName": "spark.worker", "resourceName": "gpu"}, "addresses": ["%s"]}]
                """.formatted(ADDRESS));
        return new SparkConf()
                .setAppName("CollatzTest")
                .setMaster("local-cluster[2,1,1024]")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.ui.enabled", "false")
                .set("spark.master.rest.enabled", "false")
                .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .set("spark.executorEnv.JAVA_HOME", System.getProperty("java.home"))
                .set("spark.worker.resourcesFile", resources.toString())
                .set("spark.worker.resource.gpu.amount", "1")
                .set("spark.executor.resource.gpu.amount", "1")
                .set("spark.task.resource.gpu.amount", "1")
                .set("spark.cores.max", "2")
                .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s");
    }
}
