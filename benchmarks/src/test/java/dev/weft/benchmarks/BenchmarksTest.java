package dev.weft.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.test.DeviceTest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The benchmarks compute the right things and report them rightly. Nothing here is timed. */
class BenchmarksTest {
    @DeviceTest
    void bothSidesGivePlainJavasResults(Device device) {
        assumeTrue(device.info().id().startsWith("opencl:"), "the hand-written side needs OpenCL");
        try (RawOpenCl openCl = new RawOpenCl(device.info())) {
            for (Benchmark benchmark : Benchmark.values()) {
                Workload workload = benchmark.prepare(device, openCl, new Sizes(512, 256));
                workload.handWritten().check(workload.expected());
                workload.weft().forEach(contender -> contender.check(workload.expected()));
            }
        }
    }

    private static Contender giving(float... output) {
        return new Contender("fake", () -> {}, () -> {}, () -> {}, () -> output);
    }

    @Test
    void aWrongElementStopsTheRace() {
        var workload = new Workload(1, "GB/s", new float[] {1, 0f}, giving(1, 0f), List.of(giving(1, -0f)));
        String message = assertThrows(IllegalStateException.class, () -> Race.run(workload, 1))
                .getMessage();
        assertEquals("fake: element 1 is -0.0, but should be 0.0", message);
    }

    @Test
    void aSlowerWeftHasARatioBelowOne() {
        var workload = new Workload(8, "GB/s", new float[0], giving(), List.of());
        Race.Result result = Race.summarize("fake", workload, new double[] {4, 100, 2}, new double[] {1, 2, 4});
        assertEquals(new Race.Result("fake", "GB/s", 2, 4, 0.02, 2), result);
        assertEquals(0.5, result.ratio());
    }

    @Test
    void argumentsAreParsedOrRefused() {
        assertEquals(
                new Options(Set.of(Benchmark.SUM), true, Optional.of(new Dump(Path.of("ptx"), Path.of("cache")))),
                Options.parse(List.of("--dump", "ptx", "Sum", "--small"), Map.of("WEFT_CACHE", "cache")));
        String message = assertThrows(IllegalArgumentException.class, () -> Options.parse(List.of("summ"), Map.of()))
                .getMessage();
        assertTrue(message.contains("summ"), message);
    }
}
