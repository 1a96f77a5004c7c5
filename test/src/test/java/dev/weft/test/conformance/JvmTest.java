package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;

/** The oracle itself must be able to fail. */
class JvmTest {
    @Kernel
    static void sum(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, (a, b, out) -> out.accept(a + b));
    }

    @DeviceTest
    void reportsTheLineAndOperandsOfADifference(Device device) {
        Probes.OfInts other = (a, b, out) -> out.accept(a == 2 && b == 1 ? 0 : a + b);
        String message = assertThrows(
                        AssertionError.class,
                        () -> Jvm.agreesOnInts(device, JvmTestKernels::sum, other, new int[] {1, 2}))
                .getMessage();
        assertTrue(message.contains("JvmTest.java") && message.contains("a = 2, b = 1"), message);
    }
}
