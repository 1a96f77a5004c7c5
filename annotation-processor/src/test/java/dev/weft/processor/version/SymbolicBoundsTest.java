package dev.weft.processor.version;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.IrReader;
import dev.weft.processor.ir.KernelIr;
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
import java.util.Random;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.junit.jupiter.params.ParameterizedTest;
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

    private final Random random = new Random(Long.getLong("weft.test.seed", 1));
    private final List<String> inScope = new ArrayList<>();
    private int names;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDroppedCheckWouldHavePassed(boolean atLaunch) {
        PassManager passes = new PassManager(new PassManager.Options(true, Set.of(), Set.of()));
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
        long[] group = written.hasGroups() ? new long[] {4, 2, 1} : new long[] {1, 1, 1};
        if (proved.isTwin()
                && !new Interpreter(arguments, query -> size[query.axis()])
                        .admits(proved.contract().guard())) {
            return false;
        }
        for (long x = 0; x < Math.ceilDiv(size[0], group[0]) * group[0]; x++) {
            for (long y = 0; y < Math.ceilDiv(size[1], group[1]) * group[1]; y++) {
                long[] item = {x, y, 0};
                ToLongFunction<Expr.Query> position = query -> position(query, item, size, group);
                assertEquals(
                        new Interpreter(arguments, position).trace(written.body()),
                        new Interpreter(arguments, position).trace(proved.body()),
                        () -> Arrays.toString(item) + " of " + Arrays.toString(size));
            }
        }
        return true;
    }

    private static long position(Expr.Query query, long[] item, long[] size, long[] group) {
        int axis = query.axis();
        boolean inRange = item[0] < size[0] && item[1] < size[1];
        long local = item[0] % group[0] + group[0] * (item[1] % group[1]);
        long groupIndex = item[0] / group[0] + Math.ceilDiv(size[0], group[0]) * (item[1] / group[1]);
        return switch (query.builtin()) {
            case ITEM_ON_AXIS -> item[axis];
            case RANGE_SIZE_ON_AXIS -> size[axis];
            case LOCAL_ON_AXIS -> item[axis] % group[axis];
            case GROUP_ON_AXIS -> item[axis] / group[axis];
            case LOCAL_INDEX -> local;
            case GROUP_INDEX -> groupIndex;
            case IN_RANGE -> inRange ? 1 : 0;
            case ITEM_INDEX ->
                inRange ? item[0] + size[0] * item[1] : size[0] * size[1] + groupIndex * group[0] * group[1] + local;
            default -> throw new IllegalArgumentException(query.toString());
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
                        ? List.of("@local_index", "@local_on_axis.0", "int(@group_on_axis.1)", "int(@group_index)")
                        : List.of());
        return "kernel " + (groups ? "groups=4x2" : "") + " (n: int, m: int, a: int[], b: private int[16])\n"
                + statements("", 2, groups);
    }

    private String statements(String indent, int depth, boolean groups) {
        int outer = inScope.size();
        StringBuilder text = new StringBuilder();
        for (int count = random.nextInt(3); count > 0; count--) {
            String name = "v" + names++;
            String inner = indent + "  ";
            switch (random.nextInt(depth == 0 ? 2 : 6)) {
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
                    text.append(indent + counter + " = " + number(1) + "\n");
                    text.append(indent + "loop l" + name + " (" + counter
                            + (rises ? any(" < ", " <= ") : any(" > ", " >= ")) + number(1) + ")\n");
                    inScope.add(counter);
                    text.append(statements(inner, depth - 1, groups));
                    text.append(inner + counter + " = " + counter + (rises ? " + " : " - ")
                            + any("1", "1", "2", "4", "m") + "\n");
                }
            }
        }
        String index = "i" + names++;
        String[] array = any("a a_length", "a a_length", "b 16L").split(" ", -1);
        text.append(indent + index + " = long(" + number(2) + ")\n")
                .append(indent + "if (not(in_bounds(" + index + ", " + array[1] + ")))\n")
                .append(indent + "  fault index (0L, " + index + ", " + array[1] + ")\n")
                .append(indent + array[0] + "[" + index + "] = 0\n");
        inScope.subList(outer, inScope.size()).clear();
        return text.toString();
    }

    private String condition() {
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
        return switch (random.nextInt(8)) {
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
