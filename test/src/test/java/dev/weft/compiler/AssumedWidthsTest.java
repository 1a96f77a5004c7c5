package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.processor.OptionsProcessor;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Which sizes of sub-group the compiler finds that a kernel is written for. */
class AssumedWidthsTest {
    private static final String NONE = "none";
    private static final String SUM_32 = "for (int o = 16; o > 0; o /= 2) v += sg.shuffleDown(v, o);";
    private static final String SUM_16 = "for (int o = 8; o > 0; o >>= 1) v += sg.shuffleDown(v, o);";
    private static final String STORE = "x.set(i, v);";
    private static final String HELPERS = """
            static final int[] STEPS = {1, 2, 4, 8, 16};
            static int half(int n) { return n >> 1; }
            static int step(SubGroup sg, int v, int mask) { return Math.max(v, sg.shuffleXor(v, mask)); }
            """;

    @TempDir
    Path folder;

    private record Case(String expected, String options, String body) {
        Case(String expected, String body) {
            this(expected, "groupSize = 128", body);
        }
    }

    private static final List<Case> CASES = List.of(
            new Case("32..32", SUM_32 + "if (sg.lane() == 0)" + STORE),
            new Case("32..32", "", SUM_32 + "if (sg.lane() == 0) x.set(sg.index() + sg.count(), v);"),
            new Case("32..", SUM_32 + "if (i % 32 == 0)" + STORE),
            new Case("32..", SUM_32 + STORE),
            new Case("32..32", SUM_32 + "v = sg.shuffle(v, 0);" + STORE),
            new Case("32..", "for (int m = 16; m > 0; m = half(m)) v = step(sg, v, m);" + STORE),
            new Case("32..", "for (int m : STEPS) v = step(sg, v, m);" + STORE),
            new Case("32..", "int k = 0; do { v = step(sg, v, 1 << k); } while (++k < 5);" + STORE),
            new Case("32..", "for (int r = 0; r < n; r++) if (x.length() > r) {" + SUM_32 + "}" + STORE),
            new Case(
                    "32..32",
                    "for (int d = 1; d < 32; d *= 2) { int t = sg.shuffleUp(v, d); if (sg.lane() >= d) v += t; }"
                            + STORE),
            new Case("32..32", "v = sg.shuffle(v, 31);" + STORE),
            new Case("32..32", "v = sg.broadcast(v, 31);" + STORE),
            new Case("32..32", "v = sg.shuffle(v, (sg.lane() + 1) & 31);" + STORE),
            new Case("32..32", "v = sg.shuffle(v, v & 31);" + STORE),
            new Case("32..32", "int s = 0; for (int j = 0; j < 32; j++) s += sg.shuffle(v, j); x.set(i, s);"),
            new Case("32..", "v = sg.shuffleUp(v, 1); if (i % 32 == 0) v = n;" + STORE),
            new Case(
                    "32..",
                    "int[] a = {v, n}; for (int o = 1; o < 32; o *= 2) a[0] += sg.shuffleXor(a[0], o); x.set(i, a[0]);"),
            new Case(
                    "64..64", "for (int o = 32; o > 0; o /= 2) v += sg.shuffleDown(v, o); if (sg.lane() == 0)" + STORE),
            new Case(
                    "32..",
                    "for (int a = 0; a < 200; a++) for (int b = 0; b < 200; b++) for (int c = 0; c < 9; c++) v += a * b + c;"
                            + SUM_32 + STORE),
            new Case("32..", "for (int a = 0; a < 9999; a++) v += sg.shuffleXor(v, 1);" + SUM_32 + STORE),
            new Case("32..", "if (sg.shuffleXor(v, 16) > v) return;" + STORE),
            // Narrower than a warp.
            new Case("16..16", SUM_16 + "if (sg.lane() == 0) x.atomicAdd(0, v);"),
            new Case("16..", SUM_16 + "if (sg.lane() % 16 == 0)" + STORE),
            new Case("16..", "v = sg.lane() < 16 ? v : 0;" + SUM_16 + "if (sg.lane() == 0)" + STORE),
            new Case("16..", "groupSize = 16", SUM_32 + "if (i == 0)" + STORE),
            new Case("2..", "v = sg.shuffleXor(v, 1);" + STORE),
            new Case("4..", "v = sg.shuffle(v, 3);" + STORE),
            // Ballots.
            new Case("1..32", "v = Integer.bitCount((int) sg.ballot(v > 0));" + STORE),
            new Case("32..32", "long votes = sg.ballot(v > 0); if (votes == 0xFFFFFFFFL)" + STORE),
            new Case(NONE, "v = Long.bitCount(sg.ballot(v > 0)); if (sg.all(v > 1))" + STORE),
            // Right at any size, or the kernel's own affair.
            new Case(NONE, "v = sg.shuffleUp(v, 1); if (sg.lane() == 0) v = n;" + STORE),
            new Case(NONE, "v = sg.shuffle(v, 0) + sg.broadcast(v, 0) + sg.shuffle(v, n);" + STORE),
            new Case(NONE, "for (int o = sg.size() / 2; o > 0; o /= 2) v += sg.shuffleDown(v, o);" + STORE),
            new Case(NONE, "if (sg.size() == 32) {" + SUM_32 + "}" + STORE),
            new Case(NONE, "subGroupSize = 8", SUM_32 + STORE),
            new Case(
                    NONE,
                    "v = sg.exclusiveScanInt(sg.shuffle(v, 0), 0, Integer::sum) + it.reduceInt(v, Math::max);" + STORE),
            // The library's reading of the size is not the kernel's.
            new Case("32..", "v = it.reduceInt(v, Integer::sum) + (int) it.size();" + SUM_32 + STORE));

    @TestFactory
    List<DynamicTest> eachIdiom() {
        StringBuilder members = new StringBuilder(HELPERS);
        for (int k = 0; k < CASES.size(); k++) {
            members.append("@Kernel(%s) static void k%d(GroupItem it, int n, IntArray x) {"
                            .formatted(CASES.get(k).options, k))
                    .append("SubGroup sg = it.subGroup(); int i = it.localIndex(); int v = x.get(i);")
                    .append(CASES.get(k).body + "}\n");
        }
        Build build = new Build(folder)
                .option("-Aweft.targets=opencl-c")
                .processor(new OptionsProcessor())
                .members(members.toString())
                .succeeds();
        String[] descriptions =
                Build.read(build.output().resolve("K_KernelCode.java")).split("declaredAs\\(\"K.k");
        Map<Integer, String> found = new HashMap<>();
        for (String text : List.of(descriptions).subList(1, descriptions.length)) {
            Matcher said =
                    Pattern.compile("assumesSubGroupSize\\((\\d+), (\\d+)").matcher(text);
            found.putIfAbsent(
                    Integer.valueOf(text.substring(0, text.indexOf('"'))),
                    said.find() ? said.group(1) + ".." + said.group(2).replace("" + Integer.MAX_VALUE, "") : NONE);
        }
        return IntStream.range(0, CASES.size())
                .mapToObj(k -> DynamicTest.dynamicTest(
                        CASES.get(k).body, () -> assertEquals(CASES.get(k).expected, found.get(k), CASES.get(k).body)))
                .toList();
    }
}
