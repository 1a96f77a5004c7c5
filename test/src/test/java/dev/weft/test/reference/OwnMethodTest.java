package dev.weft.test.reference;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class OwnMethodTest extends OnReference {
    private static int divide(int dividend, int divisor) {
        return Math.floorDiv(dividend, divisor); // @divide
    }

    @Kernel(groupSize = 8)
    static void faultBetweenBarriers(GroupItem it, IntArray out) {
        it.barrier();
        out.set(it.index(), divide(1, (int) it.index() - 11)); // @call
        it.barrier();
    }

    @Test
    void aFaultCarriesTheJavaStackAndFreesTheItemsAtBarriers() {
        OwnMethodTestKernels.faultBetweenBarriers(device, Range.of(64), zeros(64));
        KernelException fault = assertFault(marks.at("divide") + ", in work item 11: integer division by zero");
        assertInstanceOf(ArithmeticException.class, fault.getCause());
        assertTrue(Arrays.toString(fault.getCause().getStackTrace()).contains(marks.at("call")));

        IntArray out = zeros(8);
        OwnMethodTestKernels.faultBetweenBarriers(device, Range.of(8), out);
        assertEquals(-1, out.get(7));
    }

    @Kernel(groupSize = 6, subGroupSize = 4)
    static void broadcastFromLane(GroupItem it, int lane, IntArray out) {
        out.set(it.index(), it.subGroup().broadcast(it.localIndex(), lane));
    }

    @Test
    void anAbsentLaneCannotBeBroadcastFrom() {
        OwnMethodTestKernels.broadcastFromLane(device, Range.of(6), 2, zeros(6));
        KernelException fault = assertFault("in work item 4: index 2");
        assertEquals(2, fault.length().orElseThrow());
    }

    @Kernel
    static void saxpy(WorkItem it, float a, FloatArray x, FloatArray y) {
        y.set(it.index(), a * x.get(it.index()) + y.get(it.index()));
    }

    @Test
    void runsAMillionItems() {
        FloatArray x = FloatArray.allocate(device, 1_000_000);
        x.fill(3);
        OwnMethodTestKernels.saxpy(device, Range.of(x.length()), 2, x, x);
        float[] expected = new float[1_000_000];
        Arrays.fill(expected, 9);
        assertArrayEquals(expected, x.toArray());
    }

    static final class Eager {
        static final int RESULT = launch();

        private Eager() {}

        @Kernel
        static void one(WorkItem it, IntArray out) {
            out.set(0, 1);
        }

        private static int launch() {
            try (Device device = Device.open("reference")) {
                IntArray out = IntArray.allocate(device, 1);
                OwnMethodTest_EagerKernels.one(device, Range.of(1), out);
                return out.get(0);
            }
        }
    }

    @Test
    void aLaunchFromTheKernelsStaticInitializerIsRefusedRatherThanDeadlocked() {
        Throwable refusal = assertThrows(ExceptionInInitializerError.class, () -> zeros(Eager.RESULT))
                .getCause();
        assertInstanceOf(IllegalStateException.class, refusal);
        assertTrue(refusal.getMessage().contains("static initialiser"), refusal.getMessage());
    }
}
