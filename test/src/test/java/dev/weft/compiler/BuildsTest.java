package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The processor in the builds that people have. Every one is {@code -Xlint:all -Werror}. */
class BuildsTest {
    private static final String RUN = """
            public static int run() {
                try (Device device = Device.open("cpu")) {
                    IntArray x = IntArray.allocate(device, 1);
                    var plan = KKernels.kPlan(device);
                    KKernels.k(device, Range.of(1), x);
                    return plan.reason().isEmpty() ? 0 : x.get(0);
                }
            }
            """;

    @TempDir
    Path folder;

    /** Generates {@code Round1}, {@code Round2} and so on, one in each round. */
    @SupportedAnnotationTypes("*")
    private static final class Slow extends AbstractProcessor {
        private int round;

        @Override
        public SourceVersion getSupportedSourceVersion() {
            return SourceVersion.latestSupported();
        }

        @Override
        public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment environment) {
            if (++round <= 4) {
                try (Writer source = processingEnv
                        .getFiler()
                        .createSourceFile("Round" + round)
                        .openWriter()) {
                    source.write("@dev.weft.DeviceCode record Round%d(int n) { int plus() { return n + %1$d; } }"
                            .formatted(round));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            return false;
        }
    }

    @Test
    void besideAProcessorThatTakesSeveralRounds() throws Exception {
        assertEquals(
                17,
                new Build(folder)
                        .processor(new Slow())
                        .members(RUN + """
                        @Kernel static void k(WorkItem it, IntArray x) {
                            var late = new Round4(10);
                            x.set(0, new Round3(late.plus()).plus());
                        }
                        static int host() { var late = new Round4(1); return late.n(); }
                        static final class Inner { @Kernel static void typed(WorkItem it, Round2 argument) {} }
                        """)
                        .succeeds()
                        .call("K", "run"));
    }

    /** Each of these breaks a javac that has resolved it once already. */
    @Test
    void hostCodeAroundAKernelIsLeftAlone() throws Exception {
        assertEquals(7, new Build(folder).members(RUN + """
                        record Checked(int n) { Checked { n = Math.abs(n); } }
                        enum Level { LOW(1); final int n; Level(int n) { this.n = n; } }
                        @Kernel static void k(WorkItem it, IntArray x) {
                            record Local(int n) { Local { n++; } }
                            x.set(0, new Local(new Checked(-5).n() + Level.LOW.n).n());
                        }
                        static int host(java.util.List<? extends Number> numbers) {
                            var anonymous = new Object() { int n = 1; };
                            var captured = numbers.iterator();
                            return anonymous.n + captured.next().intValue();
                        }
                        """).succeeds().call("K", "run"));
    }

    @Test
    void inNamedModules() throws Exception {
        Path library = new Build(folder.resolve("library"))
                .source("module-info.java", "module lib { requires transitive dev.weft; exports lib; }")
                .source("lib/Lib.java", """
                        package lib;
                        @dev.weft.DeviceCode public final class Lib {
                            private Lib() {}
                            public static int six() { return lib.inner.Inner.three() * 2; }
                        }""")
                .source("lib/inner/Inner.java", """
                        package lib.inner;
                        @dev.weft.DeviceCode public interface Inner { static int three() { return 3; } }""")
                .succeeds()
                .output();
        Build app = new Build(folder.resolve("app"))
                .library(library)
                .source("module-info.java", "module app { requires transitive dev.weft; requires lib; exports app; }")
                .source("app/K.java", """
                        package app;
                        import module dev.weft;
                        import module lib;
                        public final class K {
                            private K() {}
                            @Kernel public static void k(WorkItem it, IntArray x) { x.set(0, Lib.six()); }
                        """ + RUN + "}")
                .succeeds();
        assertEquals(6, app.call("app.K", "run"));
    }

    @Test
    void aBrokenFileThatNothingNamesIsNotCompiled() throws IOException {
        Build build = new Build(folder).members("@Kernel static void k(WorkItem it) {}");
        Files.createDirectories(build.output());
        Files.writeString(build.output().resolve("Scratch.java"), "class Scratch { not Java }");
        build.succeeds();
        assertFalse(Files.exists(build.output().resolve("Scratch.class")));
    }

    @Test
    void aChangedSignatureReplacesThePreviousBuildsLauncher() throws Exception {
        new Build(folder)
                .members("@Kernel static void k(WorkItem it, float old) {}")
                .succeeds();
        assertEquals(
                5,
                new Build(folder)
                        .members(RUN + "@Kernel static void k(WorkItem it, IntArray x) { x.set(0, 5); }")
                        .succeeds()
                        .call("K", "run"));
    }

    @Test
    void aLauncherIsAsVisibleAsItsKernel() throws Exception {
        Path classes = new Build(folder).source("Api.java", """
                        import dev.weft.*;
                        public final class Api {
                            private Api() {}
                            @Kernel public static void open(WorkItem it, int device, int queue, int range, int launch) {}
                            @Kernel static void yield(WorkItem it, int ApiKernels) {}
                            @Kernel static void closed(WorkItem it) {}
                        }""").succeeds().output();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            assertEquals(
                    Set.of("open", "openPlan"),
                    Stream.of(loader.loadClass("ApiKernels").getDeclaredMethods())
                            .filter(method -> Modifier.isPublic(method.getModifiers()))
                            .map(method -> method.getName())
                            .collect(Collectors.toSet()));
        }
    }

    @Test
    void outputIsTheSameInEveryRunAndLocale() throws IOException {
        Map<Path, String> english = generate(Locale.US);
        assertEquals(8, english.size());
        for (String tag : new String[] {"tr-TR", "de-DE", "ar-EG"}) {
            assertEquals(english, generate(Locale.forLanguageTag(tag)));
        }
    }

    private Map<Path, String> generate(Locale locale) throws IOException {
        Build build = new Build(folder.resolve(locale.toString())).members("""
                @Kernel static void k(GroupItem it, int n, IntArray x, FloatArray größe) {
                    IntArray tile = it.localInts(n);
                    int a = 1, b = 2, c = 3;
                    while (it.any(a < n)) { a += b; b += c / n; c = tile.atomicMin(a, Math.min(b, 1000)); }
                    größe.set(x.atomicMin(0, a), Math.min(1234.5f, it.subGroup().inclusiveScanFloat(b, Float::sum)));
                }
                """);
        Locale before = Locale.getDefault();
        Locale.setDefault(locale);
        try (Stream<Path> files = Files.walk(build.succeeds().output())) {
            return files.filter(file -> file.toString().matches(".*\\.(java|cl|spv|ptx)"))
                    .collect(Collectors.toMap(
                            build.output()::relativize, BuildsTest::bytesOf, (a, _) -> a, TreeMap::new));
        } finally {
            Locale.setDefault(before);
        }
    }

    private static String bytesOf(Path file) {
        return assertDoesNotThrow(() -> Files.readString(file, StandardCharsets.ISO_8859_1));
    }
}
