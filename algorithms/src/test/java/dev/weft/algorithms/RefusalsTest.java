package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.LongArray;
import dev.weft.StructArray;
import dev.weft.algorithms.internal.move.Axis;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Each refusal names its cause, and comes before anything is written. */
class RefusalsTest {
    private static final float[] VALUES = {6, 5, 4, 3, 2, 1};

    private final Device device = Device.open("cpu");
    private final Device other = Device.open("cpu");
    private final FloatArray x = FloatArray.of(device, VALUES);
    private final FloatArray six = FloatArray.allocate(device, 6);
    private final FloatArray four = FloatArray.allocate(device, 4);
    private final LongArray longs = LongArray.allocate(device, 6);
    private final ByteArray mask = ByteArray.allocate(device, 6);

    @AfterEach
    void nothingWasWritten() {
        try (device;
                other) {
            assertArrayEquals(VALUES, x.toArray());
        }
    }

    private static void assertRefused(String start, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.startsWith(start), message);
    }

    @Test
    void lengths() {
        assertRefused("sumInto: out has length 6, but must have length 1.", () -> Algorithms.sumInto(four, x));
        assertRefused("dot: y has length 4, but must have length 6.", () -> Algorithms.dot(x, four));
        assertRefused("inclusiveScan: out has length 6", () -> Algorithms.inclusiveScan(four, x));
        assertRefused("sortByKey: values has length 4", () -> Algorithms.sortByKey(x, four));
        assertRefused("compact: mask has length 5", () -> Algorithms.compact(six, mask.slice(0, 5), x));
        assertRefused("lowerBound: out has length 6", () -> Algorithms.lowerBound(x, four, longs));
        assertRefused("min: there are no elements", () -> Algorithms.min(x.slice(0, 0)));
        assertRefused("reduce: length is -1", () -> Algorithms.reduce(-1, x.slice(0, 1), (_, _, _, _) -> {}));
    }

    @Test
    void shapesAndAxes() {
        assertRefused(
                "matmul: a is 2 x 2, b is 2 x 3 and c is 3 x 2",
                () -> Algorithms.matmul(four.view(2, 2), six.view(2, 3), x.view(3, 2)));
        assertRefused(
                "matmul: a is 2 x 2, b is 3 x 2",
                () -> Algorithms.matmul(
                        four.view(2, 2), six.view(3, 2), x.view(2, 3).slice(1, 0, 2, 1)));
        assertRefused(
                "copy: source is a FloatView2[2, 3] and target a FloatView1[6]",
                () -> Algorithms.copy(six.view(2, 3), x.view(6)));
        assertRefused("sumAxes: x, a FloatView2[2, 3], has no axis 2", () -> Algorithms.sumAxes(x.view(2, 3), 0, 2));
        assertRefused("sumAxes: x, a FloatView2[2, 3], has no axis -1", () -> Algorithms.sumAxes(x.view(2, 3), -1));
        assertRefused("maxAxes: axis 1 is named twice", () -> Algorithms.maxAxes(x.view(2, 3), 1, 1));
    }

    @Test
    void otherDevices() {
        FloatArray foreign = FloatArray.allocate(other, 6);
        assertRefused("sortByKey: values belongs to cpu", () -> Algorithms.sortByKey(x, foreign));
        assertRefused("sort: x belongs to cpu", () -> Algorithms.sort(other.defaultQueue(), x));
        assertRefused("copy: target belongs to cpu", () -> Algorithms.copy(foreign.view(6), x.view(6)));
        assertRefused(
                "matmul: b belongs to cpu", () -> Algorithms.matmul(four.view(2, 2), foreign.view(2, 3), x.view(2, 3)));
    }

    @Test
    void overlaps() {
        assertRefused(
                "exclusiveScan: out may be the same elements as in",
                () -> Algorithms.exclusiveScan(x.slice(0, 5), x.slice(1, 6)));
        assertRefused("sortByKey: values must not overlap keys", () -> Algorithms.sortByKey(x, x));
        assertRefused("compact: out must not overlap in", () -> Algorithms.compact(x, mask, x));
        assertRefused("upperBound: out must not overlap sorted", () -> Algorithms.upperBound(longs, longs, longs));
    }

    @Test
    void histogramBounds() {
        assertRefused("histogram: low is 1.0 and high is 1.0", () -> Algorithms.histogram(x, 1, 1, longs));
        assertRefused("histogram: low is 0.0 and high is NaN", () -> Algorithms.histogram(x, 0, Float.NaN, longs));
        assertRefused("histogram: low is 0.0 and high is 3.0E38", () -> Algorithms.histogram(x, 0, 3e38f, longs));
        assertRefused("histogram: low is -9", () -> Algorithms.histogram(mask, Long.MIN_VALUE, Long.MAX_VALUE, longs));
        assertRefused("histogram: low is 0", () -> Algorithms.histogram(mask, 0, Long.MAX_VALUE / 5, longs));
        assertRefused("histogram: counts has length 0", () -> Algorithms.histogram(x, 0, 1, longs.slice(0, 0)));
    }

    @Test
    void valuesThatCannotBeMoved() {
        StructArray<Axis> records = StructArray.allocate(device, Axis.class, 6);
        assertRefused("sortByKey: values must be primitives", () -> Algorithms.sortByKey(x, records));
        six.close();
        assertEquals(
                "sortByKey: values cannot be used. The array is closed.",
                assertThrows(IllegalStateException.class, () -> Algorithms.sortByKey(x, six))
                        .getMessage());
    }
}
