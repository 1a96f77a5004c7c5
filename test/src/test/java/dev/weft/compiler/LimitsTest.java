package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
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
                        "enum E { A; final int[] t = {" + "1, ".repeat(4097) + "}; }"
                                + "static int f0(int v, IntArray x) { return E.A.t[v]; } " + kernel,
                        "4096 elements",
                        "static final field of its own"),
                refusals.of(
                        "enum A { A; " + table.formatted(0).replace("static ", "") + "} enum B { B; "
                                + table.formatted(1).replace("static ", "")
                                + "} static int f0(int v, IntArray x) { return (int) (A.A.T0[v] + B.B.T1[v]); } "
                                + kernel,
                        "48128 bytes of tables"),
                refusals.of(
                        repeat(57, i -> "static final int[] T%d = new int[1]; ".formatted(i))
                                + "static int f0(int v, IntArray x) { return 0"
                                + repeat(57, i -> " + T%d[v]".formatted(i)) + "; } " + kernel,
                        "896 bytes of arguments",
                        "a table that the JVM computes"));
    }

    @TestFactory
    List<DynamicTest> pastTheLimitOnceUnrolled() {
        Refusals refusals = new Refusals(folder);
        String[] phrases = {"may have 50000 statements", "unrolled loop", "remove @Unroll"};
        String work = " n = n * 31 + x.get(n & 63); x.set(0, n);";
        String loop = "for (@Unroll int %s = 0; %1$s < %s; %1$s++)";
        String outer = loop.formatted("i", 64);
        String inner = loop.formatted("j", 64) + loop.formatted("k", 64);
        return List.of(
                refusals.line("", outer + inner + work, phrases),
                refusals.line("", outer + loop.formatted("j", 4) + "it.barrier();", phrases),
                refusals.line("", loop.formatted("i", Integer.MAX_VALUE) + work, phrases),
                refusals.line("", outer + loop.formatted("j", "i") + loop.formatted("k", "j") + work, phrases),
                refusals.line("", outer + "while (n > 0)" + inner + work, phrases),
                refusals.line("", outer + inner + "{ if (n == 7) break; n += x.get(n); }", phrases),
                refusals.line(
                        "",
                        outer + loop.formatted("j", "it.subGroup().size()") + loop.formatted("k", "(n & 15)")
                                + "x.atomicAdd(i + j, k);",
                        phrases),
                refusals.line(
                        "",
                        loop.formatted("i", 500) + "{ int[] a = new int[256]; a[n]++; x.set(i, a[i & 255]); }",
                        phrases),
                refusals.line("", "int[][] a = new int[64][8]; for (@Unroll int[] row : a)" + inner + work, phrases),
                refusals.line(
                        "static int f(int n, IntArray x) { " + inner + work + " return n; }",
                        outer + "n = f(n, x);",
                        phrases),
                refusals.line(
                        "static int f(int n) { " + loop.formatted("j", 999) + " n = n * n + j; return n; }",
                        outer + "n = f(n); x.set(0, n);",
                        phrases),
                refusals.line("", repeat(9, _ -> loop.formatted("i", 999) + work), phrases));
    }

    @Test
    void loopsThatCannotBeCountedAreNotUnrolledInsideEachOther() {
        Build build = new Build(folder).members("""
                        @Kernel(checked = false) static void k(WorkItem it, int n, IntArray x) {
                            for (@Unroll int alone = 0; alone < n; alone++) x.set(alone, 1);
                            for (@Unroll int outer = n; outer < n + 64; outer++)
                                for (@Unroll int inner = n; inner < n + 64; inner++)
                                    for (@Unroll int known = 0; known < 64; known++) x.atomicAdd(outer ^ inner, known);
                            for (int rolled = 0; rolled < 1000000; rolled++)
                                for (@Unroll int few = 0; few < 4; few++) x.atomicAdd(few, rolled);
                        }
                        """).succeeds();
        List<String> unrolled = Pattern.compile("(?s)#pragma unroll.*?(alone|outer|inner|known|rolled|few)")
                .matcher(build.openCl("K", "k"))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertEquals(List.of("alone", "known", "few"), unrolled);
    }

    @Test
    void aFunctionOfConstantsCountsAsOneConstant() {
        new Build(folder)
                .members("static final float[] T = {" + repeat(1000, i -> "FloatMath.sin(" + i + "f), ") + "};"
                        + "@Kernel static void k(WorkItem it, DoubleArray x) { double s = T[it.x()];"
                        + repeat(200, i -> "s += s * Math.pow(1.5, " + i + ".5);") + "x.set(0, s); }")
                .succeeds();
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
