package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Operands are evaluated once, from left to right, and only if Java evaluates them. */
// Expressions that are easy to misread are the subject.
@SuppressWarnings({
    "AssignmentExpression",
    "NarrowCalculation",
    "OperatorPrecedence",
    "ShortCircuitBoolean",
    "UnnecessaryParentheses"
})
class EvaluationOrderTest {
    private record Pair(int first, int second) {}

    /** Appends a digit to the log, so that the log shows which calls ran and in what order. */
    private static int note(long[] log, int digit, int value) {
        log[0] = log[0] * 10 + digit;
        return value;
    }

    private static int digits(int a, int b, int c) {
        return a * 10_000 + b * 100 + c;
    }

    private static void onCalls(int a, int b, LongConsumer out) {
        long[] log = {0};
        out.accept(note(log, 1, a) - note(log, 2, b) * note(log, 3, a));
        out.accept(digits(note(log, 4, a), note(log, 5, b), note(log, 6, 1)));
        out.accept(new Pair(note(log, 7, a), note(log, 8, b)).second());
        out.accept(log[0]);

        log[0] = 0;
        out.accept(bits(note(log, 1, a) > 0 && note(log, 2, b) > 0 || note(log, 3, a) < b));
        out.accept(bits(note(log, 4, a) > 0 & note(log, 5, b) > 0));
        out.accept(note(log, 6, a) > b ? note(log, 7, a) : note(log, 8, b));
        out.accept(Math.max(note(log, 9, a), note(log, 1, b)));
        out.accept(log[0]);

        log[0] = 0;
        int[][] grid = new int[2][2];
        grid[note(log, 1, a & 1)][note(log, 2, b & 1)] = note(log, 3, a);
        grid[note(log, 4, 1)][note(log, 5, 1)] += note(log, 6, b);
        grid[note(log, 7, 0)][0]++;
        for (int i = note(log, 8, 0); i < note(log, 9, 2); i += note(log, 1, 1)) {
            out.accept(grid[i][0] * 100L + grid[i][1]);
        }
        out.accept(log[0]);
        out.accept(log[0] + note(log, 2, 0) + log[0]);
    }

    @Kernel
    static void calls(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, EvaluationOrderTest::onCalls);
    }

    @DeviceTest
    void calls(Device device) {
        Jvm.agreesOnInts(device, EvaluationOrderTestKernels::calls, EvaluationOrderTest::onCalls, Edges.smallInts());
    }

    private static void onAssignments(int a, int b, LongConsumer out) {
        int x = a;
        out.accept(x++ + x++ * ++x);
        out.accept(x + (x = b) + x);
        out.accept(x += x += 3);
        out.accept(digits(x, x--, x));
        out.accept((a > b ? x++ : x--) - x);
        int y = x = a - b;
        out.accept(bits(x++ > 0 && y++ > 0) + x * 10L + y * 1000L);

        int[] h = {10, 20, 30, 40};
        int j = a & 1;
        h[j++] += 4;
        h[j] = j = 0;
        h[j++] = h[j++] + j;
        for (int value : h) {
            out.accept(value);
        }
        out.accept(j);
    }

    @Kernel
    static void assignments(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, EvaluationOrderTest::onAssignments);
    }

    @DeviceTest
    void assignmentsInsideExpressions(Device device) {
        Jvm.agreesOnInts(
                device, EvaluationOrderTestKernels::assignments, EvaluationOrderTest::onAssignments, Edges.smallInts());
    }

    private static void onPrecedence(int a, int b, LongConsumer out) {
        int c = a * 3 + 1;
        out.accept(a - (b - c));
        out.accept(a - -b + +c - (-(-a)));
        out.accept((a + b) * c);
        out.accept(a * (b / c));
        out.accept(a * (b % c));
        out.accept(a << b + c);
        out.accept((a << b) + c);
        out.accept(a | b ^ c & a);
        out.accept(((a | b) ^ c) & a);
        out.accept(bits(a < b == b < c));
        out.accept(bits((a & b) == c));
        out.accept((a < b ? a : b) + c);
        out.accept(a < b ? a : b < c ? b : c);
        out.accept((a < b ? a < 0 : b < 0) ? 1 : 2);
        out.accept((byte) a * 100 + (byte) (a * 100));
        out.accept(~(a + b) + ~a + b);
        out.accept(bits(a * 0.1f + (b * 0.7f + c * 1e6f)));
    }

    @Kernel
    static void precedence(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, EvaluationOrderTest::onPrecedence);
    }

    @DeviceTest
    void precedence(Device device) {
        Jvm.agreesOnInts(
                device, EvaluationOrderTestKernels::precedence, EvaluationOrderTest::onPrecedence, Edges.smallInts());
    }

    private static int bump(IntArray count) {
        count.set(0, count.get(0) + 1);
        return count.get(0);
    }

    private static int overwrite(int[] cell) {
        cell[0] = 100;
        return 7;
    }

    @Kernel
    static void knownValues(WorkItem it, IntArray in, IntArray count, IntArray out) {
        int a = in.get(0);
        int b = in.get(1);
        int c = in.get(2);
        out.set(0, a / (b * c));
        out.set(1, a - (b - c));
        out.set(2, -(-a));
        out.set(3, c < in.get(3) && bump(count) > 0 ? 1 : 0);
        out.set(4, count.get(0));
        int[] cell = {b};
        cell[0] += overwrite(cell);
        out.set(5, cell[0]);
        out.set(6, count.get(0) * 100 + bump(count) * 10 + count.get(0));
        out.set(6 + count.get(0), bump(count));
    }

    @DeviceTest
    void knownValues(Device device) {
        IntArray in = IntArray.of(device, new int[] {600, 5, 4, 4});
        IntArray out = IntArray.allocate(device, 9);
        EvaluationOrderTestKernels.knownValues(device, Range.of(1), in, IntArray.allocate(device, 1), out);
        assertArrayEquals(new int[] {30, 599, 600, 0, 0, 12, 11, 2, 0}, out.toArray());
    }
}
