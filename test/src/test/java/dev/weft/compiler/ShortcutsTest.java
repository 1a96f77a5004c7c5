package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.spi.LaunchValues;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which kernels get a shortcut, and which launches it admits. Random kernels test that it then does no harm. */
class ShortcutsTest {
    @TempDir
    Path folder;

    /** Each runs over 6 × 4 items with {@code n} = 8, and reads {@code a} up to just the length given. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            `s += a.get(it.index());`                                                            ; 24
            `int i = y * n + x; if (x > 0 && y > 0) s += a.get(i - 1) + a.get(i - n);`           ; 29
            `if (x == 0 || x == it.sizeX() - 1) s++; else s += a.get(x - 1) + a.get(x + 1);`       ; 6
            `for (int d = -2; d <= 2; d++) s += a.get(Math.min(Math.max(x + d, 0), n - 1));`     ; 8
            `if (x + 1 < 4 && y - 1 >= 0) s += a.get(y * n + x + 1 - n);`                        ; 20
            `long i = it.index(); if (i / n > 0 && i / n < 2) s += a.get(i - n) + a.get(i + 1);` ; 17
            `if (n == 0) s += a.get(99 / n); s += a.get((x - 1) & (n - 1));`                     ; 8
            `s += a.get(30 + x * (4 - n)) + a.get(at(1, n, 0));`                                 ; 31
            `s += a.getFloat4((x + 1) << 2).x() + a.get(y * 2073600);`                           ; 6220801
            `int j = x - 1; if (j < 0) j = 0; if (x > 0 && a.get(j) > 0) s += a.get(x - 1);`     ; 5
            `s += a.get(x > 0 ? x - 1 : 0);`                                                     ; 5
            `s += a.get((x + n - 1) % n);`                                                       ; 8
            `for (int k = 0; k < n; k++) s += a.get(at(k, n, y));`                               ; 60
            `for (long i = it.index(); i < 100; i += it.size()) s += a.get(i);`                  ; 100
            `for (int k = n; k > 0; k >>= 1) s += a.get(k);`                                     ; 9
            `for (int k = 0; k < n; k += 4) s += a.getFloat4(y * n + k).x();`                    ; 32
            `if (x + 1 < 4) s += a.get(x + 1) * (y / n);`                                        ; 4
            """)
    void aLaunchIsAdmittedIfTheArrayIsLongEnough(String statements, long length) throws Exception {
        Build build = kernel(statements);
        assertFalse(shortcut(build).contains("Weft_fault"), () -> shortcut(build));
        assertTrue(admits(build, 6, 4, 8, 0, length, 0, 24));
        assertFalse(admits(build, 6, 4, 8, 0, length - 1, 0, 24));
        assertFalse(admits(build, 6, 4, 8, 0, length, 0, 23));
    }

    @Test
    void sixteenByteAccessesNeedAlignedArguments() throws Exception {
        Build build = kernel("s += a.getFloat4(y * n).x();");
        assertTrue(admits(build, 6, 4, 8, 4, 99, 0, 24));
        assertFalse(admits(build, 6, 4, 8, 2, 99, 0, 24));
        assertFalse(admits(build, 6, 4, 6, 4, 99, 0, 24));
    }

    @Test
    void arithmeticThatWouldWrapIsNotAdmitted() throws Exception {
        Build build = kernel("s += a.get((x + n) / 2);");
        assertTrue(admits(build, 6, 4, Integer.MAX_VALUE - 5, 0, 1 << 30, 0, 24));
        assertFalse(admits(build, 6, 4, Integer.MAX_VALUE - 4, 0, 1 << 30, 0, 24));
    }

    /** Were one of these attempted, no launch would get the shortcut for the other indices. */
    @ParameterizedTest
    @ValueSource(
            strings = {"(int) a.get(x)", "x - x % 4", "x * 0x9E3779B9 >>> 28", "(x * n * n * n * 9_000_000 ^ y) & 7"})
    void anIndexThatIntervalsCannotBoundKeepsItsCheck(String index) throws Exception {
        Build build = kernel("for (int k = 0; k < n; k++) s += a.get(k); s += a.get(" + index + ");");
        assertEquals(2, shortcut(build).split("Weft_fault").length, () -> shortcut(build));
        assertTrue(admits(build, 6, 4, 8, 0, 8, 0, 24));
    }

    @Test
    void anIndexKeepsTheValueThatAVariableHadThen() throws Exception {
        Build build =
                kernel("int j = 50; int i = j + x; j = 0; for (int k = 0; k < n; k++) s += a.get(k) * a.get(i + j);");
        assertTrue(shortcut(build).contains("Weft_fault") || !admits(build, 6, 4, 8, 0, 55, 0, 24));
    }

    @Test
    void aPrivateArraysIndexMustBeSoundEvenWhereItIsNotReached() throws Exception {
        Build build = kernel("float[] four = new float[4]; four[x & 3] = a.get(x); if (it.sizeY() > 9) s = four[n];");
        assertTrue(admits(build, 6, 4, 3, 0, 6, 0, 24));
        assertFalse(admits(build, 6, 4, -1 << 30, 0, 6, 0, 24));
    }

    @Test
    void groupsAreBoundedWithTheirPadding() throws Exception {
        Build build = compile("""
                @Kernel(groupSize = 16) static void k(GroupItem it, FloatArray a, FloatArray out) {
                    if (it.inRange()) out.set(it.index(), a.get(it.index() / 2));
                    a.set(it.index(), 0);
                }""");
        assertTrue(admits(build, 20, 1, 0, 32, 0, 20));
        assertFalse(admits(build, 20, 1, 0, 31, 0, 20));
    }

    @Test
    @Timeout(60)
    void conditionsThatDoubleAtEachStepDoNotHangTheCompiler() {
        String chain = IntStream.range(0, 40)
                .mapToObj(i -> "boolean b" + (i + 1) + " = (b" + i + " & x != " + (i + 9) + ") & b" + i + ";")
                .collect(Collectors.joining());
        kernel("boolean b0 = x < n;" + chain + "if (b40) s += a.get(x);");
    }

    @Test
    void anEnumsFieldBoundsAnIndex() throws Exception {
        Build build = compile("""
                enum Block { WIDE(34), NARROW(18); final int bytes; Block(int bytes) { this.bytes = bytes; } }
                @Kernel static void k(WorkItem it, Block block, ByteArray a, FloatArray out) {
                    out.set(it.x(), a.get(it.x() / 32 * block.bytes));
                }""");
        assertFalse(shortcut(build).contains("Weft_fault"), () -> shortcut(build));
        assertTrue(admits(build, 64, 1, 1, 0, 19, 0, 64));
        assertFalse(admits(build, 64, 1, 1, 0, 18, 0, 64));
        assertFalse(admits(build, 64, 1, 0, 0, 34, 0, 64));
    }

    @Test
    void aKernelWithNothingToSaveHasNoTwin() {
        Build build = compile("@Kernel(checked = false) static void k(WorkItem it, IntArray a) { a.atomicAdd(0, 1); }");
        assertTrue(Files.exists(build.output().resolve("META-INF/weft/K/k_0.cl")));
        assertFalse(Files.exists(build.output().resolve("META-INF/weft/K/k_0_shortcut.cl")));
    }

    private Build kernel(String statements) {
        return compile("""
                static int at(int row, int width, int column) { return row * width + column; }
                @Kernel static void k(WorkItem it, int n, FloatArray a, FloatArray out) {
                    int x = it.x();
                    int y = it.y();
                    float s = 0;
                """ + statements + "\nout.set(y * it.sizeX() + x, s); }");
    }

    private Build compile(String members) {
        return new Build(folder).members(members).succeeds();
    }

    private static String shortcut(Build build) {
        String text = Build.read(build.output().resolve("META-INF/weft/K/k_0_shortcut.cl"));
        return text.substring(text.indexOf("__kernel"));
    }

    /** An array's words are its offset and its length. */
    private static boolean admits(Build build, long sizeX, long sizeY, long... words) throws Exception {
        URL[] classes = {build.output().toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(classes, ShortcutsTest.class.getClassLoader())) {
            Class<?> type = loader.loadClass("K_KernelCode$k_0$Shortcut");
            Constructor<?> constructor = type.getDeclaredConstructor();
            Method admits = type.getDeclaredMethod("admits", LaunchValues.class);
            constructor.setAccessible(true);
            admits.setAccessible(true);
            return (boolean) admits.invoke(constructor.newInstance(), new Launch(List.of(sizeX, sizeY, 1L), words));
        }
    }

    private static final class Launch implements LaunchValues {
        private final List<Long> sizes;
        private final long[] words;

        Launch(List<Long> sizes, long[] words) {
            this.sizes = sizes;
            this.words = words;
        }

        @Override
        public long word(int index) {
            return words[index];
        }

        @Override
        public long size(int axis) {
            return sizes.get(axis);
        }

        @Override
        public int groupSize(int axis) {
            throw new AssertionError("the groups are not chosen yet");
        }

        @Override
        public int subGroupSize() {
            throw new AssertionError("nothing is built yet");
        }
    }
}
