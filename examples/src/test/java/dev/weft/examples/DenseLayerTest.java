package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.test.DeviceTest;
import java.util.Random;

class DenseLayerTest {
    private final Random random = new Random(7);

    /** Their sums are exact, in whatever order cuBLAS adds. */
    private float[] smallIntegers(int count) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = random.nextInt(-8, 9);
        }
        return values;
    }

    @DeviceTest
    void cublasMultipliesBetweenTwoKernels(Device device) {
        assumeTrue(device.info().id().startsWith("cuda:") && Cublas.isInstalled(), "It needs CUDA and cuBLAS");
        int m = 37;
        int n = 101;
        int k = 64;
        float[] inputs = smallIntegers(m * k);
        float[] weights = smallIntegers(k * n);
        float[] expected = new float[m * n];
        for (int at = 0; at < m * n; at++) {
            float sum = 0;
            for (int i = 0; i < k; i++) {
                sum += (inputs[at / n * k + i] - 2) * weights[i * n + at % n];
            }
            expected[at] = Math.max(sum, 0);
        }
        assertArrayEquals(expected, DenseLayer.run(device, inputs, 2, weights, m, n, k));
    }
}
