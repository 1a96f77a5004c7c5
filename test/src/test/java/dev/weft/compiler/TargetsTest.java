package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.DeviceTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The processor's option {@code weft.targets}. */
class TargetsTest {
    @TempDir
    Path folder;

    private Build build(String targets, String device) {
        return build(targets, device, false);
    }

    private Build build(String targets, String device, boolean openClSpirv) {
        return new Build(folder.resolve(Integer.toString(targets.hashCode())))
                .option("-Aweft.targets=" + targets)
                .members("""
                        static int doubled(int n) { return 2 * n; }
                        @Kernel static void k(GroupItem it, IntArray x, int n) {
                            IntArray shared = it.localInts(doubled(n));
                            shared.set(2 * n - 1, x.get(0) + (int) shared.length());
                            x.set(0, shared.get(2 * n - 1));
                        }
                        @Kernel static void bump(WorkItem it, IntArray x) { x.set(it.index(), x.get(it.index()) + 1); }
                        public static int run() {
                            try (Device device = Device.open("%s", DeviceOptions.fromEnvironment().withOpenClSpirv(%s))) {
                                IntArray x = IntArray.of(device, new int[] {99});
                                KKernels.bump(device, Range.of(1), x);
                                KKernels.k(device, Range.of(1).groupSize(1), x, 3);
                                return x.get(0);
                            }
                        }
                        """.formatted(device, openClSpirv));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            opencl-c,spir-v,java   | k_0.cl k_0.lanes k_0.spv
            ' OpenCL C , JAVA '    | k_0.cl k_0.lanes
            opencl spirv           | k_0.cl k_0.spv
            SPIR V;                | k_0.spv
            PTX,java               | k_0.lanes k_0.ptx
            java                   | k_0.lanes
            """)
    void writesOnlyWhatIsAskedFor(String targets, String expected) throws Exception {
        try (Stream<Path> files = Files.walk(build(targets, "cpu").succeeds().output())) {
            assertEquals(
                    expected,
                    files.map(file -> file.getFileName().toString())
                            .filter(name -> name.matches("k_0\\.(cl|spv|ptx|lanes)"))
                            .sorted()
                            .collect(Collectors.joining(" ")));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            java,cuda | has "cuda", which is not a target
            ' , '     | names no target
            """)
    void aMistakeIsOneError(String targets, String problem) {
        List<Build.Message> messages = build(targets, "cpu").compile();
        assertEquals(1, messages.size(), messages::toString);
        assertTrue(messages.getFirst().text().startsWith("-Aweft.targets " + problem), messages::toString);
    }

    @DeviceTest
    void aDeviceNeedsOnlyItsOwnTarget(Device device) throws Exception {
        String id = device.info().id();
        boolean isHost = !id.contains(":");
        String own = isHost
                ? "java"
                : id.startsWith("cuda") ? "ptx" : device.info().spirvVersions().isEmpty() ? "opencl-c" : "spir-v";
        assertEquals(106, build(own, id).succeeds().call("K", "run"));

        Build others = build(isHost ? "opencl-c,spir-v,ptx" : "java", id).succeeds();
        if (id.equals("reference")) {
            assertEquals(106, others.call("K", "run"));
        } else {
            String message = assertThrows(UnsupportedKernelException.class, () -> others.call("K", "run"))
                    .getMessage();
            assertTrue(message.matches("K.bump cannot run on this device, which needs .*weft.targets.*"), message);
        }
    }

    @DeviceTest
    void openClThatIsAskedForSpirvNeverRunsOpenClC(Device device) {
        assumeTrue(device.info().id().startsWith("opencl"), "the option is OpenCL's");
        Build build = build("opencl-c", device.info().id(), true).succeeds();
        String message = assertThrows(RuntimeException.class, () -> build.call("K", "run"))
                .getMessage();
        assertTrue(
                message.contains(device.info().spirvVersions().isEmpty() ? "takes no SPIR-V" : "which needs spir-v"),
                message);
    }
}
