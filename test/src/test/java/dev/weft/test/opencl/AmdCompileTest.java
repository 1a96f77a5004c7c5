package dev.weft.test.opencl;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.test.levelzero.EveryKernel;
import dev.weft.test.levelzero.Needed;
import dev.weft.test.spirv.Tool;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * The conformance suite's kernels compile for AMD's GPUs, from the text and options that Weft gives a scripted ROCm, with
 * clang and ROCm's device libraries. Nothing here runs them.
 */
@EnabledOnOs(OS.LINUX)
class AmdCompileTest {
    private static final Tool CLANG = new Tool("clang-19", "amd");
    private static final Path LIBRARIES = Path.of(System.getProperty("weft.rocm.libs", "/opt/rocm/amdgcn/bitcode"));
    private static final String FOLDER = "WEFT_TEST_FOLDER";
    private static final Pattern SYMBOL = Pattern.compile("([\\w.]+)@(gotpc)?rel32@lo");
    private static final int AT_LEAST = 100;

    @TempDir
    static Path folder;

    /** Writes each build into a folder for its GPU, as a source file whose first line is a comment with the options. */
    static final class Builds {
        public static void main(String[] args) throws Exception {
            ScriptedDrivers drivers = ScriptedDrivers.install();
            for (Gpu gpu : List.of(Gpu.RDNA_ON_ROCM, Gpu.CDNA_ON_ROCM)) {
                Path target = Files.createDirectory(Path.of(System.getenv(FOLDER), gpu.name()));
                try (Device device = Device.open(gpu.id())) {
                    for (Method launcher : EveryKernel.launchers(0, 1)) {
                        if (launcher.getName()
                                .matches(gpu == Gpu.RDNA_ON_ROCM ? "of8ByChance|of64|sixtyFour" : "of8ByChance")) {
                            continue; // It is refused for the width that it needs.
                        }
                        Class<?> owner = launcher.getDeclaringClass();
                        EveryKernel.plan(launcher, device);
                        for (ScriptedDrivers.Build build : drivers.takeBuilds()) {
                            Files.writeString(
                                    target.resolve(owner.getSimpleName() + "-" + launcher.getName() + ".cl"),
                                    "// " + build.options() + "\n" + build.source());
                        }
                    }
                }
            }
        }
    }

    @BeforeAll
    static void gatherBuilds() throws Exception {
        Needed.driver("amd", Files.isDirectory(LIBRARIES), "weft.rocm.libs, " + LIBRARIES + ", is not a folder");
        ScriptedDrivers.run(Builds.class, Map.of(FOLDER, folder.toString()));
    }

    @Test
    void everyKernelForWavesOf32() throws IOException {
        Map<String, String> assembly = compile(Gpu.RDNA_ON_ROCM, "gfx1100", "");
        assertTrue(assembly.size() >= AT_LEAST, assembly.keySet()::toString);
        assertUses(assembly, "SubGroupsTestKernels-negotiated", "ds_bpermute_b32");
        // A fence for a group alone would leave this cache as it is.
        assertUses(assembly, "AcquireReleaseTestKernels-lastGroupSums", "buffer_gl1_inv");
        assertUses(assembly, "FloatingOperatorsTestKernels-divisions", "v_div_fixup_f32");
    }

    @Test
    void theSubGroupKernelsForWavesOf64() throws IOException {
        Map<String, String> assembly = compile(Gpu.CDNA_ON_ROCM, "gfx90a", "SubGroupsTest");
        assertUses(assembly, "SubGroupsTestKernels-negotiated", "v_mbcnt_hi_u32_b32");
        assertUses(assembly, "SubGroupsTestKernels-sixtyFour", "ds_bpermute_b32");
    }

    private static void assertUses(Map<String, String> assembly, String kernel, String instruction) {
        assertTrue(assembly.get(kernel).contains(instruction), kernel + " has no " + instruction);
    }

    /** Returns the assembly of each kernel whose name starts as given. */
    private static Map<String, String> compile(Gpu gpu, String processor, String prefix) throws IOException {
        Path home = folder.resolve(gpu.name());
        Map<String, List<String>> byOptions = new TreeMap<>();
        try (Stream<Path> files = Files.list(home)) {
            for (Path file : files.toList()) {
                String name = file.getFileName().toString();
                if (name.startsWith(prefix)) {
                    String options = Files.readAllLines(file).getFirst().substring("// ".length());
                    byOptions.computeIfAbsent(options, _ -> new ArrayList<>()).add(name);
                }
            }
        }
        Map<String, String> assembly = new TreeMap<>();
        for (var batch : byOptions.entrySet()) {
            List<String> arguments = new ArrayList<>(List.of(
                    "-target",
                    "amdgcn-amd-amdhsa",
                    "-mcpu=" + processor,
                    "--rocm-device-lib-path=" + LIBRARIES,
                    "-O3",
                    "-S"));
            arguments.addAll(List.of(batch.getKey().split(" ", -1)));
            arguments.addAll(batch.getValue());
            CLANG.run(home, arguments.toArray(String[]::new));
            for (String source : batch.getValue()) {
                String kernel = source.replace(".cl", "");
                assembly.put(kernel, Files.readString(home.resolve(kernel + ".s")));
            }
        }
        assembly.forEach(AmdCompileTest::assertSelfContained);
        return assembly;
    }

    /** Clang declares functions that the device libraries lack, and only ROCm's linker would notice. */
    private static void assertSelfContained(String kernel, String assembly) {
        SYMBOL.matcher(assembly)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .forEach(symbol ->
                        assertTrue(assembly.contains("\n" + symbol + ":"), kernel + " uses the undefined " + symbol));
    }
}
