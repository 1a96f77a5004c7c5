package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.DevicePolicy;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Reductions over some axes of strided views. */
class AxesTest {
    private static final Map<String, ToDoubleFunction<double[]>> REDUCTIONS = Map.of(
            "sumAxes", slice -> DoubleStream.of(slice).sum(),
            "minAxes", slice -> DoubleStream.of(slice).min().orElseThrow(),
            "maxAxes", slice -> DoubleStream.of(slice).max().orElseThrow(),
            "argMinAxes", slice -> firstBest(slice, 1),
            "argMaxAxes", slice -> firstBest(slice, -1),
            "countAxes",
                    slice -> DoubleStream.of(slice)
                            .map(value -> value != 0 ? 1 : 0)
                            .sum(),
            "anyAxes", slice -> DoubleStream.of(slice).anyMatch(value -> value != 0) ? 1 : 0,
            "allAxes", slice -> DoubleStream.of(slice).allMatch(value -> value != 0) ? 1 : 0);

    private static double firstBest(double[] slice, int sign) {
        int best = 0;
        for (int i = 1; i < slice.length; i++) {
            best = sign * slice[i] < sign * slice[best] ? i : best;
        }
        return best;
    }

    /** Names the axes from last to first, which must make no difference. */
    static void check(String name, double[] values, Window window, int mask) {
        int[] axes =
                IntStream.of(3, 2, 1, 0).filter(axis -> (mask >> axis & 1) != 0).toArray();
        try (DeviceArray result = (DeviceArray)
                Reflection.algorithm(name, window.view(), axes[0], Arrays.copyOfRange(axes, 1, axes.length))) {
            assertArrayEquals(
                    window.reduce(values, mask, REDUCTIONS.get(name)),
                    Element.read(result),
                    () -> name + " of " + window.view() + " over " + Arrays.toString(axes));
        }
    }

    static void checkEverySubset(String name, Device device, Element type, double[] values, int... shape) {
        Window plain = Window.of(type.upload(device, values), shape);
        Window stepped = plain.slice(0, 1, shape[0], 2).slice(1, 0, shape[1], 3);
        for (Window window : List.of(plain, plain.transposed(), stepped)) {
            for (int mask = 1; mask < 1 << shape.length; mask++) {
                check(name, values, window, mask);
            }
        }
    }

    /** These shapes have given wrong sums on Intel's LTS drivers. */
    static void checkExactSums(Device device) {
        for (int[] shape : new int[][] {{64, 512, 2}, {48, 256, 3}, {20, 300, 7}, {32, 8, 128, 2}}) {
            double[] values = Element.random(IntStream.of(shape).reduce(1, (a, b) -> a * b), 1, 4);
            checkEverySubset("sumAxes", device, Element.INT, values, shape);
        }
    }

    @DeviceTest
    void exactSums(Device device) {
        Trials.onEachRoute(device, () -> checkExactSums(device));
    }

    @DeviceTest
    void exactSumsUnderTheLtsPolicy(Device plain) {
        try (Device device = Trials.with(plain, DevicePolicy.LTS)) {
            checkExactSums(device);
        }
    }

    @DeviceTest
    void everyReduction(Device device) {
        double[] values = Element.random(3 * 41 * 2, 0, 2);
        Trials.onEachRoute(device, () -> {
            for (String name : REDUCTIONS.keySet()) {
                checkEverySubset(name, device, Element.FLOAT, values, 3, 41, 2);
            }
        });
    }

    @DeviceTest
    void fewLongSlicesAreSplit(Device device) {
        double[] values = Element.random(3 * 17_001, -120, 120);
        Trials.onEachRoute(device, () -> {
            for (Element type :
                    Trials.types(device, List.of(Element.FLOAT, Element.SHORT, Element.DOUBLE), Element.FLOAT)) {
                DeviceArray x = type.upload(device, values, 1);
                for (String name : List.of("sumAxes", "argMaxAxes")) {
                    check(name, values, Window.of(x, 3, 17_001), 0b10);
                    check(name, values, Window.of(x, 17_001, 3), 0b01);
                }
            }
        });
    }

    /** An item then takes four columns, unless the view's start or pitch puts them out of line. */
    @DeviceTest
    void columnsThatLieInFours(Device device) {
        double[] values = Element.random(3 * 150 * 12, -120, 120);
        Trials.onEachRoute(device, () -> {
            for (Element type : Trials.types(device, Element.ALL, Element.FLOAT)) {
                DeviceArray x = type.upload(device, values);
                Window planes = Window.of(x, 3, 150, 12);
                check("argMinAxes", values, planes.transposed(), 0b010);
                check("sumAxes", values, planes, 0b011);
                check("sumAxes", values, planes.slice(2, 1, 9, 1), 0b011);
                check("sumAxes", values, Window.of(x, 900, 6).slice(1, 0, 4, 1), 0b01);
                check("sumAxes", values, Window.of(type.upload(device, values, 2), 450, 12), 0b01);
            }
        });
    }

    @DeviceTest
    void emptyAndSingleAxes(Device device) {
        FloatView2 empty = FloatArray.allocate(device, 0).view(3, 0);
        assertArrayEquals(new float[3], Algorithms.sumAxes(empty, 1).toArray());
        assertArrayEquals(new float[0], Algorithms.maxAxes(empty, 0).toArray());
        assertArrayEquals(new byte[] {1, 1, 1}, Algorithms.allAxes(empty, 1).toArray());
        assertThrows(IllegalArgumentException.class, () -> Algorithms.maxAxes(empty, 1));
        double[] values = {5, 6, 7};
        checkEverySubset("sumAxes", device, Element.FLOAT, values, 3, 1, 1);
    }
}
