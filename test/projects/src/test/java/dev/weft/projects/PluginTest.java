package dev.weft.projects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.test.DeviceTest;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.OfflineInstrumentationAccessGenerator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A project of three modules with a processor of its own. Maven is slow, so each run serves several tests. */
class PluginTest {
    private static final String JAR = "application/target/application-1.jar";
    private static final String LIBRARY = "library/target/library-1.jar";
    private static final String SOURCES = "application/src/main/java/shop/";

    @TempDir
    static Path folder;

    private static Project built;
    private static String log;

    @BeforeAll
    static void build() throws Exception {
        built = Project.copyOf("shop", folder.resolve("first build (copy 2)"));
        log = built.maven(
                        "package",
                        "weft:run",
                        "-Dweft.mainClass=shop.Echo",
                        "-Dweft.args=one 'two three'",
                        "-Dweft.jvmArgs=-Xmx64m -Dshop.name=corner",
                        hasOcloc() ? "-Pshaded,intel" : "-Pshaded")
                .succeeded();
    }

    private static boolean hasOcloc() {
        return System.getProperty("weft.test.required", "").contains("intel-gpu")
                || Pattern.compile(File.pathSeparator)
                        .splitAsStream(System.getenv("PATH"))
                        .anyMatch(bin -> new File(bin, "ocloc").canExecute());
    }

    @Test
    void theJarGetsABinaryForEachSize() throws IOException {
        assumeTrue(hasOcloc(), "ocloc is not installed");
        Project.assertContains(Files.readString(built.file("application/target/weft/kernels.txt")), "spv.aot1-16");
        assertEquals(
                List.of("discount_0.spv.aot", "discount_0.spv.aot1-16", "discount_0.spv.aot1-any"),
                Project.entries(built.file(JAR)).stream()
                        .map(name -> name.replace("META-INF/weft/shop.Before/", ""))
                        .filter(name -> name.startsWith("discount_0.spv."))
                        .sorted()
                        .toList());
    }

    @Test
    void kernelsInTestsAreCompiledAndRun() {
        Project.assertContains(log, "Failures: 0, Errors: 0, Skipped: 0", "in shop.WavesTest");
    }

    @DeviceTest
    void aShadedJarHasEveryBackEnd(Device device) throws Exception {
        for (String id : List.of("cpu", "reference", device.info().id())) {
            assertEquals(
                    "[123, 303] on " + id + "\n",
                    built.with("WEFT_DEVICE", id)
                            .jdk("java", "-jar", "application/target/application-1-shaded.jar")
                            .succeeded());
        }
    }

    private static void assertRuns(String... arguments) throws Exception {
        Project.assertContains(built.jdk("java", arguments).succeeded(), "[123, 303] on cpu\n");
    }

    private static String withWeft(String... jars) {
        return String.join(File.pathSeparator, jars) + File.pathSeparator + Project.installed("weft", "-all");
    }

    @Test
    void relocatedClassesAreNotStale() throws Exception {
        assertRuns("-cp", withWeft("application/target/application-1-relocated.jar"), "hidden.shop.Prices");
    }

    @Test
    void norAreThoseInASpringBootJar() throws Exception {
        assertRuns("-jar", "application/target/application-1-boot.jar");
    }

    @Test
    void norAreThoseThatACoverageToolInstruments() throws Exception {
        String agent = Project.jars("org.jacoco.agent.*");
        assertRuns("-javaagent:" + agent + "=output=none", "-cp", withWeft(JAR, LIBRARY), "shop.Prices");
        try (InputStream plain = Files.newInputStream(built.file(LIBRARY));
                OutputStream probed = Files.newOutputStream(built.file("probed.jar"))) {
            assertTrue(
                    new Instrumenter(new OfflineInstrumentationAccessGenerator()).instrumentAll(plain, probed, LIBRARY)
                            > 0);
        }
        assertRuns("-Djacoco-agent.output=none", "-cp", withWeft(JAR, "probed.jar", agent), "shop.Prices");
    }

    @Test
    void generatedCodeDoesNotCountAgainstCoverage() throws IOException {
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(new ExecutionDataStore(), coverage)
                .analyzeAll(built.file(JAR).toFile());
        Map<Boolean, List<Integer>> counted = coverage.getClasses().stream()
                .collect(Collectors.partitioningBy(
                        type -> type.getName().matches(".*(Kernels|_KernelCode.*)"),
                        Collectors.mapping(type -> type.getInstructionCounter().getTotalCount(), Collectors.toList())));
        assertEquals(Set.of(0), Set.copyOf(counted.get(true)));
        assertTrue(counted.get(false).stream().anyMatch(count -> count > 0));
    }

    @Test
    void theProgramAndTheTestsMayUseVectors() {
        Project.assertContains(log, "vectors in the program: true", "in shop.VectorsTest");
    }

    @Test
    void theModuleThatHasTheMainClassRunsItOnce() {
        assertEquals(
                List.of("echo [one, two three] corner"),
                log.lines().filter(line -> line.startsWith("echo ")).toList());
    }

    @Test
    void theReportHasNeedsAndCode() throws IOException {
        String report = Files.readString(built.file("application/target/weft/kernels.txt"));
        Project.assertContains(report, "Prices.gross", "Before.discount", "from Before.java:11", "256 bytes");
        List<String> paths = Pattern.compile("target\\S+")
                .matcher(report)
                .results()
                .map(path -> path.group())
                .toList();
        Project.assertContains(report, "gross_0.cl\n", "gross_0.spv\n", "Prices_KernelCode.java\n");
        paths.forEach(path -> assertTrue(Files.exists(built.file("application/" + path)), path));
        Project.assertContains(
                Files.readString(built.file("application/target/weft/test-kernels.txt")), "WavesTest.waves");
    }

    /** Equal bytes show both that nothing of the earlier build is left, and that builds are reproducible. */
    @Test
    void afterChangesTheJarsAreThoseOfAFreshBuild(@TempDir Path elsewhere) throws Exception {
        Project fresh = Project.copyOf("shop", elsewhere.resolve("fresh"))
                .with("TZ", "Asia/Kathmandu")
                .with("MAVEN_OPTS", "-Duser.language=tr");
        Project changed = Project.copyOf("shop", elsewhere.resolve("changed"));
        // The earlier build ends in a failure of ocloc's, which is tested on the way.
        Project.assertContains(
                changed.maven("process-classes", "-Pintel", "-Dgpu=no such GPU").failed(),
                hasOcloc() ? "Command was: ocloc compile" : "need Intel's ocloc");
        assertTrue(Files.exists(changed.file("application/target/classes/shop/BeforeKernels.class")));
        for (Project project : List.of(changed, fresh)) {
            String source = Files.readString(project.file(SOURCES + "Before.java"));
            project.write(SOURCES + "After.java", source.replace("Before", "After"));
            Files.delete(project.file(SOURCES + "Before.java"));
            Files.delete(project.file("library/src/main/java/library/Doomed.java"));
            project.maven("package", "-DskipTests", "-Dweft.targets=SPIR-V, Java")
                    .succeeded();
        }
        for (String jar : List.of(JAR, LIBRARY)) {
            List<String> entries = Project.entries(changed.file(jar));
            assertEquals(Project.entries(fresh.file(jar)), entries);
            assertFalse(
                    entries.stream().anyMatch(name -> name.matches(".*(Before|Doomed).*|.*\\.cl")), entries::toString);
            assertEquals(-1, Files.mismatch(fresh.file(jar), changed.file(jar)), jar);
        }
        assertTrue(Project.entries(changed.file(JAR)).contains("META-INF/weft/shop.After/discount_0.spv"));
        assertFalse(
                Files.exists(changed.file("application/target/generated-sources/annotations/shop/BeforeKernels.java")));
    }
}
