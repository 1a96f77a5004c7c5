package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.UnsupportedKernelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeviceCodeTest {
    private static final String STORED = "META-INF/weft/lib.Lib.weft";
    private static final String LIBRARY = """
            package lib;
            @dev.weft.DeviceCode
            public final class Lib {
                private Lib() {}
                public record Pair(int a, int b) {
                    public Pair { b = Math.abs(b); }
                    public int mix() { return a * Hidden.TABLE[b]; }
                }
                public static int answer(int n) { return new Pair(n, -1).mix() + 2; }
                public static String unused() { return "any " + new Object(); }
                public static int refused() { return new Object().hashCode(); }
            }
            final class Hidden { static final int[] TABLE = {1, 10}; }
            """;
    private static final String USER = """
            @Kernel static void k(WorkItem it, IntArray x) { x.set(0, ANSWER); } // <-
            public static int run() {
                try (Device device = Device.open("cpu")) {
                    IntArray x = IntArray.of(device, new int[] {4});
                    KKernels.k(device, Range.of(1), x);
                    return x.get(0);
                }
            }
            """;

    @TempDir
    Path folder;

    private Path library(String source) {
        return new Build(folder.resolve("a library"))
                .source("lib/Lib.java", source)
                .succeeds()
                .output();
    }

    private Build user(String expression) {
        return new Build(folder.resolve("user")).members(USER.replace("ANSWER", expression));
    }

    private Build user() {
        return user("lib.Lib.answer(x.get(0))");
    }

    @Test
    void fromAJar() throws Exception {
        Path jar = folder.resolve("a library/lib.jar");
        String[] arguments = {"cf", jar.toString(), "-C", library(LIBRARY).toString(), "."};
        assertEquals(0, ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments));
        assertEquals(42, user().library(jar).succeeds().call("K", "run"));
    }

    @Test
    void whenOnlyTheKernelsFileIsRecompiled() throws Exception {
        user().source("lib/Lib.java", LIBRARY).succeeds();
        assertEquals(43, user("lib.Lib.answer(x.get(0)) + 1").succeeds().call("K", "run"));
    }

    @Test
    void aKernelBuiltAgainstChangedCodeSaysSo() throws Exception {
        Build user = user().library(library(LIBRARY)).succeeds();
        library(LIBRARY.replace("{1, 10}", "{1, 11}"));
        String message = assertThrows(UnsupportedKernelException.class, () -> user.call("K", "run"))
                .getMessage();
        assertTrue(message.contains("K.k") && message.contains("Hidden") && message.contains("TABLE"), message);
    }

    @Test
    void butNotIfOnlyOtherMembersOrLineNumbersChanged() throws Exception {
        Build user = user().library(library(LIBRARY)).succeeds();
        library("\n\n" + LIBRARY.replace("any ", "some "));
        assertEquals(42, user.call("K", "run"));
    }

    @Test
    void anEnumNeedsNoAnnotationForItsOrdinalsAndIsCheckedToo() throws Exception {
        String source = "package lib; public enum Lib { A, B }";
        Build user = user("lib.Lib.B.ordinal()").library(library(source)).succeeds();
        assertEquals(1, user.call("K", "run"));
        library(source.replace("A, B", "B, A"));
        assertThrows(UnsupportedKernelException.class, () -> user.call("K", "run"));
    }

    @Test
    void theAnnotationIsNeededInAnotherJar() {
        user().library(library(LIBRARY.replace("@dev.weft.DeviceCode", ""))).isRefused("add @DeviceCode to Lib");
    }

    /** Or a build that works would fail when it is incremental. */
    @Test
    void andInAnotherFileOfTheSameBuild() {
        user().source("lib/Lib.java", LIBRARY.replace("@dev.weft.DeviceCode", ""))
                .isRefused("add @DeviceCode to Lib");
    }

    @Test
    void aRefusalInAJarIsReportedAtTheCall() {
        user("lib.Lib.refused()")
                .library(library(LIBRARY))
                .isRefused("no heap", "in Lib.refused (Lib.java:11)", "called from K.k (K.java:1)");
    }

    @Test
    void aLaterFormatIsNamed() throws IOException {
        Path library = library(LIBRARY);
        Files.writeString(library.resolve(STORED), "weft-device-code 4\n");
        user().library(library).isRefused("device code of Lib has format 4", "later Weft");
    }

    @Test
    void soIsDamage() throws IOException {
        Path library = library(LIBRARY);
        String text = Build.read(library.resolve(STORED));
        Files.writeString(library.resolve(STORED), text.substring(0, text.length() - 200));
        user().library(library).isRefused(STORED + " is damaged", "recompile Lib");
    }

    @Test
    void carriageReturnsDoNoHarm() throws Exception {
        Path library = library(LIBRARY.replace("\n", "\r\n"));
        Files.writeString(
                library.resolve(STORED), Build.read(library.resolve(STORED)).replace("\n", "\r\n"));
        assertEquals(42, user().library(library).succeeds().call("K", "run"));
    }
}
