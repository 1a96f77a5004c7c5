package dev.weft.processor.version;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Interpreter;
import dev.weft.processor.ir.IrReader;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Printer;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.pass.PassManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Memory safety rests on the proofs that drop checks. Random kernels are run by brute force, for every item of small launches,
 * before and after: wherever the guard admits a launch, each item must do just the same.
 */
class SymbolicBoundsTest {
    private static final int KERNELS = Integer.getInteger("weft.test.kernels", 600);
    private static final int LAUNCHES = 24;
    private static final long[] EXTREMES = {
        Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE - 2, 1 << 30, 1 << 16, -65537
    };

    private static final String ARGUMENTS =
            " (n: int, m: int, a: int[], b: private int[16], table: constant int(3, 0, 17, -2))\n";

    private final PassManager passes = new PassManager(new PassManager.Options(true, Set.of(), Set.of()));
    private final Random random = new Random(Long.getLong("weft.test.seed", 1));
    private final List<String> inScope = new ArrayList<>();
    private int names;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDroppedCheckWouldHavePassed(boolean atLaunch) {
        int gains = 0;
        int refusals = 0;
        for (int count = 0; count < KERNELS; count++) {
            String source = kernel();
            KernelIr written = IrReader.read(source);
            KernelIr simpler = passes.run("test", Optimiser.SIMPLIFY, written);
            KernelIr proved = atLaunch ? passes.run("test", ProveAtLaunch.VERSIONING, simpler) : simpler;
            boolean dropsChecks = checks(proved) < checks(atLaunch ? simpler : written);
            for (int launch = 0; launch < LAUNCHES; launch++) {
                boolean admitted = assertDoesNotThrow(() -> agree(written, proved), source);
                gains += admitted && dropsChecks ? 1 : 0;
                refusals += admitted ? 0 : 1;
            }
        }
        assertTrue(gains > KERNELS / 2, gains + " launches ran with fewer checks");
        assertEquals(atLaunch, refusals > KERNELS);
    }

    /** Each needs one of the proofs, which random kernels might otherwise stop reaching unnoticed. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
                   ; int(@item_on_axis.0) + n               ; (v + int(@item_on_axis.1)) - v
                   ; (n > 2) ? 0 : 9999                     ; v + int(@item_on_axis.0)
                   ; table[int(@item_on_axis.1)]            ; v * int(@item_on_axis.0)
            groups ; @local_index                           ; (@group_size - 1) - v
            groups ; int(@group_index) * @sub_group_count   ; v + @sub_group_index
            groups ; @sub_group_index * @sub_group_size     ; v + @lane
            """)
    void theHostProves(String groups, String value, String index) {
        assertProved(Objects.toString(groups, ""), "v = " + value + "\n" + access("", "long(" + index + ")", "a"));
    }

    @Test
    void theHostProvesBothHalvesOfASlicesCheck() {
        assertProved("", "from = @item_on_axis.0 * long(n)\n" + slice("", "from", "from + long(m)"));
    }

    @Test
    void aLongCounterBecomesAnInt() {
        KernelIr twin = assertProved(
                "",
                "$k = @item_index\nloop turns ($k < long(n))\n" + access("  ", "$k", "a") + "  $k = $k + long(m)\n");
        assertEquals(Type.INT, IrReader.variable(twin, "k").type());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            $lo < $hi       ; ($lo + $hi) >>> 1             ; mid + 1; mid
            $lo <= $hi      ; $lo + (($hi - $lo) / 2)       ; mid + 1; mid - 1
            ($hi - $lo) > 1 ; ($lo + $hi) / 2               ; mid    ; mid
            $hi > $lo       ; (($lo + $hi) + 1) >> 1        ; mid    ; mid - 1
            """)
    void theHostProvesABinarySearch(String test, String middle, String low, String high) {
        assertProved("", search(test.contains("> 1") ? "-1" : "m", "n", test, middle, low, high));
    }

    /** Most of these are near misses, whose middle can leave the bracket. */
    @Test
    void aSearchKeepsItsChecksUnlessItNarrows() {
        int proved = 0;
        for (int count = 0; count < KERNELS; count++) {
            String source = "kernel " + ARGUMENTS
                    + search(
                            any("0", "1", "-1", "m", "int(@item_on_axis.1)"),
                            any("n", "int(a_length)", "int(a_length) - 1", "int(a_length) + 1", "int(@item_on_axis.0)"),
                            any("$lo", "$lo", "($lo + 1)", "($lo - 1)") + any(" < ", " < ", " <= ", " != ", " > ")
                                    + "$hi",
                            any(
                                            "(($lo + $hi) + %s) %s",
                                            "$lo + ((($hi - $lo) + %s) %s)", "$hi + ((($hi - $lo) + %s) %s)")
                                    .formatted(any("0", "0", "1", "2", "-1"), any("/ 2", ">> 1", ">>> 1", ">> 2")),
                            any("mid", "mid + 1", "mid + 1", "mid - 1", "mid + m"),
                            any("mid", "mid", "mid - 1", "mid + 1", "$hi + 1"));
            KernelIr written = IrReader.read(source);
            KernelIr twin = ProveAtLaunch.apply(written);
            proved += checks(twin) == 0 ? 1 : 0;
            for (int launch = 0; launch < LAUNCHES; launch++) {
                assertDoesNotThrow(() -> agree(written, twin), source);
            }
        }
        assertTrue(proved > KERNELS / 50, proved + " searches were proved");
    }

    private String search(String from, String to, String test, String middle, String low, String high) {
        return """
                $lo = %s
                $hi = %s
                loop search (%s)
                  mid = %s
                %s  if (a[long(mid)] < (int(@item_on_axis.0) - 3))
                    $lo = %s
                  else
                    $hi = %s
                """.formatted(from, to, test, middle, access("  ", "long(mid)", "a"), low, high);
    }

    @Test
    void aDifferenceIsNotNegativeWhereItsOperandsWereCompared() {
        KernelIr written = IrReader.read("kernel " + ARGUMENTS + "u = n & 15\nv = m & 15\nif (u >= v)\n"
                + access("  ", "long(u - v)", "b") + access("  ", "long(v - u)", "b"));
        assertEquals(1, checks(passes.run("test", Optimiser.SIMPLIFY, written)));
    }

    private KernelIr assertProved(String options, String body) {
        KernelIr written = IrReader.read("kernel " + options + ARGUMENTS + body);
        KernelIr twin = ProveAtLaunch.apply(written);
        assertEquals(0, checks(twin), () -> Printer.print(twin));
        long admitted =
                IntStream.range(0, 300).filter(_ -> agree(written, twin)).count();
        assertTrue(admitted > 10 && admitted < 300, admitted + " launches were admitted");
        return twin;
    }

    private static long checks(KernelIr kernel) {
        return Stmts.walk(kernel.body(), Stmt.Fault.class).count();
    }

    /** Makes up a launch. Returns false if the guard refuses it. */
    private boolean agree(KernelIr written, KernelIr proved) {
        Map<Variable, Long> arguments = new HashMap<>();
        for (Variable word : written.words()) {
            arguments.put(
                    word,
                    word.type() == Type.LONG
                            ? random.nextInt(4) == 0 ? 1L << random.nextInt(34) : random.nextLong(60)
                            : random.nextInt(8) == 0
                                    ? EXTREMES[random.nextInt(EXTREMES.length)]
                                    : random.nextLong(-2, 12));
        }
        long[] size = {random.nextLong(1, 10), random.nextLong(1, 4), 1};
        long[] group = !written.hasGroups()
                ? new long[] {1, 1, 1}
                : written.options().groupSize().isEmpty()
                        ? new long[] {random.nextLong(1, 6), random.nextLong(1, 3), 1}
                        : new long[] {4, 2, 1};
        long lanes = 1L << random.nextInt(4);
        if (proved.isTwin()
                && !new Interpreter(arguments, query -> ofLaunch(query, size, group, lanes))
                        .admits(proved.contract().guard())) {
            return false;
        }
        for (long x = 0; x < Math.ceilDiv(size[0], group[0]) * group[0]; x++) {
            for (long y = 0; y < Math.ceilDiv(size[1], group[1]) * group[1]; y++) {
                long[] item = {x, y, 0};
                ToLongFunction<Expr.Query> position = query -> position(query, item, size, group, lanes);
                assertEquals(
                        new Interpreter(arguments, position).trace(written.body()),
                        new Interpreter(arguments, position).trace(proved.body()),
                        () -> Arrays.toString(item) + " of " + Arrays.toString(size));
            }
        }
        return true;
    }

    private static long ofLaunch(Expr.Query query, long[] size, long[] group, long lanes) {
        return switch (query.builtin()) {
            case RANGE_SIZE_ON_AXIS -> size[query.axis()];
            case GROUP_SIZE_ON_AXIS -> group[query.axis()];
            case GROUP_SIZE -> group[0] * group[1];
            case SUB_GROUP_SIZE -> lanes;
            case SUB_GROUP_COUNT -> Math.ceilDiv(group[0] * group[1], lanes);
            default -> throw new IllegalArgumentException(query.toString());
        };
    }

    private static long position(Expr.Query query, long[] item, long[] size, long[] group, long lanes) {
        int axis = query.axis();
        boolean inRange = item[0] < size[0] && item[1] < size[1];
        long local = item[0] % group[0] + group[0] * (item[1] % group[1]);
        long groupIndex = item[0] / group[0] + Math.ceilDiv(size[0], group[0]) * (item[1] / group[1]);
        return switch (query.builtin()) {
            case ITEM_ON_AXIS -> item[axis];
            case LANE -> local % lanes;
            case SUB_GROUP_INDEX -> local / lanes;
            case LOCAL_ON_AXIS -> item[axis] % group[axis];
            case GROUP_ON_AXIS -> item[axis] / group[axis];
            case LOCAL_INDEX -> local;
            case GROUP_INDEX -> groupIndex;
            case IN_RANGE -> inRange ? 1 : 0;
            case ITEM_INDEX ->
                inRange ? item[0] + size[0] * item[1] : size[0] * size[1] + groupIndex * group[0] * group[1] + local;
            default -> ofLaunch(query, size, group, lanes);
        };
    }

    private String kernel() {
        boolean groups = random.nextInt(3) == 0;
        inScope.clear();
        inScope.addAll(List.of(
                "n",
                "m",
                "int(@item_on_axis.0)",
                "int(@item_on_axis.1)",
                "int(@item_index)",
                "int(@range_size_on_axis.0)"));
        inScope.addAll(
                groups
                        ? List.of(
                                "@local_index",
                                "@local_on_axis.0",
                                "int(@group_on_axis.1)",
                                "int(@group_index)",
                                "@group_size",
                                "@sub_group_size",
                                "@sub_group_count",
                                "@sub_group_index",
                                "@lane")
                        : List.of());
        return "kernel " + (groups ? any("groups=4x2", "groups") : "") + ARGUMENTS + statements("", 2, groups);
    }

    private String statements(String indent, int depth, boolean groups) {
        int outer = inScope.size();
        StringBuilder text = new StringBuilder();
        for (int count = random.nextInt(3); count > 0; count--) {
            String name = "v" + names++;
            String inner = indent + "  ";
            switch (random.nextInt(depth == 0 ? 2 : 7)) {
                case 6 -> {
                    text.append(indent + "$" + name + " = " + number(0) + " & 15\n" + indent + name + "b = " + number(0)
                            + " & 7\n");
                    text.append(indent + "if ($" + name + any(" >= ", " > ", " <= ") + name + "b)\n");
                    text.append(random.nextBoolean() ? "" : inner + "$" + name + " = $" + name + " >> 1\n");
                    text.append(access(inner, "long(($" + name + " - " + name + "b) - " + any("0", "1") + ")", "b"));
                }
                case 0 -> {
                    text.append(indent + name + " = " + number(2) + "\n");
                    inScope.add(name);
                }
                case 1 -> {
                    text.append(indent + "$" + name + " = " + number(1) + "\n");
                    inScope.add("$" + name);
                    text.append(indent + "if " + condition() + "\n" + inner + "$" + name + " = " + number(1) + "\n");
                }
                case 2, 3 ->
                    text.append(indent + "if " + (groups && random.nextBoolean() ? "(@in_range)" : condition()) + "\n"
                                    + statements(inner, depth - 1, groups))
                            .append(
                                    random.nextBoolean()
                                            ? ""
                                            : indent + "else\n" + statements(inner, depth - 1, groups));
                default -> {
                    String counter = "$" + name;
                    boolean rises = random.nextInt(4) > 0;
                    boolean isLong = random.nextInt(3) == 0;
                    UnaryOperator<String> typed = value -> isLong ? "long(" + value + ")" : value;
                    text.append(indent + counter + " = " + typed.apply(number(1)) + "\n");
                    text.append(indent + "loop l" + name + " (" + counter
                            + (rises ? any(" < ", " <= ") : any(" > ", " >= ")) + typed.apply(number(1)) + ")\n");
                    inScope.add("int(" + counter + ")");
                    text.append(statements(inner, depth - 1, groups));
                    text.append(inner + counter + " = " + counter + (rises ? " + " : " - ")
                            + typed.apply(any("1", "1", "2", "4", "m")) + "\n");
                }
            }
        }
        if (random.nextInt(6) == 0) {
            String from = "long(" + number(1) + ")";
            text.append(slice(indent, from, from + " + long(" + number(1) + ")"));
        }
        text.append(access(indent, "long(" + number(2) + ")", any("a", "a", "b")));
        inScope.subList(outer, inScope.size()).clear();
        return text.toString();
    }

    private String access(String indent, String index, String array) {
        return """
                %1$s%2$s = %3$s
                %1$sif (not(in_bounds(%2$s, %4$s)))
                %1$s  fault index (0L, %2$s, %4$s)
                %1$s%5$s[%2$s] = 0
                """.formatted(indent, "i" + names++, index, array.equals("a") ? "a_length" : "16L", array);
    }

    private static String slice(String indent, String from, String to) {
        return """
                %1$sif (not((%2$s >= 0L) ? (((%3$s) >= %2$s) ? ((%3$s) <= a_length) : false) : false))
                %1$s  fault argument (0L, %2$s, a_length)
                """.formatted(indent, from, to);
    }

    private String condition() {
        if (random.nextInt(10) == 0) {
            return "(a[" + number(0) + "] > 0)";
        }
        String test = "(" + number(1) + any(" < ", " < ", " <= ", " > ", " >= ", " == ", " != ") + number(1) + ")";
        return random.nextInt(5) > 0
                ? test
                : "(" + test + any(" ? true : %s", " ? %s : false").formatted(condition()) + ")";
    }

    private String number(int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            // The latest names come up most.
            return random.nextInt(4) == 0
                    ? any("0", "1", "2", "3", "4", "7", "15", "16", "-1", "-4")
                    : inScope.get(Math.max(random.nextInt(inScope.size()), random.nextInt(inScope.size())));
        }
        String left = number(depth - 1);
        String right = number(depth - 1);
        return switch (random.nextInt(11)) {
            case 4 -> "((" + left + " + " + right + ") - " + left + ")";
            case 5 -> "table[" + left + " & 3]";
            case 0 -> any("min", "max") + "(" + left + ", " + right + ")";
            case 1 -> "(" + left + any(" << ", " >> ", " >>> ") + any("1", "2", "31", "m") + ")";
            case 2 -> "(" + condition() + " ? " + left + " : " + right + ")";
            case 3 -> "int(long(" + left + ")" + any(" + ", " * ", " - ") + "long(" + right + "))";
            default -> "(" + left + any(" + ", " + ", " - ", " * ", " / ", " % ", " & ", " | ") + right + ")";
        };
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
