package dev.weft.test.foreign;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.ForeignKernel;
import dev.weft.ForeignModule;
import dev.weft.Range;
import dev.weft.test.levelzero.Profile;
import dev.weft.test.levelzero.SimulatedGpu;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** OpenCL C on Level Zero: run on the test driver's newer profiles, and built by Intel's real driver. */
@Tag(Profile.TAG)
class ThroughOclocTest {
    @Test
    void onAMax(@TempDir Path folder) throws Exception {
        try (Device device = Profile.PLAIN.open()) {
            new LaunchTest().openClC(device);
            new OpenClCTest().theAnswersAgreeWithTheCompiler(device);
            new OpenClCTest().optionsAndIncludesReachTheCompiler(device, folder);
            new DataTypesTest().openClC(device);
            new SourceFileTest().aFileFindsItsHeadersAndSeesTheirEdits(device, folder);
            new SourceFileTest().optionsMayBeTypedAsInAShell(device, folder);
            new OpenClCTest().aMistakeComesWithTheCompilersLog(device);
        }
    }

    @Test
    void onAnA750ThatEmulatesFp64() {
        try (Device device = Profile.A750.open()) {
            new NegotiationTest().openClC(device);
        }
    }

    static final class Report {
        public static void main(String[] args) {
            for (String id : List.of("levelzero:0", "opencl:0")) {
                try (Device device = Device.open(id)) {
                    ForeignModule module = ForeignModule.compileOpenClC(
                            device, NegotiationTest.ANY_SIZE + NegotiationTest.WIDE, "-cl-std=CL3.0");
                    for (String name : module.kernelNames()) {
                        ForeignKernel kernel = module.kernel(name);
                        kernel.launch(
                                Range.of(64), DoubleArray.allocate(device, 65).slice(64, 65));
                        System.out.println("> " + id + " " + name + " "
                                + kernel.plan(Range.of(64)).actualSubGroupSize());
                    }
                    System.out.println("> " + device.info().openClC().features().contains("__opencl_c_subgroups"));
                }
            }
        }
    }

    @Test
    void intelsDriverBuildsEachKernelOfOneSourceAtItsOwnSize() throws Exception {
        assertEquals(
                List.of(
                        "> levelzero:0 any_size 16",
                        "> levelzero:0 wide 32",
                        "> true",
                        "> opencl:0 any_size 16",
                        "> opencl:0 wide 32",
                        "> true"),
                SimulatedGpu.A750_EMULATING_FP64
                        .run(Report.class, Map.of())
                        .lines()
                        .filter(line -> line.startsWith(">"))
                        .toList());
    }
}
