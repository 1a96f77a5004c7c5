package dev.weft.test.levelzero;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.backend.levelzero.aot.AheadOfTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Intel's ocloc builds, and its real driver, with no GPU behind it, loads. */
@EnabledOnOs(OS.LINUX)
class AheadOfTimeTest {
    private static final String CODE = "META-INF/weft/" + Prebuilt.class.getName();

    @TempDir
    Path folder;

    private Path classes;

    @BeforeEach
    void copyTheKernels() throws Exception {
        classes = folder.resolve("classes (copy 2)");
        for (String name : List.of(CODE, "dev/weft/test/levelzero")) {
            Path home = Path.of(Prebuilt.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Files.createDirectories(classes.resolve(name));
            for (Path file : list(home.resolve(name))) {
                if (file.toString().contains("Prebuilt")) {
                    Files.copy(file, classes.resolve(name).resolve(file.getFileName()));
                }
            }
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    /** What the kernels themselves have, leaving out their shortcuts. */
    private List<String> binaries() throws IOException {
        return list(classes.resolve(CODE)).stream()
                .map(file -> file.getFileName().toString())
                .filter(name -> name.matches(".*_\\d\\.spv\\.aot.+"))
                .toList();
    }

    private String aot(String... builds) throws IOException {
        return AheadOfTime.run(classes, List.of(builds));
    }

    private String refusal(String... builds) {
        return assertThrows(IllegalArgumentException.class, () -> aot(builds)).getMessage();
    }

    private String script(String body) throws IOException {
        Path script = Files.writeString(Files.createTempFile(folder, "oc loc", ""), "#!/bin/sh\n" + body + "\n");
        assertTrue(script.toFile().setExecutable(true));
        return script.toString();
    }

    /** Stands in for ocloc: the binary is its arguments, one a line. */
    private String echo() throws IOException {
        return script("printf '%s\\n' \"$@\" > \"$7/$9\"");
    }

    private List<String> argumentsOf(String binary) throws IOException {
        List<String> all = Files.readAllLines(classes.resolve(CODE).resolve(binary));
        return all.subList(all.indexOf("-device"), all.size());
    }

    @Test
    void argumentsArriveAsWrittenWithWeftsFlagsMerged() throws IOException {
        String odd = "two words; $HOME '*\"";
        aot("--", echo(), "-device", odd, "-options", "-a -b", "-q", "--", echo(), "-device", "x");
        String large = " -ze-opt-greater-than-4GB-buffer-required";
        assertEquals(
                List.of("-device", odd, "-options", "-ze-fp32-correctly-rounded-divide-sqrt" + large + " -a -b", "-q"),
                argumentsOf("divide_0.spv.aot1-any"));
        assertEquals(
                List.of("-device", "x", "-options", "-cl-mad-enable -cl-unsafe-math-optimizations" + large),
                argumentsOf("sixteen_2.spv.aot2-16"));
    }

    @Test
    void eachSizeIsBuiltOnceAndNothingStaleIsLeft() throws IOException {
        aot("--", echo(), "-device", "x", "--", echo(), "-device", "y");
        aot("--", echo(), "-device", "z");
        assertEquals(
                List.of(
                        "divide_0.spv.aot1-any",
                        "doubles_1.spv.aot1-16",
                        "doubles_1.spv.aot1-32",
                        "sixteen_2.spv.aot1-16"),
                binaries());
        assertEquals("z", argumentsOf("divide_0.spv.aot1-any").get(1));

        assertTrue(aot("--", script("exit 1"), "-device", "z").contains(" 0 had to be built"));
        aot();
        assertFalse(list(classes.resolve(CODE)).stream()
                .anyMatch(file -> file.toString().contains(".aot")));
    }

    @Test
    void bothTwinsAreBuiltToo() throws IOException {
        aot("--", echo(), "-device", "x");
        for (String twin : List.of("shortcut", "tuned")) {
            assertEquals(argumentsOf("divide_0.spv.aot1-any"), argumentsOf("divide_0_" + twin + ".spv.aot1-any"));
        }
    }

    @Test
    void mistakesAreNamed() throws IOException {
        assertTrue(refusal("--", script("echo the log >&2; exit 3")).matches("(?s).*Prebuilt.divide .* 3:\nthe log"));
        assertTrue(refusal("--", script("true")).contains("built no binary"));
        assertTrue(refusal("--", folder.resolve("absent").toString()).contains("need Intel's ocloc"));
        assertTrue(refusal("--", "ocloc", "-options", "a", "-options", "b").contains("only the last -options"));
        assertTrue(refusal("--", "ocloc", "-options").contains("needs a value"));
        assertTrue(refusal("--", "ocloc", "-output", "x").contains("Leave -output out"));
        assertTrue(refusal("-device", "pvc").contains("-- ocloc -device pvc"));
        assertTrue(refusal("--", "-device", "pvc").contains("-- ocloc -device pvc"));
    }

    /** What Intel's compiler leaves in a folder whenever it runs. Each file's first line names its kernel. */
    private static Stream<String> assembly(Path dumps) throws IOException {
        List<String> files = new ArrayList<>();
        for (Path dump : list(dumps)) {
            if (dump.toString().endsWith(".asm")) {
                files.add(Files.readString(dump));
            }
        }
        return files.stream();
    }

    /** {@code doubles} is built twice: its twin for the launch, and itself for the plan. */
    private void assertLoads(SimulatedGpu gpu, int doubles, boolean prebuilt) throws Exception {
        Path dumps = Files.createTempDirectory(folder, "dumps");
        String output = gpu.run(
                Prebuilt.class,
                Map.of(
                        "CLASSPATH",
                        classes.toString(),
                        "IGC_ShaderDumpEnable",
                        "1",
                        "IGC_DumpToCustomDir",
                        dumps.toString()));
        assertTrue(output.contains("Lanes: " + doubles + " and 16"), output);
        // Release 22.43 does not report the size that a zebin requires.
        if (!prebuilt || SimulatedGpu.IS_CURRENT) {
            assertEquals(
                    List.of(
                            "Prebuilt.divide requires none",
                            "Prebuilt.doubles requires " + doubles,
                            "Prebuilt.sixteen requires 16",
                            "Prebuilt.doubles requires " + doubles),
                    output.lines().filter(line -> line.contains("requires")).toList());
        }
        assertEquals(
                prebuilt ? 4 : 0,
                output.lines().filter(line -> line.contains("ahead of time")).count(),
                output);
        assertEquals(
                prebuilt ? 0 : 1,
                output.lines()
                        .filter(line -> line.startsWith("WARNING No ahead-of-time binary of"))
                        .count(),
                output);
        List<String> compiled =
                assembly(dumps).flatMap(code -> code.lines().limit(1)).toList();
        // The driver compiles kernels of its own too, for fills and copies.
        long ours = compiled.stream()
                .filter(kernel -> kernel.matches(".*(divide|doubles|sixteen).*"))
                .count();
        assertEquals(prebuilt ? 0 : 4, ours, compiled::toString);
    }

    @Test
    void eachGpuLoadsItsOwnBinaryAndCompilesNothing() throws Exception {
        SimulatedGpu.requireDriver();
        String emulating = script("OverrideDefaultFP64Settings=1 IGC_EnableDPEmulation=1 exec ocloc \"$@\"");
        Path dumps = Files.createDirectory(folder.resolve("ocloc"));
        String dumping = script("IGC_ShaderDumpEnable=1 IGC_DumpToCustomDir='" + dumps + "' exec ocloc \"$@\"");
        aot("--", dumping, "-device", "pvc", "-options", "-ze-opt-large-register-file");
        assertTrue(assembly(dumps).anyMatch(code -> code.contains("math.invm")), "correctly rounded division");
        assertEquals(
                "\177ELF",
                Files.readString(classes.resolve(CODE + "/divide_0.spv.aot1-any"), ISO_8859_1)
                        .substring(0, 4));
        assertLoads(SimulatedGpu.MAX, 32, true);
        assertLoads(SimulatedGpu.A750_EMULATING_FP64, 16, false);

        aot("--", "ocloc", "-device", "pvc", "--", emulating, "-device", "dg1,acm-g10");
        assertLoads(SimulatedGpu.A750_EMULATING_FP64, 16, true);
    }
}
