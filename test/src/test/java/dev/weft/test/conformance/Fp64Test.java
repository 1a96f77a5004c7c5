package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.Fp64;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;

/** {@code double} is needed only by the kernels that use it, and is right even where it is emulated. */
class Fp64Test {
    private static float tenth(FloatArray x) {
        return (float) (x.get(0) * 0.1);
    }

    @Kernel
    static void withDouble(WorkItem it, FloatArray x) {
        x.set(0, tenth(x));
    }

    @Kernel
    static void withoutDouble(WorkItem it, FloatArray x) {
        x.set(1, (float) Math.sqrt(x.get(1)) * (float) 0.1);
    }

    @DeviceTest
    void onlyAKernelWithADoubleNeedsFp64(Device device) {
        FloatArray x = FloatArray.of(device, new float[] {9, 2});
        if (device.info().fp64() == Fp64.NONE) {
            String message = assertThrows(
                            UnsupportedKernelException.class, () -> Fp64TestKernels.withDouble(device, Range.of(1), x))
                    .getMessage();
            int line = Faults.lineOnHost(() -> tenth(x.slice(0, 0)));
            assertTrue(message.contains("Fp64Test.java:" + line), message);
        } else {
            Fp64TestKernels.withDouble(device, Range.of(1), x);
            assertEquals(0.9f, x.get(0));
        }
        Fp64TestKernels.withoutDouble(device, Range.of(1), x);
        float expected = (float) Math.sqrt(2) * 0.1f;
        assertEquals(expected, x.get(1));
    }

    @Kernel
    static void gradient(WorkItem it, DoubleArray in, DoubleArray y) {
        GuardedProducts.accumulate(in, y);
    }

    @DeviceTest
    void guardedProductsAreNotMiscompiled(Device device) {
        Needs.fp64(device);
        DoubleArray y = DoubleArray.allocate(device, 2);
        Fp64TestKernels.gradient(device, Range.of(1), DoubleArray.of(device, new double[] {-1.2, 1, 2, 0}), y);
        assertArrayEquals(new double[] {0.3999999999999999, 2.0}, y.toArray());
    }
}
