package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;

/** What Java reports with an exception other than a bad index: the line is the user's, never the library's. */
class ArithmeticFaultsTest {
    private static final int CULPRIT = 70;

    enum Mistake {
        DIVIDE,
        REMAINDER,
        DIVIDE_LONG,
        REMAINDER_LONG,
        DIVIDE_ASSIGN,
        UNUSED_QUOTIENT,
        FLOOR_MOD,
        DIVIDE_UNSIGNED,
        ADD_EXACT,
        TO_INT_EXACT,
        CLAMP,
        ASSERT,
        ASSERT_WITH_MESSAGE,
        SLICE_PAST_END,
        SLICE_BACKWARDS,
        VIEW_OF_WRONG_SIZE,
        VIEW_OF_NEGATIVE_EXTENTS,
        ZERO_STEP,
        BAD_AXIS,
        REPEATED_AXIS
    }

    /** Each case fails if {@code n} is 0, and not if it is 1. */
    private static long attempt(Mistake mistake, int n, IntArray array) {
        int x = 6;
        switch (mistake) {
            case DIVIDE -> x = x / n;
            case REMAINDER -> x = x % n;
            case DIVIDE_LONG -> x = (int) (array.length() / n);
            case REMAINDER_LONG -> x = (int) (array.length() % n);
            case DIVIDE_ASSIGN -> x /= n;
            case UNUSED_QUOTIENT -> {
                int _ = x / n;
            }
            case FLOOR_MOD -> x = Math.floorMod(x, n);
            case DIVIDE_UNSIGNED -> x = (int) Long.divideUnsigned(x, n);
            case ADD_EXACT -> x = Math.addExact(Integer.MAX_VALUE - n, 1);
            case TO_INT_EXACT -> x = Math.toIntExact((1L << 31) - n);
            case CLAMP -> x = Math.clamp(x, 1, n);
            case ASSERT -> {
                assert n > 0;
            }
            case ASSERT_WITH_MESSAGE -> {
                assert n > 0 : "n must be positive";
            }
            case SLICE_PAST_END ->
                x = (int) array.slice(0, array.length() + 1 - n).length();
            case SLICE_BACKWARDS -> x = (int) array.slice(1, n).length();
            case VIEW_OF_WRONG_SIZE -> x = (int) array.view(2, 2 + n).size();
            case VIEW_OF_NEGATIVE_EXTENTS ->
                x = (int) array.view(4 * n - 2, 6 * n - 3).size();
            case ZERO_STEP -> x = (int) array.view(6).slice(0, 0, 6, n).size();
            case BAD_AXIS -> x = (int) array.view(2, 3).extent(2 - n);
            case REPEATED_AXIS -> x = (int) array.view(2, 3).permuted(n, 0).extent(0);
        }
        return x;
    }

    @Kernel
    static void commit(WorkItem it, Mistake mistake, IntArray ns, IntArray array, LongArray out) {
        out.set(it.index(), attempt(mistake, ns.get(it.index()), array));
    }

    @DeviceTest
    void eachIsReportedAtItsLine(Device device) {
        IntArray array = IntArray.allocate(device, 6);
        IntArray oneZero = IntArray.of(device, Ints.tabulate(100, i -> i == CULPRIT ? 0 : 1));
        IntArray ones = IntArray.of(device, Ints.repeat(1, 100));
        LongArray out = LongArray.allocate(device, 100);
        assertAll(Arrays.stream(Mistake.values()).map(mistake -> () -> {
            ArithmeticFaultsTestKernels.commit(device, Range.of(100), mistake, oneZero, array, out);
            KernelException fault = Faults.next(device, mistake.name());
            assertEquals("ArithmeticFaultsTest.java", fault.file(), fault::getMessage);
            assertEquals(Faults.lineOnHost(() -> attempt(mistake, 0, array)), fault.line(), fault::getMessage);
            assertEquals(CULPRIT, fault.workItem());

            ArithmeticFaultsTestKernels.commit(device, Range.of(100), mistake, ones, array, out);
            assertEquals(attempt(mistake, 1, array), out.get(CULPRIT), mistake.name());
        }));
    }

    @DeviceTest
    void theMessageNamesTheCause(Device device) {
        IntArray zeros = IntArray.allocate(device, 6);
        LongArray out = LongArray.allocate(device, 1);
        Map.of(Mistake.DIVIDE, "by zero", Mistake.ASSERT_WITH_MESSAGE, "n must be positive")
                .forEach((mistake, cause) -> {
                    ArithmeticFaultsTestKernels.commit(device, Range.of(1), mistake, zeros, zeros, out);
                    KernelException fault = Faults.next(device, mistake.name());
                    assertTrue(fault.getMessage().contains(cause), fault.getMessage());
                    assertEquals(OptionalLong.empty(), fault.index());
                });
    }
}
