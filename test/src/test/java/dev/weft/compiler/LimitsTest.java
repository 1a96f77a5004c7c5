package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest {
    private static final String RUN = """
            public static int run() {
                int[] answers = new int[2];
                for (int i = 0; i < 2; i++) {
                    try (Device device = Device.open(i == 0 ? "cpu" : "reference")) {
                        IntArray x = IntArray.of(device, new int[] {3, 1, 4, 1, 5, 9, 2, 6});
                        KKernels.k(device, Range.of(1).groupSize(1), x);
                        answers[i] = java.util.Arrays.hashCode(x.toArray());
                    }
                }
                return answers[0] - answers[1];
            }
            """;

    @TempDir
    Path folder;

    private static String repeat(int times, IntFunction<String> piece) {
        return IntStream.range(0, times).mapToObj(piece).collect(Collectors.joining());
    }

    @TestFactory
    List<DynamicTest> pastALimit() {
        Refusals refusals = new Refusals(folder);
        String kernel = "@Kernel static void k(WorkItem it, IntArray x) { x.set(0, f0(x.get(0), x)); } // <-";
        String table = "static final long[] T%d = {" + "1, ".repeat(4000) + "}; ";
        return List.of(
                refusals.line("", "if (n > 0) ".repeat(250) + "return;", "may nest 200", "flatten"),
                refusals.line("", "x.set(0, n" + " + n".repeat(600) + ");", "may nest 200", "variables"),
                refusals.of(
                        repeat(60, i -> "static int f" + i + "(int v, IntArray x) { return f" + (i + 1) + "(v, x); } ")
                                + repeat(
                                        60,
                                        i -> "static int f" + (i + 60) + "(int v, IntArray x) { return f" + (i + 61)
                                                + "(v, x); } ")
                                + "static int f120(int v, IntArray x) { return v; } " + kernel,
                        "may nest 200",
                        "...",
                        "called from K.k"),
                refusals.of(
                        repeat(
                                        40,
                                        i -> "static int f%d(int v, IntArray x) { return f%2$d(f%2$d(v, x), x); } "
                                                .formatted(i, i + 1))
                                + "static int f40(int v, IntArray x) { return x.get(v); } " + kernel,
                        "may have 50000 statements",
                        "loop"),
                refusals.of(
                        repeat(40, i -> "static int g%d(int v) { return g%2$d(g%2$d(v)); } ".formatted(i, i + 1))
                                + "static int g40(int v) { return v * 3; } "
                                + "static int f0(int v, IntArray x) { return g0(v); } " + kernel,
                        "may have 50000 statements"),
                refusals.line("", "long[][] a = new long[1 << 30][1 << 30];", "16384 bytes of private arrays", "slice"),
                refusals.line("", "int[] a = new int[3000], b = new int[3000];", "16384 bytes of private arrays"),
                refusals.of(
                        "static final int[] T = {" + "1, ".repeat(4097) + "};"
                                + "static int f0(int v, IntArray x) { return T[v]; } " + kernel,
                        "4096 elements",
                        "array parameters"),
                refusals.of(
                        "static final class A { " + table.formatted(0) + "} "
                                + table.formatted(1)
                                + "static int f0(int v, IntArray x) { return (int) (A.T0[v] + T1[v]); } " + kernel,
                        "48128 bytes of tables"));
    }

    /** The generated Java would be far over the JVM's 64 KiB for a method, and its jumps cross the cuts. */
    @Test
    void aKernelNearTheSizeLimitRuns() throws Exception {
        String step = "v = step(it, v, x); if (v %% 9973 == %d) { if (v > 0) continue; else break outer; }";
        assertEquals(
                0,
                new Build(folder)
                        .members(RUN + """
                        static int step(WorkItem it, int v, IntArray x) {
                            int w = x.get(v & 7) / (v | 1) + x.get(v >>> 29);
                            x.set(w & 7, v);
                            return v * 31 + w;
                        }
                        @Kernel static void k(WorkItem it, IntArray x) {
                            int v = 1;
                            outer: for (int i = 0; i < 50; i++) for (int j = 0; j < 3; j++) { %s }
                            x.set(0, v);
                        }
                        """.formatted(repeat(700, step::formatted)))
                        .succeeds()
                        .call("K", "run"));
    }

    @Test
    void soDoesOneWithHundredsOfBarriers() throws Exception {
        assertEquals(
                0,
                new Build(folder)
                        .members(RUN + "@Kernel static void k(GroupItem it, IntArray x) { int v = it.localIndex(); "
                                + repeat(
                                        300,
                                        i -> "v = v * 3 + x.get(v & 7); it.barrier(); if (it.groupIndex() == " + (i + 1)
                                                + ") return;")
                                + "x.set(0, v); }")
                        .succeeds()
                        .call("K", "run"));
    }

    @Test
    void andOneNearTheNestingLimit() throws Exception {
        assertEquals(
                0,
                new Build(folder)
                        .members(RUN + "@Kernel static void k(GroupItem it, IntArray x) { int v = x.get(0); "
                                + repeat(
                                        90,
                                        i -> "for (int i%d = 0; i%1$d < 1; i%1$d++) if (x.length() > %d) "
                                                .formatted(i, -i))
                                + "{ it.barrier(); v += x.get(1); } x.set(0, v); }")
                        .succeeds()
                        .call("K", "run"));
    }
}
