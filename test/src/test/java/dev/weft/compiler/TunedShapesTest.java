package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes that make a tuned twin fast, and that an ordinary edit to its kernel must not lose. */
class TunedShapesTest {
    private static final Pattern LOAD = Pattern.compile("\\bld\\.global(?:\\.nc)?(?:\\.v(\\d))?\\.");

    /** A GPU waits for its loads at a branch, and the assembler moves none across a write. */
    private static final Pattern WAIT = Pattern.compile("\\b(bra|st|red|atom|bar|barrier)\\b|:\\n");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            FloatArray; b.set(i, 2 * a.get(i) + b.get(i))                              ; true ; true
            FloatArray; if (i < n) b.set(i, 2 * a.get(i) + b.get(i))                   ; true ; true
            FloatArray; 'if (i >= n) return; b.set(i, 2 * a.get(i) + b.get(i))'        ; true ; true
            HalfArray ; b.set(i, 2 * a.get(i) + b.get(i))                              ; true ; true
            FloatView2; b.set(it.y(), it.x(), 2 * a.get(it.y(), it.x()))               ; true ; true
            FloatArray; 'if (a.get(i) > 0) b.set(i, 1); else b.set(i, 0)'              ; true ; true
            FloatArray; b.set(i, a.get(it.x()) + it.y())                               ; true ; true
            FloatArray; if (a.get(i) > 0) b.set(i, 1)                                  ; true ; false
            FloatArray; b.set(i, a.get(i + 1))                                         ; false; true
            FloatArray; b.set(i * n, a.get(i * n))                                     ; false; false
            """)
    void neighbouringItemsMoveSixteenBytesAtATime(String type, String statement, boolean loads, boolean stores) {
        String code =
                ptx(compile("@Kernel static void k(WorkItem it, int n, %1$s a, %1$s b) { long i = it.index(); %2$s; }"
                        .formatted(type, statement)));
        assertEquals(loads, count(code, "ld.global(.nc)?.v4.[bf]32") > 0, code);
        assertEquals(stores, count(code, "st.global.v4.[bf]32") > 0, code);
        assertEquals(0, count(code, "atom.global.cas"), "a check is left");
    }

    @ParameterizedTest
    @ValueSource(strings = {"18", "block.bytes"})
    void itemsOfOneBlockShareItsLoad(String bytes) {
        String code = ptx(compile("""
                enum Block { WIDE(34), NARROW(18); final int bytes; Block(int bytes) { this.bytes = bytes; } }
                @Kernel static void k(WorkItem it, Block block, ByteArray a, FloatArray out) {
                    out.set(it.x(), a.get(it.x() / 32 * %s));
                }""".formatted(bytes)));
        // The other load is for the items at the range's edge.
        assertEquals(2, count(code, "ld.global.nc.s8"), code);
        assertEquals(1, count(code, "st.global.v4.f32"), code);
        assertEquals(0, count(code, "atom.global.cas"), "a check is left");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            end                ; ''                        ; 24
            starts.get(row + 1); ''                        ; 24
            end                ; if (columns.get(k) != row); 16
            end                ; if (values.get(k) != 0)   ; 16
            """)
    void aSparseRowLoadsSeveralEntriesAtATime(String limit, String guard, int loads) {
        String code =
                ptx(compile("""
                @Kernel static void k(
                        WorkItem it, IntArray starts, IntArray columns, FloatArray values, FloatArray x, FloatArray y) {
                    int row = it.x();
                    %s
                    float sum = 0;
                    for (int k = starts.get(row); k < %s; k++) %s sum += values.get(k) * x.get(columns.get(k));
                    y.set(row, sum);
                }""".formatted(limit.equals("end") ? "int end = starts.get(row + 1);" : "", limit, guard)));
        assertInFlight(loads, code);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "if (bin < 256)"})
    void aHistogramLoadsABatchBeforeItCounts(String guard) {
        assertInFlight(8, ptx(compile("""
                @Kernel(groupSize = 256) static void k(GroupItem it, IntArray data, IntArray counts) {
                    IntArray bins = it.localInts(256);
                    for (long i = it.index(); i < data.length(); i += it.size()) {
                        int bin = data.get(i);
                        %s bins.atomicAdd(bin, 1);
                    }
                    it.barrier();
                    counts.atomicAdd(it.localIndex(), bins.get(it.localIndex()));
                }""".formatted(guard))));
    }

    @Test
    void theChecksOfABriefLoopDoNotPartItsLoads() {
        String code = ptx(compile("""
                @Kernel static void k(WorkItem it, IntArray starts, FloatArray x, FloatArray y) {
                    int start = starts.get(it.x());
                    for (@Unroll int i = 0; i < 4; i++) y.set(start + i, x.get(start + i));
                }"""));
        assertTrue(count(code, "atom.global.cas") > 0, "no check is left");
        assertInFlight(4, code);
    }

    @Test
    void rowsThatEndInAReductionAreLoadedSeveralAtATime() {
        assertInFlight(4, ptx(compile("""
                @Kernel(groupSize = 128) static void k(GroupItem it, int rows, FloatArray a, FloatArray out) {
                    SubGroup lanes = it.subGroup();
                    float sum = 0;
                    for (int row = lanes.index(); row < rows; row += lanes.count()) {
                        sum += lanes.reduceFloat(a.get(row * 32 + lanes.lane()), Float::sum);
                    }
                    out.set(it.index(), sum);
                }""")));
    }

    @Test
    void aColumnNeedsNoMultiplesOfItsPitch() {
        String code = ptx(compile("""
                @Kernel static void k(WorkItem it, int n, int pitch, FloatArray a, FloatArray out) {
                    float sum = 0;
                    for (int row = 0; row < n; row++) sum += a.get(row * pitch + it.x());
                    out.set(it.x(), sum);
                }"""));
        assertInFlight(16, code);
        // The last rows, of which there are fewer than eight at a time, each have a predicate.
        assertEquals(0, count(code, "mul.lo.s32 [^;]*pitch, (8|9|1\\d);"), code);
    }

    @Test
    void aDoubleThatNoInstructionHoldsComesFromConstantMemory() {
        String code = ptx(compile("""
                @Kernel static void k(WorkItem it, DoubleArray a) { a.set(it.x(), a.get(it.x()) * 0.1 + 0.5); }"""));
        assertTrue(count(code, "ld.const.f64") > 0, code);
        assertEquals(0, count(code, "(?i)0d3FB999999999999A"), code);
        assertTrue(count(code, "(?i)0d3FE0000000000000") > 0, code);
    }

    @Test
    void neighboursFromATableAreProvedThoughAHelperWrapsThem() {
        String code = ptx(compile("""
                static final int[] STEPS = {0, 1, -1};
                static int wrap(int i, int n) {
                    if (i < 0) return i + n;
                    if (i >= n) return i - n;
                    return i;
                }
                @Kernel static void k(WorkItem it, FloatArray a, FloatArray out) {
                    float sum = 0;
                    for (int q = 0; q < 3; q++) sum += a.get(wrap(it.x() - STEPS[q], it.sizeX()));
                    out.set(it.x(), sum);
                }"""));
        assertEquals(0, count(code, "atom.global.cas"), "a check is left");
        assertEquals(0, count(code, "ld.const"), code);
    }

    /** Their bounds would be too wide, and a launch that fails the test on them loses its twins altogether. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "int d = LAG[i % 3]; if (i + n >= d) out.set(i, a.get(i + n - d));",
                "for (int low = 0, high = n - i; low < high; ) { int m = (low + high) / 2; if (a.get(i + m) > 0) high = m; else low = m + 1; out.set(i, m); }"
            })
    void anIndexWhosePartsVaryTogetherKeepsItsCheck(String statement) {
        String code = ptx(compile("""
                static final int[] LAG = {0, 4, 9};
                @Kernel static void k(WorkItem it, int n, FloatArray a, FloatArray out) { int i = it.x(); %s }""".formatted(statement)));
        assertTrue(count(code, "atom.global.cas") > 0, code);
    }

    @Test
    void lanesThatShareOutARowTakeTwoEntriesEachAtATime() {
        String code = ptx(compile("""
                @Kernel(groupSize = 32, checked = false)
                static void k(GroupItem it, IntArray starts, FloatArray values, FloatArray out) {
                    int end = starts.get(it.groupX() + 1);
                    float sum = 0;
                    for (int k = starts.get(it.groupX()) + it.localX(); k < end; k += 32) sum += values.get(k);
                    out.set(it.index(), sum);
                }"""));
        assertEquals(2, count(code, "ld.global.nc.f32"), code);
    }

    @Test
    void itemsThatStoreInBranchesOfTheirOwnLeaveNeighboursToOtherThreads() {
        String code = ptx(compile("""
                @Kernel static void k(WorkItem it, FloatArray a, FloatArray b, FloatArray c) {
                    float x = a.get(it.x());
                    if (x > 0) { b.set(it.x(), 1 / x); c.set(it.x(), FloatMath.exp(x)); }
                }"""));
        assertInFlight(4, code);
        assertEquals(0, count(code, "ld.global(.nc)?.v4"), code);
    }

    @Test
    void aLoadOfLocalBinsWaitsForTheAtomicBeforeIt() {
        String code = ptx(compile("""
                @Kernel(groupSize = 8) static void k(GroupItem it, int n, IntArray a) {
                    IntArray bins = it.localInts(8);
                    for (int k = 0; k < n; k++) bins.atomicAdd(a.get(k), bins.get(k & 7));
                }"""));
        assertInFlight(8, code);
        assertTrue(Stream.of(code.split("red.shared")).allMatch(part -> count(part, "ld.shared") <= 1), code);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mass / (square * FloatMath.sqrt(square))", "pull(mass, square)"})
    void bodiesAreLoadedWholeAndPullWithoutBranches(String pull) {
        Build build = compile("""
                static float pull(float mass, float square) { return mass / (square * FloatMath.sqrt(square)); }
                @Kernel static void k(WorkItem it, int n, FloatArray bodies, FloatArray out) {
                    int i = it.x();
                    float sum = 0;
                    for (int j = 0; j < n; j++) {
                        float dx = bodies.get(4 * j) - bodies.get(4 * i);
                        float dy = bodies.get(4 * j + 1) - bodies.get(4 * i + 1);
                        float dz = bodies.get(4 * j + 2) - bodies.get(4 * i + 2);
                        float mass = bodies.get(4 * j + 3);
                        float square = dx * dx + dy * dy + dz * dz + 0.01f;
                        sum += dx * (%s);
                    }
                    out.set(i, sum);
                }""".formatted(pull));
        String code = ptx(build);
        assertTrue(
                WAIT.splitAsStream(code)
                        .anyMatch(run -> count(run, "ld.global.nc.v4.f32") >= 4
                                && count(run, "rsqrt.approx") >= 8
                                && count(run, "rcp.approx") >= 8
                                && count(run, "(div|sqrt).rn") == 0),
                code);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            if (x > 0) s = a.get(x - 1)             ; true
            s = a.get((int) a.get(x))               ; true
            s = (float) Math.sin(a.get(x + 1))      ; false
            """)
    void theItemsOfAShortKernelLoadTogether(String statement, boolean together) {
        String code = ptx(kernel(statement));
        assertEquals(together, count(code, "st.global(.v4)?.f32") > 1, code);
    }

    @ParameterizedTest
    @CsvSource({"it.x(), 16, true", "it.x(), 1100, false", "0, 1, false"})
    void itemsShareAThreadIfTheyDifferAndAreLight(String index, int operations, boolean together) {
        String code = ptx(compile("@Kernel static void k(WorkItem it, double s, DoubleArray a, DoubleArray out) {"
                + " double v = a.get(1);" + " v *= s;".repeat(operations) + " out.set(" + index + ", v); }"));
        assertEquals(together, code.contains("st.global.v2.f64"), code);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            for (int k = 0; k < n; k++) s += 1 / a.get(k)                     | weft_quick_divide
            for (long k = x; k <= n; k += 2) s += (float) Math.sqrt(a.get(k)) | weft_quick_sqrt
            for (int k = 0; k < n; k++) if (k != x) s += a.get(k) / 3         | weft_quick_divide
            for (int k = n; k > 0; k--) s += 1 / a.get(k)                     | weft_quick_divide
            for (int k = 0; k < n; k++) if (a.get(k) / 3 < 1) s++             | weft_quick_divide
            for (int k = 0; k < n; k++) s += a.get(k) / 2                     |
            for (int k = 0; k < n; k++) a.set(k, 1 / a.get(k))                |
            for (int k = 0; k < n; k++) if (s / 3 < 1) s += a.get(k)          |
            for (int k = 0; k < n; k++) s += s / 3 < 1 ? a.get(k) : 0         |
            for (int k = 0; k < n; k++) s = a.get((int) s & 7) / 3            |
            """)
    void divisionsAreBatchedUnlessAWrongOneCouldDoHarm(String statement, String expected) {
        String code = openCl(kernel(statement));
        assertEquals(
                Stream.ofNullable(expected).toList(),
                Stream.of("weft_quick_divide", "weft_quick_sqrt")
                        .filter(code::contains)
                        .toList(),
                code);
    }

    /** A driver for the CPU may put the branch back, and so hide a load that lacks its guard. */
    @Test
    void aLoadOnTheSideNotTakenIsNotMade() {
        String code = ptx(kernel("for (int k = 0; k < n; k++) if (k > x) s += a.get(k - 1)"));
        assertInFlight(8, code);
        assertTrue(
                WAIT.splitAsStream(code)
                        .filter(run -> count(run, "ld.global") > 1)
                        .allMatch(run -> count(run, "ld.global") == count(run, "@\\S+\\s+ld.global")),
                code);
    }

    /** Drivers for the CPU forgive an item that misses a barrier, so only the code shows this. */
    @ParameterizedTest
    @CsvSource({
        "a.get((int) a.get(k + x)), n, live",
        "a.get((int) a.get(k + x)), total,",
        "x / a.get(k), n, weft_quick_divide",
        "x / a.get(k), total,"
    })
    void aLoopThatDecidesABarrierHasNoPredicatesAndGuessesNothing(String term, String decider, String expected) {
        Build build = compile("""
                @Kernel(groupSize = 8) static void k(GroupItem it, int n, FloatArray a, FloatArray out) {
                    int x = it.x();
                    int total = 0;
                    float s = 0;
                    for (int k = 0; k < n; k++) { total += k; s += %s; }
                    if (%s > 9) it.barrier();
                    out.set(x, s + total);
                }""".formatted(term, decider));
        String code = openCl(build);
        assertEquals(
                Stream.ofNullable(expected).toList(),
                Stream.of("live", "weft_quick_divide").filter(code::contains).toList(),
                code);
    }

    private static void assertInFlight(int elements, String ptx) {
        int most = WAIT.splitAsStream(ptx)
                .mapToInt(run -> LOAD.matcher(run)
                        .results()
                        .mapToInt(load -> load.group(1) == null ? 1 : Integer.parseInt(load.group(1)))
                        .sum())
                .max()
                .orElseThrow();
        assertTrue(most >= elements, () -> "only " + most + " elements are loaded together in\n" + ptx);
    }

    private static long count(String code, String regex) {
        return Pattern.compile("(?<!\\w)" + regex).matcher(code).results().count();
    }

    private Build kernel(String statement) {
        return compile("""
                @Kernel static void k(WorkItem it, int n, FloatArray a, FloatArray out) {
                    int x = it.x();
                    float s = 0;
                    %s;
                    out.set(it.y() * it.sizeX() + x, s);
                }""".formatted(statement));
    }

    private Build compile(String members) {
        return new Build(folder).members(members).succeeds();
    }

    private static String ptx(Build build) {
        return tuned(build, "ptx", ".entry");
    }

    private static String openCl(Build build) {
        return tuned(build, "cl", "__kernel");
    }

    private static String tuned(Build build, String extension, String start) {
        String text = Build.read(build.output().resolve("META-INF/weft/K/k_0_tuned." + extension));
        return text.substring(text.indexOf(start));
    }
}
