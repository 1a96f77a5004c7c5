package dev.weft.test.levelzero;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Range;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies of Intel's real libraries get a "fix", which changes no version that the driver reports. */
@Tag(Profile.TAG)
class SimulatedCacheTest {
    @TempDir
    Path folder;

    static final class BothApis {
        public static void main(String[] args) {
            for (String id : List.of("levelzero:0", "opencl:0")) {
                try (Device device = Device.open(id)) {
                    CountingKernels.increment(device, Range.of(4), IntArray.allocate(device, 4));
                }
            }
        }
    }

    private List<Path> copiesOf(String... libraries) throws IOException {
        List<Path> installed = Stream.of(libraries)
                .map(SimulatedGpu.LIBRARIES::resolve)
                .filter(Files::exists)
                .toList();
        for (Path library : installed) {
            Files.copy(library, folder.resolve(library.getFileName()));
        }
        return installed.stream().map(Path::getFileName).map(folder::resolve).toList();
    }

    private long entriesAfterFixing(List<Path> libraries) throws Exception {
        for (Path library : libraries) {
            Files.write(library, new byte[1], APPEND);
        }
        SimulatedGpu.A750.run(
                BothApis.class,
                Map.of(
                        "WEFT_CACHE", folder.toString(),
                        "LD_LIBRARY_PATH", folder.toString(),
                        "OCL_ICD_VENDORS", folder.resolve("copy.icd").toString()));
        try (Stream<Path> entries = Files.list(folder.resolve("binaries-1"))) {
            return entries.count();
        }
    }

    @Test
    void aFixToTheCompilerOrTheDriverBuildsKernelsAgain() throws Exception {
        SimulatedGpu.requireDriver();
        List<Path> compiler = copiesOf("libigc.so.1", "libigc.so.2");
        List<Path> drivers = copiesOf("intel-opencl/libigdrcl.so", "libze_intel_gpu.so.1");
        Files.writeString(folder.resolve("copy.icd"), drivers.getFirst() + "\n");

        long first = entriesAfterFixing(List.of());
        assertEquals(first, entriesAfterFixing(List.of()));
        assertEquals(2 * first, entriesAfterFixing(compiler));
        assertEquals(3 * first, entriesAfterFixing(drivers));
    }
}
