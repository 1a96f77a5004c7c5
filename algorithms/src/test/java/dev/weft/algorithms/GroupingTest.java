package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.DevicePolicy;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Floating-point sums and scans, on every route and at any alignment, against their trees written out in plain Java. */
class GroupingTest {
    private static final List<Element> TYPES = List.of(Element.FLOAT, Element.DOUBLE);

    /** A double holds the sum or product of two floats closely enough that rounding it again does no harm. */
    private static double round(Element type, double value) {
        return type == Element.FLOAT ? (float) value : value;
    }

    /** Of such different sizes, and both signs, that another grouping gives other bits. */
    private static double[] values(Element type, int length) {
        SplittableRandom random = new SplittableRandom(length);
        return IntStream.range(0, length)
                .mapToDouble(_ -> round(type, Math.scalb(random.nextGaussian(), random.nextInt(12))))
                .toArray();
    }

    private static double pairwise(Element type, double[] x, int from, int to) {
        if (to - from < 2) {
            return to == from ? 0 : 0 + x[from];
        }
        int middle = from + Integer.highestOneBit(to - from - 1);
        return round(type, pairwise(type, x, from, middle) + pairwise(type, x, middle, to));
    }

    private static double pairwise(Element type, double[] x) {
        return pairwise(type, x, 0, x.length);
    }

    private static int runLength(Element type) {
        return type == Element.FLOAT ? 27 : 11;
    }

    private static double[] prefixes(Element type, double[] x, boolean inclusive) {
        int run = runLength(type);
        double[] out = new double[x.length];
        double[] tiles = new double[Math.ceilDiv(x.length, 256 * run)];
        for (int tile = 0, i = 0; tile < tiles.length; tile++) {
            double carry = carry(type, tiles, tile);
            double[] runs = new double[256];
            for (int r = 0; r < runs.length; r++) {
                double earlier = pairwise(type, runs, 0, r);
                double base = round(type, carry + earlier);
                for (int end = Math.min(i + run, x.length); i < end; i++) {
                    double next = round(type, runs[r] + x[i]);
                    out[i] = round(type, base + (inclusive ? next : runs[r]));
                    runs[r] = next;
                }
                tiles[tile] = round(type, earlier + runs[r]);
            }
        }
        return out;
    }

    /** Each digit of the tile's number, in base 32, stands for some earlier tiles. */
    private static double carry(Element type, double[] tiles, int tile) {
        double[] digits = new double[4];
        Arrays.setAll(digits, digit -> pairwise(type, tiles, tile & (-32 << (5 * digit)), tile & (-1 << (5 * digit))));
        return pairwise(type, digits);
    }

    private static void onEachRoute(Device plain, DevicePolicy policy, Consumer<Device> body) {
        Trials.onEachRoute(plain, () -> body.accept(plain));
        try (Device device = Trials.with(plain, policy)) {
            Trials.onEachRoute(device, () -> body.accept(device));
        }
    }

    private static void checkSumAndDot(Device device, Element type, int length) {
        double[] x = values(type, length);
        double[] y = values(type, length + 1);
        double[] products = new double[length];
        Arrays.setAll(products, i -> round(type, x[i] * y[i]));
        for (int offset : new int[] {0, 3}) {
            try (DeviceArray onDevice = type.upload(device, x, offset)) {
                assertEquals(pairwise(type, x), Reflection.number("sum", onDevice));
                assertEquals(
                        pairwise(type, products),
                        Reflection.number("dot", onDevice, type.upload(device, Arrays.copyOf(y, length))));
            }
        }
    }

    @DeviceTest
    void sumAndDotArePairwise(Device device) {
        Trials.sweep(device, TYPES, Element.FLOAT, (type, length) -> checkSumAndDot(device, type, length));
        if (!Trials.isReference(device)) {
            onEachRoute(device, DevicePolicy.LTS, each -> checkSumAndDot(each, Element.FLOAT, 3_000_017));
        }
    }

    @DeviceTest
    void minusZerosSumToZero(Device plain) {
        onEachRoute(plain, DevicePolicy.LTS, device -> {
            for (int length : new int[] {1, 16, 8192}) {
                double[] zeros = new double[length];
                Arrays.fill(zeros, -0.0);
                assertEquals(0.0, Reflection.number("sum", Element.FLOAT.upload(device, zeros)));
            }
        });
    }

    private static void checkAxes(Element type, double[] values, Window window, int mask) {
        int[] axes =
                IntStream.range(0, 3).filter(axis -> (mask >> axis & 1) != 0).toArray();
        try (DeviceArray sums = (DeviceArray)
                Reflection.algorithm("sumAxes", window.view(), axes[0], Arrays.copyOfRange(axes, 1, axes.length))) {
            assertArrayEquals(
                    window.reduce(values, mask, slice -> pairwise(type, slice)),
                    Element.read(sums),
                    () -> window.view() + " over " + Arrays.toString(axes));
        }
    }

    @DeviceTest
    void sumsOverAxesArePairwiseInRowMajorOrder(Device plain) {
        int[] shape = Trials.isReference(plain) ? new int[] {3, 70, 44} : new int[] {21, 333, 44};
        onEachRoute(plain, DevicePolicy.LTS, device -> {
            for (Element type : Trials.types(device, TYPES, Element.FLOAT)) {
                double[] values = values(type, shape[0] * shape[1] * shape[2]);
                Window dense = Window.of(type.upload(device, values), shape);
                Window unaligned = Window.of(type.upload(device, values, 1), shape);
                for (Window window : List.of(dense, dense.transposed(), unaligned.slice(2, 1, 44, 2))) {
                    for (int mask = 1; mask < 8; mask++) {
                        checkAxes(type, values, window, mask);
                    }
                }
            }
        });
    }

    private static void checkScans(Device device, Element type, int length) {
        double[] x = values(type, length);
        try (DeviceArray in = type.upload(device, x, length % 2);
                DeviceArray out = type.poisoned(device, length)) {
            Reflection.algorithm("inclusiveScan", in, out);
            assertArrayEquals(prefixes(type, x, true), Element.read(out));
            Reflection.algorithm("exclusiveScan", in, in);
            assertArrayEquals(prefixes(type, x, false), Element.read(in));
        }
    }

    /** With more than 32 tiles a carry has a second digit, and with more than 1,024 a third. */
    @DeviceTest
    void scansHaveOneTree(Device plain) {
        onEachRoute(plain, DevicePolicy.DISTRUST_PROGRESS, device -> {
            for (Element type : Trials.types(device, TYPES, Element.DOUBLE)) {
                for (int length : new int[] {1, 28, 6912, 6913, 20_000}) {
                    checkScans(device, type, length);
                }
            }
            Element widest = Trials.widestReal(device);
            checkScans(device, widest, (Trials.isReference(device) ? 35 : 1060) * 256 * runLength(widest) - 6);
        });
    }
}
