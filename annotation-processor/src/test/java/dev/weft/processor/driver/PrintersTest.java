package dev.weft.processor.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.analysis.KernelSummary;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.IrReader;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Overlap;
import dev.weft.processor.target.Target;
import dev.weft.processor.target.TensorMap;
import dev.weft.processor.target.opencl.OpenClTarget;
import dev.weft.processor.target.ptx.PtxTarget;
import dev.weft.processor.target.spirv.SpirvTarget;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the printers make of statements that only passes write. */
class PrintersTest {
    private static String print(Target target, KernelIr kernel) {
        StringBuilder text = new StringBuilder();
        target.printer().print(kernel, KernelSummary.of(kernel, kernel, Optional.empty()), new Target.Output() {
            @Override
            public void file(String extension, String entryPoint, byte[] code) {
                text.append(new String(code, ISO_8859_1));
            }

            @Override
            public void trait(String name) {}

            @Override
            public void tensorMap(TensorMap map) {}

            @Override
            public TypeSpec.Builder kernelClass() {
                throw new UnsupportedOperationException();
            }
        });
        return text.toString();
    }

    private static void assertHas(String text, String... patterns) {
        for (String pattern : patterns) {
            assertTrue(Pattern.compile(pattern).matcher(text).find(), () -> pattern + " in " + text);
        }
    }

    private static KernelIr disjoint(String source) {
        return IrReader.read(source).under(Contract.NONE.given(new Overlap(true, Set.of())));
    }

    @ParameterizedTest
    @CsvSource({
        "byte, 2, v2.s8, char2", "byte, 4, b32, char4", "byte, 8, v2.b32, int2", "byte, 16, v4.b32, int4",
        "short, 2, b32, short2", "char, 4, v2.b32, ushort4", "short, 8, v4.b32, int4", "char, 8, v4.b32, int4",
        "int, 2, v2.b32, int2", "float, 2, v2.f32, float2", "float, 4, v4.f32, float4", "double, 2, v2.f64, double2"
    })
    void aVectorIsOneAccess(String element, int lanes, String shape, String type) {
        String names = IntStream.range(0, lanes).mapToObj(lane -> "a" + lane).collect(Collectors.joining(", "));
        KernelIr kernel = IrReader.read(
                "kernel (x: " + element + "[])\n" + names + " = loadvector x[0]\nstorevector x[16] (" + names + ")");
        assertHas(print(PtxTarget.TARGET, kernel), "ld.global." + shape + " ", "st.global." + shape + " ");
        assertHas(print(OpenClTarget.TARGET, kernel), "= \\*\\(__global " + type, "= \\(" + type + "\\)");
        assertDoesNotThrow(() -> print(SpirvTarget.TARGET, kernel));
    }

    @Test
    void anArrayThatNothingChangesTakesTheReadOnlyPath() {
        String source = """
    kernel (x: float[], y: int[])
    y[0] = y[1] + int(x[0])
    """;
        assertHas(print(PtxTarget.TARGET, disjoint(source)), "ld.global.nc.f32", "ld.global.b32");
        assertHas(
                print(OpenClTarget.TARGET, disjoint(source)), "const float \\*restrict x", "global int \\*restrict y");
        assertNotEquals(print(SpirvTarget.TARGET, IrReader.read(source)), print(SpirvTarget.TARGET, disjoint(source)));
        assertFalse(print(PtxTarget.TARGET, IrReader.read(source)).contains(".nc"));
    }

    @Test
    void anArrayThatItemsTalkThroughIsNotRestricted() {
        KernelIr kernel = disjoint("""
    kernel groups (x: int[], y: int[])
    y[0] = x[0]
    barrier group
    y[2] = y[1]
    """);
        assertHas(print(OpenClTarget.TARGET, kernel), "restrict x", "int \\*y");
    }

    @Test
    void guardedAccessesTakeNoBranch() {
        String ptx = print(PtxTarget.TARGET, IrReader.read("""
    kernel (a: int, b: int, x: int[], y: short[])
    v = (a < b) ? x[(long(a) + long(b)) + 3L] : 0
    $c = 0
    $d = 0
    if (a < 7)
      $c, $d = loadvector y[a]
    if (a < 8)
      x[b] = v + $c
    if (a < 9)
      atomic add x[b] ($d)
    """));
        assertHas(ptx, "@\\S+ ld.global.b32 .*\\+12]", "@\\S+ st.global", "@\\S+ red.global");
        assertFalse(ptx.contains("bra") || ptx.contains("cvt.s64.s32"), ptx);
    }

    @ParameterizedTest
    @CsvSource({"256, 40, false", "256, 100, true", "256, 160, false", "64, 100, false"})
    void registersAreLimitedWhereThatKeepsRoomForASecondGroup(int groupSize, int values, boolean isLimited) {
        String source = Stream.of("v%1$d = x[%1$d]\n", "x[%1$d] = v%1$d\n")
                .flatMap(line -> IntStream.range(0, values).mapToObj(line::formatted))
                .collect(Collectors.joining("", "kernel groups=" + groupSize + " (x: int[])\n", ""));
        assertEquals(isLimited, print(PtxTarget.TARGET, IrReader.read(source)).contains(".maxnreg 128"));
    }

    @Test
    void aRolledLoopSaysSo() {
        KernelIr kernel = IrReader.read("""
    kernel (x: int[])
    loop rolled again (x[0] < 9)
      x[0] = x[0] + 1
    """);
        assertHas(print(PtxTarget.TARGET, kernel), "again_top:\\s+.pragma \"nounroll\";");
        assertHas(print(OpenClTarget.TARGET, kernel), "#pragma unroll 1");
        assertDoesNotThrow(() -> print(SpirvTarget.TARGET, kernel));
    }
}
