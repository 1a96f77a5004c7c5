package dev.weft.projects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds with ecj, the compiler of Eclipse and VS Code. */
class EclipseTest {
    private static final String WEFT = Project.installed("weft", "-all");
    private static final String PATH = WEFT + File.pathSeparator + "out";
    private static final String KERNEL = "app/src/main/java/shop/Prices.java";

    @TempDir
    Path folder;

    private static Project.Result ecj(Project project, List<String> jvmOptions, String... arguments) throws Exception {
        Files.createDirectories(project.file("out"));
        List<String> compiler =
                List.of("-cp", Project.jars("ecj.*"), "org.eclipse.jdt.internal.compiler.batch.Main", "-25", "-nowarn");
        List<String> paths = List.of("-cp", PATH, "-processorpath", PATH, "-d", "out", "-s", "generated");
        return project.jdk(
                "java",
                Stream.of(jvmOptions, compiler, paths, List.of(arguments))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    @Test
    void kernelsAndDeviceCodeAreCompiledWithTheOptions() throws Exception {
        Project project = Project.copyOf("gradle", folder);
        assertEquals("", ecj(project, List.of(), "maths").succeeded());
        assertEquals(
                "", ecj(project, List.of(), "-Aweft.targets=java,ptx", "app").succeeded());

        assertEquals(
                "total 1111\n", project.jdk("java", "-cp", PATH, "shop.Prices").succeeded());
        assertTrue(Files.exists(project.file("out/META-INF/weft/shop.Prices/total_0.ptx")));
        assertFalse(Files.exists(project.file("out/META-INF/weft/shop.Prices/total_0.cl")));
    }

    @Test
    void aKernelWaitsForWhatAnotherProcessorGenerates() throws Exception {
        Project project = Project.copyOf("shop", folder);
        String sources = "generator/src/main/java/generator/";
        project.jdk("javac", "-d", "out", sources + "Constant.java", sources + "Generator.java")
                .succeeded();
        List<String> processors = List.of("dev.weft.processor.KernelProcessor", "generator.Generator");
        ecj(project, List.of(), "-processor", String.join(",", processors), "library/src/main", "application/src/main")
                .succeeded();
        assertEquals(
                "[123, 303] on cpu\n",
                project.jdk("java", "-cp", PATH, "shop.Prices").succeeded());
    }

    @Test
    void aRefusalHasItsLineAndLeavesTheLaunchers() throws Exception {
        Project project = Project.copyOf("gradle", folder).replace(KERNEL, "Tax.of(1)", "(int) Math.random()");
        String output = ecj(project, List.of(), "maths", "app").failed();
        Project.assertContains(output, "Prices.java:10: Math.random", "Philox");
        assertEquals(
                1,
                output.lines()
                        .filter(line -> line.matches(".*ERROR in .*Prices\\.java.*"))
                        .count(),
                output);
    }

    @Test
    void aJavaWithoutJavacIsNamedAsTheCause() throws Exception {
        Project project = Project.copyOf("gradle", folder);
        Project.assertContains(
                ecj(project, List.of("--limit-modules", "java.se,jdk.zipfs"), "maths")
                        .failed(),
                "the Java that runs this build has none",
                System.getProperty("java.home"));
    }
}
