package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.algorithms.Algorithms;
import dev.weft.algorithms.internal.DeviceProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Oclgrind interprets the generated OpenCL C, and reports races, bad accesses and divergent barriers. */
class OclgrindTest {
    @TempDir
    Path folder;

    static final class Examples {
        public static void main(String[] args) throws IOException {
            try (Device device = Device.open("opencl:0")) {
                new Demo(device).run(70, Path.of("pictures"));
            }
        }
    }

    @Test
    void findsNothingInTheExamples() throws Exception {
        assertEquals("", findingsIn(Examples.class));
    }

    static final class Scans {
        public static void main(String[] args) {
            try (Device device = Device.open("opencl:0")) {
                LongArray wide = LongArray.allocate(device, 7000);
                IntArray narrow = IntArray.allocate(device, 7000);
                wide.fill(1);
                narrow.fill(1);
                ScopedValue.where(DeviceProfile.AS_GPU, true).run(() -> {
                    Algorithms.exclusiveScan(wide, wide);
                    Algorithms.exclusiveScan(narrow, narrow);
                });
                assertArrayEquals(LongStream.range(0, 7000).toArray(), wide.toArray());
                assertArrayEquals(IntStream.range(0, 7000).toArray(), narrow.toArray());
            }
        }
    }

    /** It also plays the least GPU that OpenCL allows, with 32 KiB of local memory and no sub-groups. */
    @Test
    void findsNothingInTheScans() throws Exception {
        assertEquals("", findingsIn(Scans.class));
    }

    static final class Race {
        @Kernel
        static void overwrite(WorkItem it, IntArray cell) {
            cell.set(0, it.x());
        }

        public static void main(String[] args) {
            try (Device device = Device.open("opencl:0")) {
                OclgrindTest_RaceKernels.overwrite(device, Range.of(2), IntArray.allocate(device, 1));
                device.synchronize();
            }
        }
    }

    @Test
    void findsAPlantedRace() throws Exception {
        String findings = findingsIn(Race.class);
        assertTrue(findings.contains("data race"), findings);
    }

    private String findingsIn(Class<?> program) throws IOException, InterruptedException {
        Path log = folder.resolve("oclgrind.log");
        Path output = folder.resolve("output.txt");
        var command = new ProcessBuilder(
                        "oclgrind",
                        "--data-races",
                        "--log",
                        log.toString(),
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-classpath",
                        System.getProperty("java.class.path"),
                        program.getName())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        int status = start(command).waitFor();
        assertEquals(0, status, Files.readString(output));
        return Files.readString(log);
    }

    private static Process start(ProcessBuilder command) {
        try {
            return command.start();
        } catch (IOException e) {
            String required = System.getProperty("weft.test.required", "").toLowerCase(Locale.ROOT);
            assertFalse(required.contains("oclgrind"), "Oclgrind is required: " + e.getMessage());
            return abort("Oclgrind is not installed: " + e.getMessage());
        }
    }
}
