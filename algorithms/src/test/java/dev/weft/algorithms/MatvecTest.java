package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.BF16;
import dev.weft.Device;
import dev.weft.F16;
import dev.weft.F32;
import dev.weft.F64;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.Fp64;
import dev.weft.LaunchGraph;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.NumView2;
import dev.weft.Real;
import dev.weft.Summand;
import dev.weft.test.DeviceTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Products of matrices and vectors, against the documented order of their sums. */
class MatvecTest {
    private static final int[][] SHAPES = {{0, 3}, {3, 0}, {1, 1}, {9, 7}, {35, 264}, {5, 301}, {2, 16_400}};

    private static <N extends Summand<N, S>, S extends Real<S>> S expected(List<N> row, List<S> x, S zero) {
        List<S> parts = new ArrayList<>();
        for (int first = 0; first == 0 || first < row.size(); first += 8192) {
            List<S> lanes = new ArrayList<>(Collections.nCopies(32, zero));
            for (int j = first; j < Math.min(first + 8192, row.size()); j++) {
                lanes.set(j / 8 % 32, row.get(j).widen().fma(x.get(j), lanes.get(j / 8 % 32)));
            }
            parts.add(pairwise(lanes));
        }
        return pairwise(parts);
    }

    private static <S extends Real<S>> S pairwise(List<S> values) {
        int half = Integer.highestOneBit(values.size() - 1);
        return half == 0
                ? values.getFirst()
                : pairwise(values.subList(0, half)).plus(pairwise(values.subList(half, values.size())));
    }

    @SuppressWarnings("unchecked") // The caller names the type twice.
    private static <N extends Num<N>> NumArray<N> upload(Device device, Element type, List<N> values, int offset) {
        return (NumArray<N>) type.upload(
                device, values.stream().mapToDouble(Num::doubleValue).toArray(), offset);
    }

    private static <N extends Num<N>> List<N> noise(N like, int count) {
        float[] values = MapsTest.noise(count);
        return IntStream.range(0, count)
                .mapToObj(i -> like.valueOf(values[i] / 3.0))
                .toList();
    }

    private static <N extends Summand<N, S>, S extends Real<S>> void check(Device device, Element type, N like) {
        S zero = like.widen();
        Element wide = type == Element.DOUBLE ? type : Element.FLOAT;
        for (int[] shape : SHAPES) {
            int rows = shape[0];
            int columns = shape[1];
            List<N> a = noise(like, rows * columns);
            List<S> x = noise(zero, columns);
            double[] expected = IntStream.range(0, rows)
                    .mapToDouble(i -> expected(a.subList(i * columns, (i + 1) * columns), x, zero)
                            .doubleValue())
                    .toArray();
            List<N> byColumns = IntStream.range(0, a.size())
                    .mapToObj(i -> a.get(i % rows * columns + i / rows))
                    .toList();
            List<N> withGaps = a.stream()
                    .flatMap(value -> Stream.of(value, like.valueOf(Float.NaN)))
                    .toList();
            List<NumView2<N>> layouts = new ArrayList<>(List.of(
                    upload(device, type, a, 0).view(rows, columns),
                    upload(device, type, a, 4).view(rows, columns),
                    upload(device, type, byColumns, 0).view(columns, rows).transposed(),
                    upload(device, type, withGaps, 0).view(rows, 2L * columns).slice(1, 0, 2L * columns, 2)));
            if (!a.isEmpty()) {
                layouts.add(upload(device, type, a.reversed(), 0)
                        .view(rows, columns)
                        .slice(0, rows - 1, -1, -1)
                        .slice(1, columns - 1, -1, -1));
            }
            for (NumView2<N> matrix : layouts) {
                NumArray<S> y = upload(device, wide, noise(zero, rows), 1);
                Matrices.matvec(matrix, upload(device, wide, x, 0), y);
                assertArrayEquals(expected, Element.read(y), matrix::toString);
            }
            NumArray<S> y = upload(device, wide, noise(zero, rows), 0);
            NumArray<S> unaligned = upload(device, wide, x, 1);
            try (LaunchGraph graph =
                    LaunchGraph.record(device, on -> Matrices.matvec(on, layouts.getFirst(), unaligned, y))) {
                device.defaultQueue().replay(graph);
            }
            assertArrayEquals(expected, Element.read(y), "replayed");
        }
    }

    @DeviceTest
    void everyTypeAndLayoutHasTheDocumentedBits(Device device) {
        Trials.onEachRoute(device, () -> {
            check(device, Element.BFLOAT16, BF16.of(0));
            if (Trials.isSlowToBuild(device)) {
                return;
            }
            check(device, Element.HALF, F16.of(0));
            check(device, Element.FLOAT, new F32(0));
            if (device.info().fp64() != Fp64.NONE) {
                check(device, Element.DOUBLE, new F64(0));
            }
        });
    }

    @Test
    void badArgumentsAreRefused() {
        try (Device device = Device.open("cpu")) {
            FloatArray all = FloatArray.of(device, new float[] {1, 2, 3, 4});
            FloatView2 a = all.view(2, 2);
            FloatArray x = FloatArray.of(device, new float[] {5, 6});
            for (Executable call : List.<Executable>of(
                    () -> Matrices.matvec(a, x, x),
                    () -> Matrices.matvec(a, x, all.slice(2, 4)),
                    () -> Matrices.matvec(a, all, x),
                    () -> Matrices.matvec(a, all.slice(0, 2), x.slice(0, 1)))) {
                assertThrows(IllegalArgumentException.class, call);
            }
            assertArrayEquals(new float[] {1, 2, 3, 4}, all.toArray());
            assertArrayEquals(new float[] {5, 6}, x.toArray());
        }
    }
}
