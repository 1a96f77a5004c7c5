package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.UnsupportedKernelException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which tables a launch must look at, and that it can, wherever they are. */
class TableUsesTest {
    /** Members that use a private {@code int[][] T}. */
    private static final List<String> READS = List.of(
            "",
            "int m() { return T[0][1] + T.length + (T[1]).length; }",
            "int m() { int s = 0; for (int[] row : T) for (int v : row) s += v; return s; }",
            "int m(boolean b) { var t = T; int[] row; row = b ? t[0] : t[1]; return row[0]; }",
            "int m() { return m(T[0], 1); } private static int m(int[] row, int n) { return n < 0 ? 0 : row[n] + m(row, n - 1); }",
            "int[] m() { int[] copy = T[0].clone(); copy[0] = 1; return copy; }",
            "IntSupplier m() { int[] row = T[0]; return () -> row[0]; }",
            "void m(int[] other) { other[T[0][0]] = T[0][1]; }");

    private static final List<String> ESCAPES = List.of(
            "void m() { int[] row = T[0]; row[0]++; }",
            "void m() { for (int[] row : T) row[0] = 1; }",
            "void m() { m(T[0]); } static void m(int[] row) { (row[0]) += 1; }",
            "void m() { m(T[0]); } void m(int[] overridable) {}",
            "void m() { m(T[0], T[1]); } static void m(int[]... rows) { rows[0][0] = 1; }",
            "void m() { T.clone()[0][0] = 1; }",
            "void m() { Object[] rows = T; Object row = rows[0]; ((int[]) row)[0] = 1; }",
            "void m() { int[] row; (row = T[0])[0] = 1; }",
            "void m(boolean b) { (b ? T[0] : T[1])[0] = 1; }",
            "void m(int n) { (switch (n) { default -> T[0]; })[0] = 1; }",
            "void m() { java.nio.IntBuffer.allocate(2).get(T[0]); }",
            "int[] m() { return T[0]; }",
            "Supplier<int[][]> m() { return () -> T; }",
            "Supplier<int[][]> m() { return T::clone; }",
            "int[] m = T[0];",
            "void m(int[][] rows) { rows[0] = T[0]; }",
            "Object m() { return new int[][] {T[0]}; }");

    private static final String RUN = """
            public static int run() {
                try (Device device = Device.open("cpu")) {
                    IntArray x = IntArray.allocate(device, 1);
                    KKernels.k(device, Range.of(1), x);
                    return x.get(0);
                }
            }
            """;

    @TempDir
    Path folder;

    private static Set<String> watched(Build build) {
        return Pattern.compile("dependsOnTable\\(\"[^\"]+\", \"([^\"]+)\"")
                .matcher(Build.read(build.succeeds().output().resolve("K_KernelCode.java")))
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The members that make their own tables watched. */
    private List<String> watchedAmong(List<String> uses) {
        StringBuilder source = new StringBuilder();
        StringBuilder sum = new StringBuilder("0");
        for (int i = 0; i < uses.size(); i++) {
            source.append(("private static final int[][] T = {{1, 2}, {3, 4}};\n" + uses.get(i) + "\n")
                    .replaceAll("\\b([Tm])\\b", "$1_" + i));
            sum.append(" + T_" + i + "[it.x()][0]");
        }
        Set<String> watched = watched(new Build(folder)
                .members(source + "@Kernel static void k(WorkItem it, IntArray x) { x.set(0, " + sum + "); }"));
        return IntStream.range(0, uses.size())
                .filter(i -> watched.contains("T_" + i))
                .mapToObj(uses::get)
                .toList();
    }

    @Test
    void aPrivateTableThatIsOnlyReadCostsALaunchNothing() {
        assertEquals(List.of(), watchedAmong(READS));
    }

    @Test
    void anyOtherUseHasItWatched() {
        assertEquals(ESCAPES, watchedAmong(ESCAPES));
    }

    @Test
    void soIsOneThatOtherFilesCanReachAndWhatIsComputedFromIt() {
        assertEquals(Set.of("OPEN", "ALIAS", "FIRST", "COPY"), watched(new Build(folder).members("""
                static final int[] OPEN = {1, 2};
                private static final int[] CLOSED = {1, 2}, ALIAS = OPEN, COPY = {OPEN[1]};
                static final int FIRST = OPEN[0], SAFE = CLOSED[0];
                @Kernel static void k(WorkItem it, IntArray x) { x.set(0, FIRST + SAFE + ALIAS[it.x()] + COPY[it.x()]); }
                """)));
    }

    @Test
    void aValueComputedWhileItsTableWasChangedIsRefused() {
        Build build = new Build(folder).members("""
                static final int[] T = {1, 2};
                static final class Late { static final int FIRST = T[0]; }
                @Kernel static void k(WorkItem it, IntArray x) { x.set(0, Late.FIRST); }
                public static int changeAndRun() { int[] t = T; t[0] = 7; int first = Late.FIRST; t[0] = 1; return first + run(); }
                """ + RUN);
        assertRefused("K$Late.FIRST does not hold", build.succeeds(), "changeAndRun");
    }

    @Test
    void theJvmsOwnRoundingIsNoChangeAndNorIsSize() throws Exception {
        // Where the JVM has intrinsics, Math and StrictMath differ on some of these.
        String sines = IntStream.range(0, 300)
                .mapToObj(i -> "Math.exp(" + i + " / 7.0) * Math.sin(" + i + ")")
                .collect(Collectors.joining(","));
        String wide = IntStream.range(0, 3000)
                .mapToObj(i -> "" + (Long.MIN_VALUE + i) + "L")
                .collect(Collectors.joining(","));
        Build build = new Build(folder)
                .members("static final double[] T = {" + sines + "}; static final long[] W = {" + wide + "};"
                        + "@Kernel static void k(WorkItem it, IntArray x) { x.set(0, (int) T[it.x()] + (int) W[it.x() + 2999]); }"
                        + RUN);
        assertEquals(2999, build.succeeds().call("K", "run"));
    }

    private static void assertRefused(String phrase, Build build, String method) {
        String message = assertThrows(UnsupportedKernelException.class, () -> build.call("K", method))
                .getMessage();
        assertTrue(message.contains(phrase), message);
    }
}
