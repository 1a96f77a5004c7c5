package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.UnsupportedKernelException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Builds, edits one file, rebuilds only that, and launches. The kernel is as Java would run it, or is refused. */
class StaleBuildTest {
    private static final String NO_PROCESSOR = "rebuilt without Weft's processor";
    private static final String KERNEL = """
            import dev.weft.*;
            import java.util.function.*;
            import lib.Lib;
            import plain.Plain;
            public final class K {
                private K() {}
                enum Side { LEFT, RIGHT }
                record Pair(int a, int b) {}
                static final int OWN = Plain.BASE + 1;
                static final Pair PAIR = new Pair(100, 200);
                static int host() { IntSupplier unused = () -> 5; return unused.getAsInt(); }
                static int helper(int n) { return n * 3; }
                static int helper(long unused) { return 0; }

                @Kernel(groupSize = Plain.GROUP)
                static void k(WorkItem it, IntArray x, Side side) {
                    int n = x.get(0);
                    IntUnaryOperator twice = v -> v + v;
                    Lib.Fn fn = () -> 0;
                    Plain.Heir heir = () -> 0;
                    int picked = switch (Plain.Colour.values()[n]) { case GREEN -> 10; default -> 20; };
                    int local = helper(twice.applyAsInt(n)) + PAIR.a() + side.ordinal() + picked + OWN;
                    int inherited = fn.d() + heir.d() + new Lib.Box().d() + Plain.Derived.shared();
                    x.set(0, local + inherited + Lib.f(n));
                }

                public static int run() {
                    try (Device device = Device.open("cpu")) {
                        IntArray x = IntArray.of(device, new int[] {1});
                        KKernels.k(device, Range.of(1), x, Side.RIGHT);
                        return x.get(0);
                    }
                }
            }
            """;
    private static final String LIBRARY = """
            package lib;
            @dev.weft.DeviceCode
            public class Lib {
                private static final int[] TABLE = {1000, 2000};
                protected Lib() {}
                public interface Top { default int d() { return 1; } }
                public interface Fn extends Top { int get(); /*Fn*/ }
                public interface Mid extends Top { /*Mid*/ }
                public record Box() implements Mid {}
                public static int shared() { return 1; }
                public static String host() { return "lib.Lib"; }
                public static int f(int index) {
                    assert index >= 0;
                    java.util.function.IntUnaryOperator add = step -> step + Numbers.STEP;
                    int value = TABLE[index];
                    return add.applyAsInt(value);
                }
            }
            """;
    private static final String NUMBERS = "package lib; final class Numbers { static final byte STEP = 4; }";
    private static final String PLAIN = """
            package plain;
            public final class Plain {
                private Plain() {}
                public static final int BASE = 30, GROUP = 1, UNUSED = 7;
                public enum Colour { RED, GREEN, BLUE }
                public interface Heir extends lib.Lib.Top { int get(); /*Heir*/ }
                public static final class Derived extends lib.Lib { private Derived() {} /*Derived*/ }
            }
            """;
    private static final int ANSWER = 6 + 100 + 1 + 10 + 31 + 4 + 2004;

    @TempDir
    static Path folder;

    private static int builds;

    private enum File {
        K("K.java", KERNEL),
        LIB("lib/Lib.java", LIBRARY),
        LIB_NUMBERS("lib/Numbers.java", NUMBERS),
        PLAIN_CLASS("plain/Plain.java", PLAIN);

        final String path;
        final String text;

        File(String path, String text) {
            this.path = path;
            this.text = text;
        }
    }

    /** A copy of the first build, in which one file is about to be compiled again. */
    private static Build edited(File file, String from, String to) throws Exception {
        Path first = folder.resolve("first");
        if (!Files.exists(first)) {
            Build build = new Build(first).option("-g");
            Stream.of(File.values()).forEach(each -> build.source(each.path, each.text));
            assertEquals(ANSWER, build.succeeds().call("K", "run"));
        }
        assertTrue(file.text.contains(from), from);
        Build build = new Build(folder.resolve("" + builds++)).source(file.path, file.text.replace(from, to));
        try (Stream<Path> files = Files.walk(first.resolve("classes"))) {
            for (Path path :
                    files.filter(path -> !path.toString().endsWith(".java")).toList()) {
                Files.copy(path, build.output().resolve(first.resolve("classes").relativize(path)));
            }
        }
        return build;
    }

    private static void assertStale(Build build, String... phrases) {
        String message = assertThrows(
                        UnsupportedKernelException.class, () -> build.succeeds().call("K", "run"))
                .getMessage();
        assertTrue(message.startsWith("K.k is stale") && Stream.of(phrases).allMatch(message::contains), message);
    }

    private static DynamicTest unprocessed(File file, String from, String to, String member) {
        return DynamicTest.dynamicTest(
                to, () -> assertStale(edited(file, from, to).withoutProcessors(), member, NO_PROCESSOR, "-proc:full"));
    }

    @TestFactory
    List<DynamicTest> anEditWithoutTheProcessorIsRefused() {
        return List.of(
                unprocessed(
                        File.K,
                        "local + inherited",
                        "local - inherited",
                        "k(dev.weft.WorkItem,dev.weft.IntArray,K$Side) in K"),
                unprocessed(File.K, "n * 3", "n * 300000", "helper(int) in K"),
                unprocessed(File.K, "v -> v + v", "v -> v * v", "k("),
                unprocessed(File.K, "Pair(100, 200)", "Pair(101, 200)", "PAIR in K"),
                unprocessed(File.K, "Pair(int a, int b)", "Pair(int b, int a)", "in K$Pair"),
                unprocessed(
                        File.K,
                        "Pair(int a, int b) {}",
                        "Pair(int a, int b) { public int a() { return 0; } }",
                        "in K$Pair"),
                unprocessed(File.K, "LEFT, RIGHT", "RIGHT, LEFT", "in K$Side"),
                unprocessed(File.K, "case GREEN", "case BLUE", ": K was"),
                unprocessed(File.K, "groupSize = Plain.GROUP", "groupSize = 2", "k("),
                unprocessed(File.LIB, "TABLE[index]", "TABLE[index - 1]", "f(int) in lib.Lib"),
                unprocessed(File.LIB, "{1000, 2000}", "{1000, 2001}", "TABLE in lib.Lib"),
                unprocessed(File.LIB, "return \"lib.Lib\";", "TABLE[1]++; return \"\";", ": lib.Lib was"),
                unprocessed(File.LIB, "private static final int[]", "public static final int[]", "TABLE in lib.Lib"));
    }

    private static DynamicTest processed(File file, String from, String to, String change) {
        return DynamicTest.dynamicTest(
                to, () -> assertStale(edited(file, from, to).option("-Xlint:-processing"), change, "Recompile K.java"));
    }

    @TestFactory
    List<DynamicTest> soIsOneToWhatTheCompilerResolvedInAnotherFile() {
        String override = "default int d() { return 2; }";
        return List.of(
                processed(
                        File.LIB,
                        "/*Fn*/",
                        override,
                        "d() came from lib.Lib$Top when the kernel was compiled, and lib.Lib$Fn now"),
                processed(File.LIB, "/*Mid*/", override, "lib.Lib$Box"),
                processed(File.PLAIN_CLASS, "/*Heir*/", override, "plain.Plain$Heir now declares it"),
                processed(
                        File.PLAIN_CLASS,
                        "/*Derived*/",
                        "public static int shared() { return 2; }",
                        "Plain$Derived now declares it"),
                processed(
                        File.PLAIN_CLASS,
                        "BASE = 30",
                        "BASE = 31",
                        "plain.Plain.BASE was int 30 when the kernel was compiled, and is now int 31"),
                processed(File.PLAIN_CLASS, "BASE = 30", "BASE = Integer.valueOf(30)", "is now no constant"),
                processed(File.PLAIN_CLASS, "GROUP = 1", "GROUP = 2", "plain.Plain.GROUP"),
                processed(File.LIB_NUMBERS, "STEP = 4", "STEP = 5", "lib.Numbers.STEP was byte 4"),
                processed(
                        File.LIB,
                        "private static final int[]",
                        "public static final int[]",
                        "TABLE in lib.Lib has changed"));
    }

    private static DynamicTest harmless(File file, String from, String to, boolean withProcessor) {
        return DynamicTest.dynamicTest(to + (withProcessor ? "" : ", without the processor"), () -> {
            Build build = edited(file, from, to);
            assertEquals(
                    ANSWER,
                    (withProcessor ? build : build.withoutProcessors())
                            .succeeds()
                            .call("K", "run"));
        });
    }

    @TestFactory
    List<DynamicTest> otherEditsDoNoHarm() {
        return List.of(
                harmless(File.K, "public final class", "\n\npublic final class", false),
                harmless(File.K, "() -> 5;", "() -> ((IntSupplier) () -> 1234567).getAsInt();", false),
                harmless(File.K, "{ return 0; }", "{ return 1; }", false),
                harmless(File.K, "picked", "chosen", false),
                harmless(File.LIB, "index", "position", false),
                harmless(File.LIB, "index", "position", true),
                harmless(File.LIB, "value", "entry", true),
                harmless(File.LIB, "step", "each", true),
                harmless(File.PLAIN_CLASS, "UNUSED = 7", "UNUSED = 8", false),
                harmless(File.PLAIN_CLASS, "/*Heir*/", "default int d(int other) { return 2; }", false));
    }

    @Test
    void theProcessorMayRunInAStepOfItsOwn() throws Exception {
        Build processing = edited(File.LIB, "return \"lib.Lib\";", "return \"\" + TABLE.length;")
                .option("-proc:only")
                .succeeds();
        Build compiling = new Build(processing.output().getParent())
                .source(
                        File.LIB.path,
                        Build.read(processing.output().resolveSibling("src").resolve(File.LIB.path)));
        assertEquals(ANSWER, compiling.withoutProcessors().succeeds().call("K", "run"));
    }

    @Test
    void aDamagedSnapshotIsNamed() throws Exception {
        Build build = edited(File.K, "", "");
        Path snapshot = build.output().resolve("META-INF/weft/lib.Lib.classes");
        Files.write(snapshot, Arrays.copyOf(Files.readAllBytes(snapshot), 100));
        String message = assertThrows(UncheckedIOException.class, () -> build.call("K", "run"))
                .getMessage();
        assertTrue(message.contains("lib.Lib.classes is damaged"), message);
    }
}
