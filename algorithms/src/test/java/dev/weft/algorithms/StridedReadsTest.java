package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.IntArray;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Reductions on the Level Zero test driver's profile that spoils strided reads. The profile is a model of a report, so
 * this shows that the LTS policy avoids such reads, and not that a real driver is then right.
 */
class StridedReadsTest {
    private static final double[] VALUES = Element.random(40 * 300 * 4, 1, 100);

    /** Each has neighbouring items read far apart, unless the policy is on. */
    private static final List<Consumer<Device>> STRIDED = List.of(
            device -> AxesTest.check("sumAxes", VALUES, ints(device, 2000, 24), 0b10),
            device -> AxesTest.check("sumAxes", VALUES, ints(device, 24, 2000).slice(1, 0, 2000, 20), 0b10),
            device ->
                    AxesTest.check("argMaxAxes", VALUES, ints(device, 2000, 24).transposed(), 0b01));

    private static Window ints(Device device, int... shape) {
        return Window.of(Element.INT.upload(device, VALUES), shape);
    }

    private static Device spoiling(Device sibling, boolean lts) {
        return spoiling(sibling, DeviceOptions.defaults().with(DevicePolicy.LTS, lts));
    }

    private static Device spoiling(Device sibling, DeviceOptions options) {
        assumeTrue(Trials.isTestDriver(sibling), "it is not a device of the test driver");
        DeviceInfo profile = Device.list().stream()
                .filter(device -> device.name().equals("test-lts-spoiling-strides"))
                .findFirst()
                .orElseThrow();
        return Device.open(profile.id(), options);
    }

    @DeviceTest
    void withThePolicyOffStridedReductionsAreWrong(Device sibling) {
        try (Device device = spoiling(sibling, false)) {
            STRIDED.forEach(check -> assertThrows(AssertionError.class, () -> check.accept(device)));
            AxesTest.check("sumAxes", VALUES, ints(device, 24, 2000), 0b10);
        }
    }

    @DeviceTest
    void withThePolicyOnAllAreRight(Device sibling) {
        try (Device device = spoiling(sibling, true)) {
            STRIDED.forEach(check -> check.accept(device));
            AxesTest.checkExactSums(device);
            AxesTest.checkEverySubset("argMaxAxes", device, Element.INT, VALUES, 40, 300, 4);
        }
    }

    @DeviceTest
    void soAreMatrixProductsAndFourierTransforms(Device sibling) {
        try (Device device = spoiling(sibling, true)) {
            new MatvecTest().everyTypeAndLayoutHasTheDocumentedBits(device);
            new MatmulTest().aDeepSumIsCutIntoParts(device);
            new FftTest().alongTheFirstAxisOfStridedViews(device);
        }
    }

    @DeviceTest
    void soIsAScanWhoseGroupsMayNotWait(Device sibling) {
        DeviceOptions options =
                DeviceOptions.defaults().with(DevicePolicy.LTS, true).with(DevicePolicy.DISTRUST_PROGRESS, true);
        try (Device device = spoiling(sibling, options)) {
            IntArray x = IntArray.allocate(device, 1_000_000);
            x.fill(1);
            Algorithms.exclusiveScan(x, x);
            assertArrayEquals(IntStream.range(0, 1_000_000).toArray(), x.toArray());
        }
    }
}
