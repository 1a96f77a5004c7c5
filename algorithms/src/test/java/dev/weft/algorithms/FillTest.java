package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.DoubleArray;
import dev.weft.Fp64;
import dev.weft.Philox;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

class FillTest {
    @DeviceTest
    void uniformFillsArePhiloxByIndex(Device device) {
        Trials.sweep(device, Element.ARITHMETIC, Element.FLOAT, (type, length) -> {
            DeviceArray x = type.upload(device, new double[length], 3);
            Reflection.algorithm("fillUniform", x, 7);
            double[] expected = new double[length];
            Arrays.setAll(expected, i -> switch (type) {
                case INT -> (double) Philox.uniformInt(7, i);
                case LONG -> (double) Philox.uniformLong(7, i);
                case FLOAT -> Philox.uniformFloat(7, i);
                default -> Philox.uniformDouble(7, i);
            });
            assertArrayEquals(expected, Element.read(x));
        });
    }

    @DeviceTest
    void normalFloatsArePhiloxByIndex(Device device) {
        Trials.sweep(device, List.of(Element.FLOAT), Element.FLOAT, (type, length) -> {
            DeviceArray x = type.poisoned(device, length);
            Reflection.algorithm("fillNormal", x, 8);
            assertArrayEquals(
                    IntStream.range(0, length)
                            .mapToDouble(i -> Philox.normalFloat(8, i))
                            .toArray(),
                    Element.read(x));
        });
    }

    /** Each bound is about four standard errors. */
    @DeviceTest
    void normalDoublesHaveTheMomentsOfANormal(Device device) {
        assumeTrue(device.info().fp64() != Fp64.NONE, "the device has no FP64");
        DoubleArray x = DoubleArray.allocate(device, 40_000);
        Algorithms.fillNormal(x, 9);
        double[] values = x.toArray();
        assertEquals(0, moment(values, 1), 0.02);
        assertEquals(1, moment(values, 2), 0.03);
        assertEquals(3, moment(values, 4), 0.2);
    }

    private static double moment(double[] values, int power) {
        return DoubleStream.of(values).map(value -> Math.pow(value, power)).sum() / values.length;
    }
}
