package dev.weft.test.lanes;

import static dev.weft.test.DeviceAssertions.assertMatchesReference;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.*;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The corners of running neighbours together: the ends of rows and arrays, and items that part ways. */
class GangsTest {
    /** Less than a gang, whole gangs, and more than a strip with a ragged end. */
    private static final int[] WIDTHS = {3, 64, 1093};

    record Pair(short key, float value) {}

    private static IntArray numbers(Device device, int length) {
        return IntArray.of(device, new SplittableRandom(length).ints(length).toArray());
    }

    private static void forEachWidth(Device device, BiFunction<Device, Integer, DeviceArray> launch) {
        assumeTrue(device.info().id().equals("cpu"), "only cpu has gangs");
        for (int width : WIDTHS) {
            assertMatchesReference(device, 0, on -> List.of(launch.apply(on, width)));
        }
    }

    @Kernel
    static void neighbours(WorkItem it, int period, IntArray x, StructArray<Pair> pairs, IntView2 out) {
        int i = it.x();
        int n = it.sizeX();
        out.set(0, i, x.get(Math.clamp(i + 2L, 0, n - 1)) + x.get(Math.max(i - 5, 0)));
        out.set(1, i, x.get((i + 7) % n) ^ x.get(i / period) ^ x.get(i % period));
        out.set(2, i, i > 0 ? x.get(i - 1) : x.get(n - 1 - i));
        out.set(3, i, 3 * i + 2 < n ? x.get(3L * i) - x.get(3L * i + 2) : x.get(x.get(i) & 1));
        out.set(4, i, pairs.get(i).key() + (int) pairs.get(i).value());
    }

    @DeviceTest
    void nearbyElementsAreReadRightUpToTheEndsOfTheirArrays(Device device) {
        forEachWidth(device, (on, width) -> {
            Pair[] pairs = IntStream.range(0, width)
                    .mapToObj(i -> new Pair((short) (-7 * i), i * 1.5f))
                    .toArray(Pair[]::new);
            IntArray out = IntArray.allocate(on, 5L * width);
            GangsTestKernels.neighbours(
                    on, Range.of(width), 3, numbers(on, width), StructArray.of(on, pairs), out.view(5, width));
            return out;
        });
    }

    @Kernel
    static void wander(WorkItem it, IntArray x, IntArray out) {
        int value = x.get(it.index());
        int[] visits = new int[40];
        int last = -1;
        search:
        for (int round = 0; round < 6; round++) {
            if ((value & 7) == round) {
                continue;
            }
            for (int step = value >>> 29; step > 0; step--) {
                value = value * 1_664_525 + 1_013_904_223;
                visits[(value >>> 8) % visits.length]++;
                if ((value & 31) == 0) {
                    break search;
                } else if ((value & 31) == 1) {
                    return;
                }
                last = step;
            }
        }
        out.set(it.index(), value + 100 * last + visits[(value >>> 8) % visits.length] + visits[3]);
    }

    @DeviceTest
    void itemsLeaveLoopsAtTheirOwnTimesAndKeepTheirOwnValues(Device device) {
        forEachWidth(device, (on, width) -> {
            IntArray out = IntArray.allocate(on, width);
            GangsTestKernels.wander(on, Range.of(width), numbers(on, width), out);
            return out;
        });
    }

    @Kernel
    static void round(WorkItem it, FloatView2 out) {
        float x = (it.x() - 30) * (it.x() % 5 == 0 ? 300_000.25f : 0.25f);
        out.set(0, it.x(), FloatMath.floor(x));
        out.set(1, it.x(), FloatMath.ceil(x));
        out.set(2, it.x(), 1 / FloatMath.rint(x));
        out.set(3, it.x(), (float) (1 / Math.ceil(x / 3.0)));
    }

    @DeviceTest
    void roundingKeepsTiesAndTheSignsOfZeros(Device device) {
        forEachWidth(device, (on, width) -> {
            FloatArray out = FloatArray.allocate(on, 4L * width);
            GangsTestKernels.round(on, Range.of(width), out.view(4, width));
            return out;
        });
    }

    @Kernel
    static void follow(WorkItem it, IntArray links, IntArray out) {
        int next = links.get(it.index());
        if (next % 2 != 0) {
            out.set(it.index(), links.get(next));
        }
    }

    @DeviceTest
    void aFaultNamesTheActiveItemThatFailed(Device device) {
        assumeTrue(device.info().id().equals("cpu"), "only cpu has gangs");
        int[] links = IntStream.range(0, 1000)
                .map(i -> i == 613 ? 4001 : i % 3 == 0 ? -2 * i : 1)
                .toArray();
        KernelException fault = assertThrows(KernelException.class, () -> {
            IntArray out = IntArray.allocate(device, links.length);
            GangsTestKernels.follow(device, Range.over(out), IntArray.of(device, links), out);
            device.synchronize();
        });
        assertTrue(fault.getMessage().contains("item 613") && fault.getMessage().contains("4001"), fault::getMessage);
    }
}
