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
        assertEquals((float) Math.sqrt(2) * 0.1f, x.get(1));
    }

    private static double guardedProduct(double p, double q) {
        return p == 0 ? 0 : p * q;
    }

    private static void accumulate(DoubleArray y, double a, double b, double adj, double adj2) {
        double s = a + 1;
        double c = b + 1;
        y.set(0, y.get(0) + (guardedProduct(adj * b, -s) + guardedProduct(adj2, b * b) * c * c));
        y.set(1, y.get(1) + (adj + adj2 * s * b));
    }

    @Kernel
    static void gradient(WorkItem it, DoubleArray in, DoubleArray y) {
        accumulate(y, in.get(0), in.get(1), in.get(2), in.get(3));
    }

    /** An Arc A750 with emulated FP64 gives {@code [2.0, 2.0]} at sub-group size 32. */
    @DeviceTest
    void guardedProductsAreNotMiscompiled(Device device) {
        Needs.fp64(device);
        DoubleArray y = DoubleArray.allocate(device, 2);
        Fp64TestKernels.gradient(device, Range.of(1), DoubleArray.of(device, new double[] {-1.2, 1, 2, 0}), y);
        assertArrayEquals(new double[] {0.3999999999999999, 2.0}, y.toArray());
    }
}
