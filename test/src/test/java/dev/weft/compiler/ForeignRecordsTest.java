package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.UnsupportedKernelException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records and sealed interfaces from a jar that knows nothing of Weft. */
class ForeignRecordsTest {
    private static final String LIBRARY = """
            package lib;
            public final class Lib {
                private Lib() {}
                public record Point(long x, int y) implements Shape { public int sum() { return (int) x + y; } }
                public record Positive(int v) { public Positive { if (v < 0) throw new IllegalArgumentException(); } }
                public sealed interface Shape {}
                public record Circle(Point centre, int radius) implements Shape {}
                public record Item(Shape shape) {}
            }
            """;
    private static final String KERNEL = """
            StructArray<lib.Lib.Item> items = it.localStructs(lib.Lib.Item.class, 1); \
            items.set(0, new lib.Lib.Item(new lib.Lib.Circle(new lib.Lib.Point(n, 5), 7))); \
            if (items.get(0).shape() instanceof lib.Lib.Circle(var centre, int radius)) \
            x.set(0, centre.equals(new lib.Lib.Point(2, 5)) ? centre.hashCode() + radius + centre.y() : 0);""";
    private static final int ANSWER = 31 * 2 + 5 + 7 + 5;

    @TempDir
    Path folder;

    private Path library(String source) {
        return new Build(folder.resolve("library"))
                .withoutProcessors()
                .source("lib/Lib.java", source)
                .succeeds()
                .output();
    }

    private Build user(String members, String line) {
        return Answers.build(assertDoesNotThrow(() -> Files.createTempDirectory(folder, "user")), members, line);
    }

    @Test
    void whatJavacWroteNeedsNoDeviceCode() throws Exception {
        Answers.assertAnswer(ANSWER, user("", KERNEL).library(library(LIBRARY)).succeeds());
    }

    /** Or a build that works when it is incremental would fail when it is clean. */
    @Test
    void norInAnotherFileOfTheSameBuild() throws Exception {
        Answers.assertAnswer(
                ANSWER, user("", KERNEL).source("lib/Lib.java", LIBRARY).succeeds());
    }

    @Test
    void anArgumentMayHaveAnyConstructor() {
        user("@Kernel static void other(WorkItem it, lib.Lib.Positive p, IntArray x) { x.set(0, p.v()); }", "")
                .library(library(LIBRARY))
                .succeeds();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"new lib.Lib.Point(n, 1).sum(); Lib.Point; 3", "new lib.Lib.Positive(n).v(); Lib.Positive; 2"})
    void whatItsAuthorWroteDoes(String expression, String record, int answer) throws Exception {
        String line = "x.set(0, " + expression + ");";
        user("", line).library(library(LIBRARY)).isRefused("add @DeviceCode to " + record);
        user("", line).source("lib/Lib.java", LIBRARY).isRefused("add @DeviceCode to " + record);
        Answers.assertAnswer(
                answer,
                user("", line)
                        .source("lib/Lib.java", LIBRARY.replace("public record", "@dev.weft.DeviceCode public record"))
                        .succeeds());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long x, int y               | int y, long x                                  | components of the record
            long x, int y               | int x, int y                                   | components of the record
            public int sum()            | public Point { y++; } int sum()                | declares its own <init>
            public int sum()            | public int y() { return -y; } int sum()        | declares its own y()
            public record Item          | record Dot() implements Shape {} public record Item | had the cases
            """)
    void aChangeMakesTheKernelStale(String old, String edited, String problem) {
        Build user = user("", KERNEL).library(library(LIBRARY)).succeeds();
        library(LIBRARY.replace(old, edited).replace("(int) x + y", "y"));
        String message = assertThrows(UnsupportedKernelException.class, () -> user.call("K", "onCpu"))
                .getMessage();
        assertTrue(message.contains("is stale") && message.contains(problem), message);
    }

    @Test
    void butNotOneToAnotherMethod() throws Exception {
        Build user = user("", KERNEL).library(library(LIBRARY)).succeeds();
        library(LIBRARY.replace("x + y", "x - y"));
        Answers.assertAnswer(ANSWER, user);
    }
}
