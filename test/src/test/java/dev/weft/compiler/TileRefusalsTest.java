package dev.weft.compiler;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each misuse of tiles is an error at its line. */
class TileRefusalsTest {
    @TempDir
    Path folder;

    private DynamicTest line(String line, String... phrases) {
        return new Refusals(folder)
                .of(
                        "@Kernel static void k(TileItem it, int n, HalfView2 h, FloatView2 f, ByteView2 b, FloatArray x) {\n"
                                + "FloatTile sum = it.full(32, 16, 0);\n" + line + " // <-\n}",
                        phrases);
    }

    @TestFactory
    List<DynamicTest> shapes() {
        return List.of(
                line(
                        "it.store(f, 0, 0, sum.mma(it.load(h, 0, 0, 32, 16), it.load(h, 0, 0, 32, 16)));",
                        "32 x 16",
                        "M x K and K x N"),
                line(
                        "it.store(f, 0, 0, sum.mma(it.load(h, 0, 0, 32, 1), it.load(h, 0, 0, 1, 16)));",
                        "each side a multiple of 16"),
                line(
                        "it.fullInts(16, 16, 0).mma(it.load(b, 0, 0, 16, 16), it.load(b, 0, 0, 16, 16));",
                        "a multiple of 32"),
                line("sum.zip(it.full(16, 16, 0), Float::sum);", "cannot combine 32 x 16 with 16 x 16"),
                line("it.full(256, 256, 0);", "32768 elements", "too large"),
                line("it.full(24, 16, 0);", "a side of 24"),
                line("it.full(n, 16, 0);", "must be a constant"),
                line("it.store(f, 0, 0, n > 0 ? sum : it.full(16, 16, 0));", "shape"));
    }

    @TestFactory
    List<DynamicTest> effects() {
        return List.of(
                line("x.set(0, 1);", "no single items", "store a tile"),
                line("x.atomicAdd(0, 1);", "use atomics"),
                line("it.store(f, (int) f.get(0, 0), 0, sum);", "cannot come from f, which it writes"),
                line("it.store(f, 0, 0, sum.map(v -> { x.set(0, v); return v; }));", "set elements"),
                line(
                        "float[] seen = {0}; it.store(f, 0, 0, sum.map(v -> seen[0] += v));",
                        "may change nothing outside itself"),
                line(
                        "it.store(f, 0, 0, sum.map(v -> { it.store(f, 0, 0, it.full(1, 1, v)); return v; }));",
                        "cannot work on tiles"));
    }

    @TestFactory
    List<DynamicTest> declarations() {
        Refusals refusals = new Refusals(folder);
        return List.of(
                refusals.of("@Kernel(groupSize = 64) static void k(TileItem it) {} // <-", "remove groupSize"),
                refusals.of("@Kernel static void k(TileItem it, FloatTile tile) {} // <-", "FloatTile"),
                line("FloatTile[] pair = {sum, sum}; it.store(f, 0, 0, pair[n]);", "Tile"),
                line(
                        "int[] ends = new int[8]; ends[n] = 3; for (int i = 0; i < ends[it.groupX()]; i++) it.store(f, i, 0, sum);",
                        "with no private array"),
                line("it.store(f, sum.equals(sum) ? 0 : 1, 0, sum);", "equals"));
    }
}
