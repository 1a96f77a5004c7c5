package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.OptionsProcessor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A local array is cleared unless no read can see that. */
class ClearingTest {
    private static final String FIXED = "groupSize = 64";
    private static final String SQUARE = "groupSize = {16, 4}";
    private static final String ANY = "";
    private static final String READ_ANY = "it.barrier(); x.set(i, a.get(x.get(i)));";
    private static final String STRIDED = "for (int j = i; j < a.length(); j += it.groupSize())";
    private static final String HELPERS = """
            record Pair(byte tag, long value) {}
            static int at(int row, int column) { return row * 17 + column; }
            """;

    @TempDir
    Path folder;

    private record Case(boolean cleared, String options, String length, String body) {}

    private static Case kept(String options, String length, String body) {
        return new Case(true, options, length, body);
    }

    private static Case dropped(String options, String length, String body) {
        return new Case(false, options, length, body);
    }

    private static final List<Case> CASES = List.of(
            dropped("checked = false", "64", READ_ANY),
            dropped(ANY, "64", "a.set(i, n);"),
            dropped(ANY, "1024", "a.set(i, n); x.set(i, a.get(i));"),
            dropped(FIXED, "64", "a.set(i, n);" + READ_ANY),
            dropped(ANY, "it.groupSize()", "a.set(i, n);" + READ_ANY),
            dropped(ANY, "2 * it.groupSize()", "a.set(2 * i, n); a.set(2 * i + 1, n);" + READ_ANY),
            dropped(ANY, "2 * it.groupSize()", "a.set(i, n); a.set(i + it.groupSize(), n);" + READ_ANY),
            dropped(ANY, "it.groupSize()", "if (it.inRange()) a.set(i, n); else a.set(i, 0);" + READ_ANY),
            dropped(ANY, "n * it.groupSize() + 1", STRIDED + "a.set(j, 0); it.barrier(); a.atomicAdd(n, 1);"),
            dropped(ANY, "256", STRIDED + "{ if (j < n) a.set(j, x.get(j)); else a.set(j, 0); }" + READ_ANY),
            dropped(FIXED, "n", "for (int j = it.localX(); j < n; j += 64) a.set(j, j);" + READ_ANY),
            dropped(ANY, "n", "if (i == 0) for (int j = 0; j < n; j++) a.set(j, j);" + READ_ANY),
            dropped(ANY, "1", "if (i == 0) a.set(0, 0);" + READ_ANY),
            dropped(FIXED, "40", "if (i < 40) a.set(39 - i, n);" + READ_ANY),
            dropped(FIXED, "256", "a.setInt4(4 * i, x.getInt4(4 * i));" + READ_ANY),
            dropped(FIXED, "66", "a.set(i + 1, n); if (i == 0) a.set(0, n); if (i == 63) a.set(65, n);" + READ_ANY),
            dropped(SQUARE, "16 * 17", """
                    for (int y = it.localY(); y < 16; y += 4) a.set(at(y, it.localX()), n);
                    it.barrier();
                    for (int y = it.localY(); y < 16; y += 4) x.set(y, a.view(16, 17).get(it.localX(), y));"""),
            dropped(FIXED, "2 * 65", """
                    for (int k = 0, half = 0; k < n; k++, half = 65 - half) {
                        a.set(half + i, k); it.barrier(); x.set(k, a.get(half + 63 - i));
                    }"""),
            dropped(FIXED, "64", """
                    if (it.subGroup().lane() == 0) a.set(it.subGroup().index(), n);
                    it.barrier();
                    if (i < it.subGroup().count()) x.set(i, a.get(i));"""),
            dropped(
                    ANY,
                    "1",
                    "var p = it.localStructs(Pair.class, n); for (int j = i; j < n; j += it.groupSize())"
                            + " p.set(j, new Pair((byte) j, j)); it.barrier(); x.set(i, (int) p.get(x.get(i)).value());"),
            kept(FIXED, "64", "a.atomicAdd(i, 1);"),
            kept(FIXED, "65", "a.set(i, n);" + READ_ANY),
            kept(ANY, "64", "a.set(i, n);" + READ_ANY),
            kept(FIXED, "64", "if (it.inRange()) a.set(i, n);" + READ_ANY),
            kept(FIXED, "64", "a.set(i, n); x.set(i, a.get(63 - i));"),
            kept(FIXED, "64", "a.set(i, n); it.subGroup().barrier(); x.set(i, a.get(63 - i));"),
            kept(FIXED, "64", "a.set(i, a.get(i) + 1);"),
            kept(FIXED, "68", "a.set(i, n); a.set(64, n); it.barrier(); x.setInt4(0, a.getInt4(64));"),
            kept(FIXED, "64", "var b = n > 0 ? a : x; b.set(i, n);" + READ_ANY),
            kept(ANY, "n", STRIDED + "{ if (x.get(j) < 0) break; a.set(j, 0); }" + READ_ANY),
            kept(
                    ANY,
                    "n",
                    "if (x.get(i) > 0) {" + STRIDED
                            + "a.set(j, 0); } else if (i == 0) for (int j = 0; j < n; j++) a.set(j, 0);" + READ_ANY),
            kept(SQUARE, "n", "for (int j = it.localX(); j < n; j += 64) a.set(j, j);" + READ_ANY),
            kept(
                    ANY,
                    "1",
                    "var p = it.localStructs(Pair.class, n); if (i == 0) p.set(0, new Pair((byte) 1, 1));"
                            + " it.barrier(); x.set(i, (int) p.get(1).value());"));

    private Build build() {
        return new Build(folder).option("-Aweft.targets=opencl-c").processor(new OptionsProcessor());
    }

    private static String kernel(int number, String options, String length, String body) {
        return "@Kernel(%s) static void k%d(GroupItem it, int n, IntArray x) { IntArray a = it.localInts(%s); int i = it.localIndex(); %s }\n"
                .formatted(options, number, length, body);
    }

    private static boolean clears(Build build, int number) {
        return Build.read(build.output().resolve("META-INF/weft/K/k" + number + "_" + number + ".cl"))
                .contains("zeroed");
    }

    @TestFactory
    List<DynamicTest> eachIdiom() {
        Build build = build().members(IntStream.range(0, CASES.size())
                        .mapToObj(k -> kernel(k, CASES.get(k).options, CASES.get(k).length, CASES.get(k).body))
                        .collect(Collectors.joining("", HELPERS, "")))
                .succeeds();
        return IntStream.range(0, CASES.size())
                .mapToObj(k -> DynamicTest.dynamicTest(
                        CASES.get(k).body,
                        () -> assertEquals(CASES.get(k).cleared, clears(build, k), CASES.get(k)::toString)))
                .toList();
    }

    /** The JVM runs the same text for each item, on an array that notes who reads and writes between which barriers. */
    @Test
    void noRandomKernelThatCanReadAnUnwrittenElementGoesUncleared() throws Exception {
        int count = Integer.getInteger("weft.test.clearing", 300);
        List<LocalArrayKernel> kernels =
                IntStream.range(0, count).mapToObj(LocalArrayKernel::new).toList();
        Build build = build().members(IntStream.range(0, count)
                        .mapToObj(k -> kernel(k, kernels.get(k).options(), kernels.get(k).length, kernels.get(k).body))
                        .collect(Collectors.joining()))
                .source("Witness.java", LocalArrayKernel.witness(kernels))
                .succeeds();
        boolean[] seesZeros = (boolean[]) build.call("Witness", "run");

        int[] outcomes = new int[2];
        for (int k = 0; k < count; k++) {
            assertTrue(clears(build, k) || !seesZeros[k], "seed " + k + ": " + kernels.get(k));
            outcomes[0] += seesZeros[k] ? 1 : 0;
            outcomes[1] += clears(build, k) ? 0 : 1;
        }
        assertTrue(
                outcomes[0] > count / 5 && outcomes[1] > count / 5,
                "unwritten, uncleared: " + Arrays.toString(outcomes));
    }
}
