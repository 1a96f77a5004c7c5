package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java for {@code cpu} has the shapes that the JIT needs, where results cannot tell. */
class GeneratedJavaTest {
    @TempDir
    Path folder;

    private String java(String members) {
        Path output = new Build(folder).members(members).succeeds().output();
        return Build.read(output.resolve("K_KernelCode.java")).replaceAll("(?m)^ +|//.*\n", "");
    }

    @Test
    void aStencilsLoopHasNoBorderTestsOffsetsStridesOrSharedArrays() {
        String code = java("""
                @Kernel(checked = false) static void k(WorkItem it, int n, FloatView2 in, FloatArray out) {
                    int x = it.x();
                    if (x < 1 || x >= n || it.y() != 0) return;
                    out.set(x, in.get(0, x - 1) + in.get(0, x));
                }
                """);
        assertTrue(code.contains("""
                for (int item = first; item < end; item++) {
                long groupX = x0 + item;
                int x = (int) groupX;
                stage[item] = (double) (in_2[x - 1] + in_3[x]);
                }
                """), code);
    }

    @Test
    void onlyWhatDiffersBetweenItemsAndCannotBeRecomputedIsKeptInArrays() {
        String code = java("""
                @Kernel(groupSize = 64, checked = false) static void k(GroupItem it, int n, FloatArray x) {
                    int top = it.groupX() * n;
                    int mine = top + it.localIndex();
                    float sum = x.get(mine);
                    it.barrier();
                    float[] pair = new float[2];
                    for (int i = 0; i < 2; i++) pair[i] = x.get(top + i);
                    for (int i = 0; i < n; i++) sum += pair[0] * pair[1];
                    it.barrier();
                    x.set(mine, sum);
                }
                """);
        List<String> arrays = Pattern.compile("this\\.(\\w+) = new ")
                .matcher(code)
                .results()
                .map(match -> match.group(1))
                .toList();
        assertEquals(List.of("sum"), arrays, code);
        assertTrue(code.contains("sum_2 = sum_2 + pair_0 * pair_1;"), code);
    }

    /** Many projects still name that release, and generated code is compiled with theirs. */
    @Test
    void itCompilesForJava17() {
        new Build(folder).option("--release=17").members("""
                @Kernel static void groups(GroupItem it, LongArray x) { x.set(it.groupIndex(), it.groupCount()); }
                @Kernel static void border(WorkItem it, int n, FloatArray a, FloatArray b) {
                    int x = it.x();
                    if (x > 0 && x < n - 1) b.set(x, a.get(x - 1) + a.get(x + 1));
                }
                """).succeeds();
    }
}
