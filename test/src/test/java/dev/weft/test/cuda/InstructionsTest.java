package dev.weft.test.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.BFloat16Array;
import dev.weft.ByteArray;
import dev.weft.Float8;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.FloatOffsetView2;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.ShortArray;
import dev.weft.Unroll;
import dev.weft.WorkItem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The instructions that PTX has for what kernels often do. */
class InstructionsTest {
    private static String ptx(String kernel) throws IOException {
        try (Stream<Path> files = Files.list(AssemblerTest.stored().resolve(InstructionsTest.class.getName()))) {
            return Files.readString(
                    files.filter(file -> file.getFileName().toString().matches(kernel + "_\\d+\\.ptx"))
                            .findAny()
                            .orElseThrow());
        }
    }

    private static void assertCounts(String kernel, Map<String, Integer> expected) throws IOException {
        String ptx = ptx(kernel);
        expected.forEach((text, times) ->
                assertEquals(times, ptx.split(Pattern.quote(text), -1).length - 1, () -> text + " in " + ptx));
    }

    @Kernel(checked = false)
    static void scalars(WorkItem it, int a, int b, HalfArray halves, IntArray ints) {
        halves.set(0, Math.max(halves.get(1), halves.get(2)));
        ints.setRelease(0, Math.abs(ints.getAcquire(1)) + a / b);
    }

    @Test
    void conversionsExtremesAndOrderedAccessesAreTheHardwares() throws IOException {
        assertCounts(
                "scalars",
                Map.of(
                        "cvt.f32.f16",
                        2,
                        "cvt.rn.f16.f32",
                        1,
                        "max.f32",
                        1,
                        "abs.s32",
                        0,
                        "div.s32",
                        1,
                        "ld.acquire.gpu",
                        1,
                        "st.release.gpu",
                        1,
                        "fence",
                        0,
                        "bra ",
                        1));
    }

    @Kernel
    static void wide(WorkItem it, ByteArray bytes, ShortArray shorts, HalfArray halves, BFloat16Array bfloats) {
        long i = it.index();
        bytes.setByte16(16 * i, bytes.getByte16(16 * i + 16));
        shorts.setShort8(8 * i, shorts.getShort8(8 * i + 8));
        Float8 lanes = halves.getFloat8(8 * i);
        halves.setFloat8(8 * i, bfloats.getFloat8(8 * i));
        bfloats.setFloat8(8 * i, lanes);
    }

    @Kernel
    static void words(WorkItem it, ByteArray bytes, IntArray out) {
        IntArray words = bytes.asInts();
        out.setInt4(4 * it.index(), words.getInt4(4 * it.index()));
        out.set(0, words.get(it.index()));
    }

    @Test
    void narrowElementsMoveSixteenBytesAtATime() throws IOException {
        assertCounts("wide", Map.of("ld.global.v4", 4, "ld.global", 4, "st.global.v4", 4));
        assertCounts("words", Map.of("ld.global.v4", 1, "ld.global", 2, "prmt", 0));
    }

    @Kernel
    static void shifted(WorkItem it, FloatOffsetView2 u) {
        u.set(it.y(), it.x(), 1);
    }

    @Test
    void anIndexFromAnOriginIsCheckedOnce() throws IOException {
        assertCounts("shifted", Map.of("setp.lt.u64", 2));
    }

    @Kernel(fastMath = true, checked = false)
    static void rough(WorkItem it, float a, float b, FloatArray out) {
        out.set(0, a / b + FloatMath.exp(a) + a / FloatMath.sqrt(b));
    }

    @Test
    void fastMathDoesNotScaleSubnormalNumbers() throws IOException {
        assertCounts("rough", Map.of("rcp.approx.ftz", 1, "ex2.approx.ftz", 1, "rsqrt.approx.ftz", 1, "div.", 0));
    }

    @Kernel(groupSize = 256, checked = false)
    static void sum(GroupItem it, FloatArray x) {
        x.set(it.index(), it.subGroup().reduceFloat(x.get(it.index()), Float::sum));
    }

    @Kernel(groupSize = 256, checked = false)
    static void scan(GroupItem it, FloatArray x) {
        x.set(it.index(), it.subGroup().inclusiveScanFloat(x.get(it.index()), Float::sum));
    }

    @Test
    void shufflesWorkOutTheirOwnLanes() throws IOException {
        assertCounts("sum", Map.of("shfl.sync.down", 5, "shfl.sync", 6, "add.rn.f32", 5, "bra ", 0));
        assertEquals(
                5,
                Pattern.compile("shfl\\S+ \\S+, \\S+, \\d+, ")
                        .matcher(ptx("scan"))
                        .results()
                        .count());
    }

    @Kernel(groupSize = 64)
    static void gather(GroupItem it, IntArray indices, FloatArray x) {
        float sum = 0;
        for (@Unroll int k = 0; k < 8; k++) {
            sum += x.get(indices.get(k));
        }
        it.barrier();
        x.set(it.index(), sum);
    }

    @Kernel(groupSize = 64)
    static void converge(GroupItem it, IntArray left) {
        while (it.any(left.get(it.index()) > 0)) {
            left.set(it.index(), left.get(it.index()) - 1);
        }
    }

    @Test
    void checksOfOneArrayShareAReportUpToABarrier() throws IOException {
        assertCounts("gather", Map.of("atom.global.cas", 3));
    }

    @Test
    void anItemThatFaultsJustEndsUnlessItSteersTheOthers() throws IOException {
        assertCounts("gather", Map.of("$ok", 0));
        assertTrue(ptx("converge").contains("$ok"));
    }
}
