package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.DevicePolicy;
import dev.weft.FloatArray;
import dev.weft.LaunchGraph;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each part of a sum is a chain of {@code fma} in order, so plain Java gives the same bits. */
class MatmulTest {
    private static final List<Element> TYPES = List.of(Element.FLOAT, Element.DOUBLE);

    private enum Form {
        PLAIN,
        TRANSPOSED,
        /** Inside a larger matrix, with rows that 16-byte accesses can reach. */
        BLOCK,
        STEPPED
    }

    private static Window matrix(Device device, Element type, Form form, int rows, int columns) {
        int[] shape = switch (form) {
            case PLAIN -> new int[] {rows, columns};
            case TRANSPOSED -> new int[] {columns, rows};
            case BLOCK -> new int[] {rows + 1, columns + 8};
            case STEPPED -> new int[] {rows, 2 * columns + 1};
        };
        double[] values = new SplittableRandom(31L * rows + columns)
                .doubles((long) shape[0] * shape[1], -1, 1)
                .toArray();
        Window whole = Window.of(type.upload(device, values), shape);
        return switch (form) {
            case PLAIN -> whole;
            case TRANSPOSED -> whole.transposed();
            case BLOCK -> whole.slice(0, 1, rows + 1, 1).slice(1, 4, columns + 4, 1);
            case STEPPED -> whole.slice(1, 1, 2 * columns + 1, 2);
        };
    }

    private static int documentedPartDepth(int rows, int depth, int columns) {
        int tiles = Math.max(Math.ceilDiv(rows, 128) * Math.ceilDiv(columns, 128), 1);
        int parts = Math.min(256 / tiles, depth / 256);
        return parts < 2 ? depth : Math.ceilDiv(depth, 8 * parts) * 8;
    }

    private static void check(Element type, Window a, Window b, Window c) {
        double[] as = Element.read(a.view().array());
        double[] bs = Element.read(b.view().array());
        double[] expected = Element.read(c.view().array());
        int[] inA = a.places();
        int[] inB = b.places();
        int[] inC = c.places();
        int depth = a.extents()[1];
        int columns = c.extents()[1];
        int partDepth = documentedPartDepth(c.extents()[0], depth, columns);
        for (int i = 0; i < inC.length; i++) {
            double total = 0;
            double sum = 0;
            for (int k = 0; k < depth; k++) {
                double left = as[inA[i / columns * depth + k]];
                double right = bs[inB[k * columns + i % columns]];
                sum = type == Element.FLOAT
                        ? Math.fma((float) left, (float) right, (float) sum)
                        : Math.fma(left, right, sum);
                if ((k + 1) % partDepth == 0 || k + 1 == depth) {
                    total = type == Element.FLOAT ? (float) total + (float) sum : total + sum;
                    sum = 0;
                }
            }
            expected[inC[i]] = total;
        }
        Reflection.algorithm("matmul", a.view(), b.view(), c.view());
        assertArrayEquals(expected, Element.read(c.view().array()), a.view() + " times " + b.view());
    }

    private static void check(Device device, Element type, int rows, int depth, int columns, Form a, Form b, Form c) {
        check(
                type,
                matrix(device, type, a, rows, depth),
                matrix(device, type, b, depth, columns),
                matrix(device, type, c, rows, columns));
    }

    @DeviceTest
    void eachExtentAroundEachPowerOfTwo(Device device) {
        int most = Trials.isReference(device) ? 17 : 513;
        Trials.onEachRoute(device, () -> {
            for (int n : IntStream.of(Trials.lengths(device))
                    .filter(length -> length <= most)
                    .toArray()) {
                check(device, Element.FLOAT, n, 5, 3, Form.PLAIN, Form.PLAIN, Form.PLAIN);
                check(device, Element.FLOAT, 4, n, 4, Form.PLAIN, Form.PLAIN, Form.PLAIN);
                check(device, Element.FLOAT, 3, 5, n, Form.PLAIN, Form.PLAIN, Form.PLAIN);
            }
        });
    }

    @DeviceTest
    void everyFormOfEachMatrixOverSeveralTiles(Device device) {
        Form[] forms = Form.values();
        int side = Trials.isReference(device) ? 12 : 132;
        Trials.onEachRoute(device, () -> {
            for (Element type : Trials.types(device, TYPES, Element.FLOAT)) {
                for (int i = 0; i < forms.length; i++) {
                    check(device, type, side, 32, 136, forms[i], forms[(i + 1) % 4], forms[(i + 3) % 4]);
                }
            }
        });
    }

    /** Two of the largest tiles for each compute unit fill a GPU exactly, so it takes those. */
    @DeviceTest
    void inTheLargestTiles(Device device) {
        int rows = Trials.isReference(device) ? 65 : 256 * device.info().computeUnits() - 4;
        Trials.onEachRoute(device, () -> {
            for (Element type : Trials.types(device, TYPES, Element.FLOAT)) {
                int columns = type == Element.FLOAT ? 68 : 36;
                check(device, type, rows, 24, columns, Form.PLAIN, Form.PLAIN, Form.PLAIN);
                check(device, type, rows, 24, columns, Form.TRANSPOSED, Form.TRANSPOSED, Form.PLAIN);
            }
        });
    }

    @DeviceTest
    void aDeepSumIsCutIntoParts(Device device) {
        Trials.onEachRoute(device, () -> {
            for (Element type : Trials.types(device, TYPES, Element.FLOAT)) {
                check(device, type, 4, 515, 8, Form.TRANSPOSED, Form.PLAIN, Form.BLOCK);
                if (!Trials.isReference(device)) {
                    check(device, type, 130, 803, 5, Form.PLAIN, Form.STEPPED, Form.TRANSPOSED);
                }
            }
        });
    }

    /** With 100 tiles there are two parts, though the depth has room for three. With 129 there is one. */
    @Test
    void theMoreTilesTheFewerParts() {
        try (Device device = Device.open("cpu")) {
            check(device, Element.FLOAT, 100 * 128, 768, 1, Form.PLAIN, Form.PLAIN, Form.PLAIN);
            check(device, Element.FLOAT, 1, 512, 128 * 128 + 1, Form.PLAIN, Form.PLAIN, Form.PLAIN);
        }
    }

    @DeviceTest
    void aCutProductMayBeRecorded(Device device) {
        FloatArray x = FloatArray.allocate(device, 520);
        FloatArray c = FloatArray.allocate(device, 1);
        try (LaunchGraph graph = LaunchGraph.record(
                device, queue -> Algorithms.matmul(queue, x.view(1, 520), x.view(520, 1), c.view(1, 1)))) {
            for (int value = 1; value <= 2; value++) {
                x.fill((float) value);
                device.defaultQueue().replay(graph);
                assertArrayEquals(new float[] {520f * value * value}, c.toArray());
            }
        }
    }

    @DeviceTest
    void theResultMayOverwriteAFactor(Device device) {
        Trials.onEachRoute(device, () -> {
            Window square = matrix(device, Element.FLOAT, Form.PLAIN, 16, 16);
            check(Element.FLOAT, square.transposed(), square, square);
        });
    }

    @DeviceTest
    void underTheLtsPolicy(Device plain) {
        try (Device device = Trials.with(plain, DevicePolicy.LTS)) {
            check(device, Element.FLOAT, 8, 16, 12, Form.STEPPED, Form.BLOCK, Form.BLOCK);
            check(device, Element.FLOAT, 3, 520, 4, Form.STEPPED, Form.BLOCK, Form.PLAIN);
        }
    }
}
