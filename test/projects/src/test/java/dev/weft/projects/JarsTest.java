package dev.weft.projects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The jars as this build packaged them. */
class JarsTest {
    private static List<Path> modules() throws IOException {
        try (Stream<Path> folders = Files.list(Project.CHECKOUT)) {
            List<Path> jars = folders.filter(folder -> Files.exists(folder.resolve("src/main/java/module-info.java")))
                    .flatMap(folder ->
                            Stream.ofNullable(folder.resolve("target").toFile().listFiles()))
                    .flatMap(Stream::of)
                    .map(File::toPath)
                    .filter(jar -> jar.toString().endsWith(Project.VERSION + ".jar"))
                    // These two are not libraries, and may be being packaged just now.
                    .filter(jar -> !jar.getFileName().toString().matches("weft-(examples|benchmarks).*"))
                    .toList();
            assertTrue(jars.size() >= 7, jars::toString);
            return jars;
        }
    }

    private static Path classified(Path jar, String classifier) {
        return Path.of(jar.toString().replaceFirst("\\.jar$", "-" + classifier + ".jar"));
    }

    private static List<String> exports(Path jar) {
        ModuleDescriptor module =
                ModuleFinder.of(jar).findAll().iterator().next().descriptor();
        assertFalse(module.isAutomatic(), jar::toString);
        return module.exports().stream()
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .toList();
    }

    @Test
    void eachIsANamedModuleThatExportsNoInternals() throws IOException {
        List<String> exported =
                modules().stream().flatMap(jar -> exports(jar).stream()).toList();
        Set<String> api = Set.of(
                "dev.weft",
                "dev.weft.algorithms",
                "dev.weft.backend",
                "dev.weft.script",
                "dev.weft.spi",
                "dev.weft.test");
        assertTrue(exported.contains("dev.weft") && api.containsAll(exported), exported::toString);
    }

    @Test
    void noneRecordsWhenOrByWhomItWasBuilt() throws IOException {
        Stream<Path> others = Stream.of(
                        Project.installed("weft-maven-plugin", ""), Project.installed("weft-test", "-conformance"))
                .map(Path::of);
        for (Path jar : Stream.concat(modules().stream(), others).toList()) {
            try (JarFile file = new JarFile(jar.toFile())) {
                assertEquals(
                        Set.of(LocalDate.of(2026, 1, 1)),
                        file.stream()
                                .map(entry -> entry.getTimeLocal().toLocalDate())
                                .collect(Collectors.toSet()),
                        jar::toString);
                assertNull(file.getManifest().getMainAttributes().getValue("Built-By"), jar::toString);
            }
        }
    }

    @Test
    void theOneJarHasANoticeForEachLibraryInIt() throws IOException {
        Path all = Path.of(Project.installed("weft", "-all"));
        String notices;
        try (FileSystem jar = FileSystems.newFileSystem(all)) {
            notices = Files.readString(jar.getPath("META-INF/THIRD-PARTY.txt"));
        }
        List<String> groups = Pattern.compile("\\(([\\w.]+):")
                .matcher(notices)
                .results()
                .map(match -> match.group(1).replace('.', '/') + "/")
                .toList();
        List<String> classes = Project.entries(all).stream()
                .filter(name -> name.endsWith(".class") && !name.startsWith("dev/weft/"))
                .toList();
        classes.forEach(name -> assertTrue(groups.stream().anyMatch(name::contains), name));
        groups.forEach(group -> assertTrue(classes.stream().anyMatch(name -> name.startsWith(group)), group));
        Project.assertContains(notices, "org.lwjgl:lwjgl-opencl:", "BSD-3-Clause: http", "Apache License");
    }

    @Test
    void eachHasItsSources() throws IOException {
        for (Path jar : modules()) {
            List<String> sources = Project.entries(classified(jar, "sources"));
            assertTrue(sources.contains("module-info.java"), jar::toString);
            assertEquals(
                    jar.toString().contains("weft-dsl-"),
                    sources.contains("dev/weft/FloatArray.java"),
                    "from a template");
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "weft.javadoc", matches = "true", disabledReason = "Javadoc needs -Pjavadoc")
    void eachExportedPackageHasJavadoc() throws IOException {
        for (Path jar : modules()) {
            for (String name : exports(jar)) {
                String summary = name.replace('.', '/') + "/package-summary.html";
                List<String> pages = Project.entries(classified(jar, "javadoc"));
                assertTrue(pages.contains(summary), summary);
                assertFalse(pages.stream().anyMatch(page -> page.contains("/internal/")), jar::toString);
            }
        }
    }
}
