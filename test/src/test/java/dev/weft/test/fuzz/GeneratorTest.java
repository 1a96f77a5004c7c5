package dev.weft.test.fuzz;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratorTest {
    private static final String SOURCES = LongStream.range(0, RandomKernelsTest.KERNELS_ON_CPU)
            .mapToObj(seed -> RandomKernel.of(seed).source())
            .collect(joining());

    @Test
    void aSeedAlwaysGivesTheSameKernel() {
        assertEquals(RandomKernel.of(7).source(), RandomKernel.of(7).source());
        assertNotEquals(RandomKernel.of(7).members(), RandomKernel.of(8).members());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ">>>= ",
                "%= ",
                "]++",
                " && ",
                "continue loop",
                "break block",
                "do {",
                "yield ",
                "(long) switch",
                "+= switch",
                "return switch",
                "-> switch",
                "true || ",
                "// falls through",
                "return;",
                "::sum",
                ".method",
                "new Struct",
                "case HEARTS",
                "[4][4]",
                "TABLE",
                "Math.fma",
                ".atomicMin(",
                "assert ",
                "localStructs",
                "it.subGroup().any",
                "it.barrier()",
                "it.localHalves",
                "it.exclusiveScan",
                "Line::then",
                ".ballot(",
                "Float.NaN",
                "größe",
                " instanceof Case",
                " when ",
                "case null",
                ".weigh(",
                ".rank(",
                "new Doubler",
                ".total",
                ".clone()",
                "System.arraycopy",
                "iterate((",
                "static { TABLE",
                "throw new",
                ".withOrigin(",
                ".asBytes()",
                ".asLongs()",
                ".getByte16(",
                ".getFloat8(",
                "blend(new F32(0).valueOf(",
                ".setShort8(",
                "halves.atomicAdd(",
                "bfloats.atomicAdd("
            })
    void theKernelsOfARunInCiUse(String construct) {
        assertTrue(SOURCES.contains(construct));
    }

    @ParameterizedTest
    @ValueSource(strings = {"OffsetView", ".withOrigin(", "- 1, -1, -1)", ".as"})
    void theArrayKernelsOfARunInCiUse(String construct) {
        assertTrue(Stream.of(Family.ELEMENTWISE, Family.LOOPS)
                .flatMap(family -> LongStream.range(0, 20).mapToObj(family::kernel))
                .anyMatch(kernel -> kernel.source().contains(construct)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@Specialize\n    static <N ",
                "@Specialize\n    static Scheme<",
                "Scheme<N> scheme = ",
                "static void work(",
                "extends Real<N>> void",
                "extends FloatLike<N>> void",
                "extends Integral<N>> void",
                "kinds.set(",
                "rows.set(",
                "pairs.set(",
                "new Pair[4]",
                "localStructs(new Pair",
                "it.subGroup().size()",
                "optional == null",
                "several[",
                "grid.v",
                "foreign.equals(",
                "power(new Dual"
            })
    void theLibraryKernelsOfARunInCiUse(String construct) {
        assertTrue(LongStream.range(0, RandomKernelsTest.LIBRARY_KERNELS_ON_CPU)
                .anyMatch(seed -> Family.LIBRARY.kernel(seed).source().contains(construct)));
    }

    @ParameterizedTest
    @EnumSource(names = {"ELEMENTWISE", "LOOPS"})
    void mostLaunchesOfArrayKernelsTakeATwin(Family family) {
        Judge judge = new Judge(List.of("cpu"), List.of(), UnaryOperator.identity(), new Tally());
        assertEquals(
                List.of(),
                judge.failuresOf(LongStream.range(0, 8).mapToObj(family::kernel).toList()));
        assertTrue(judge.tally().shareOfTwins("cpu") > 0.5, judge.tally()::toString);
        assertTrue(judge.tally().kernelsChangedBy("prove-at-launch") > 4, judge.tally()::toString);
    }

    /** Few seeds, so these are the passes that a family is meant for. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ELEMENTWISE; 8 ; assume-layout jam-items number-values schedule vectorize-accesses share-addresses
            LOOPS      ; 32; inline-routines write-out-loops hoist-invariants predicate-loops jam-loops convert-branches batch-loops
            """)
    void arrayKernelsReachThePassesForGpus(Family family, int count, String passes) {
        Judge judge = new Judge(List.of(), List.of("opencl-c"), UnaryOperator.identity(), new Tally());
        assertEquals(
                List.of(),
                judge.failuresOf(
                        LongStream.range(0, count).mapToObj(family::kernel).toList()));
        assertEquals(
                List.of(),
                Stream.of(passes.split(" "))
                        .filter(pass -> judge.tally().kernelsChangedBy(pass) == 0)
                        .toList());
    }

    @Test
    void shrinkingKeepsOnlyWhatIsNeeded() {
        Code needle = Code.expression(Type.Primitive.INT, "needle");
        Code sum = Code.expression(Type.Primitive.INT, "(# + #)", Code.expression(Type.Primitive.INT, "hay"), needle);
        Code code = Code.of(
                "##", Code.statement("hay();"), Code.statement("if (hay) {\n#}", Code.statement("x = #;", sum)));
        Code shrunk = Reducer.shrink(
                code, UnaryOperator.identity(), candidate -> candidate.source().contains("needle"));
        assertEquals("x = needle;\n", shrunk.source());
    }
}
