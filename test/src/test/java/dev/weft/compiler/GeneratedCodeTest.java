package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the OpenCL C looks like, where results cannot tell. */
class GeneratedCodeTest {
    @TempDir
    Path folder;

    private String openCl(String members) {
        return new Build(folder).members(members).succeeds().openCl("K", "k");
    }

    private static long checks(String code) {
        return code.lines().filter(line -> line.contains("Weft_fault(")).count();
    }

    @Test
    void keepsTheUsersNamesAndLines() {
        String code = openCl("""
                static float square(float value) { return value * value; }
                @Kernel(checked = false) static void k(WorkItem it, float scale, FloatArray prices) {
                    long row = it.index();
                    for (int pass = 0; pass < 3; pass++) {
                        prices.set(row, scale * square(prices.get(row)));
                    }
                }
                """);
        String expected = """
                // K.java:3
                long row = item_index;
                // K.java:4
                for (int pass = 0; pass < 3; pass++) {
                // K.java:5
                prices[row] = scale * K_square(prices[row]);
                }
                """;
        assertTrue(code.replaceAll("(?m)^ +", "").contains(expected), code);
    }

    @Test
    void dropsChecksThatCannotFailOrHavePassed() {
        assertEquals(1, checks(openCl("""
                @Kernel(groupSize = 64) static void k(GroupItem it, int n, FloatArray x) {
                    FloatArray buffers = it.localFloats(512);
                    float[][] sums = new float[4][4];
                    int half = 0;
                    for (int round = 0; round < n; round++) {
                        for (int i = 0; i < 4; i++) {
                            for (int j = 3; j >= 0; j--) {
                                sums[i][j] += buffers.getFloat4(half + it.localIndex() * 4).x() / (n % 7 + j / 2);
                            }
                        }
                        half = 256 - half;
                    }
                    x.set(n, x.get(n) + x.get(n) * sums[n & 3][0]);
                }
                """)));
    }

    @Test
    void keepsThoseThatAreOneOut() {
        assertEquals(4, checks(openCl("""
                @Kernel(groupSize = 64) static void k(GroupItem it, int n) {
                    FloatArray tile = it.localFloats(64);
                    int[] counts = new int[4];
                    for (int i = 0; i <= 4; i++) counts[i] = n;
                    counts[n % 4] = 1;
                    tile.set(it.localIndex() + 1, 0);
                    tile.getFloat4(it.localIndex() / 4 * 2);
                }
                """)));
    }

    @Test
    void manyChecksShareTheIndexThatAFewWorkOutOnFailing() {
        String kernel = "@Kernel static void k(GroupItem it, IntArray x) { int at = 0; %s x.set(at, 0); }";
        assertTrue(openCl(kernel.formatted("at = x.get(at);")).contains("Item_index("));
        assertFalse(openCl(kernel.formatted("at = x.get(at);".repeat(12))).contains("Item_index("));
    }

    @Test
    void floatsThatPassThroughMathNeedNoDoubles() {
        String code = openCl("""
                static final float LN2 = (float) Math.log(2);
                @Kernel static void k(WorkItem it, FloatArray x) {
                    x.set(0, (float) Math.sqrt(x.get(1)) + (int) Math.floor(x.get(2)) + (float) Math.PI * LN2);
                }
                """);
        assertFalse(code.contains("double"), code);
    }
}
