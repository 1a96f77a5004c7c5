package dev.weft.test.tiles;

import static dev.weft.test.DeviceAssertions.assertMatchesReference;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View2;
import dev.weft.ByteView2;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatLike;
import dev.weft.FloatLikeView2;
import dev.weft.FloatTile;
import dev.weft.FloatView2;
import dev.weft.FloatView3;
import dev.weft.HalfArray;
import dev.weft.HalfTile;
import dev.weft.HalfView2;
import dev.weft.HalfView3;
import dev.weft.IntTile;
import dev.weft.IntView2;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Each route's layouts, exactly: small integers, at ragged sizes, however the matrices lie. */
class ProductsTest {
    private static final int M = 150;
    private static final int N = 83;

    /** Enough to go round every ring. */
    private static final int K = 437;

    private static <F extends FloatLike<F>> void product(
            TileItem it,
            FloatLikeView2<F> a,
            FloatLikeView2<F> b,
            FloatLikeView2<?> c,
            int rows,
            int columns,
            int depth) {
        long row = (long) it.groupY() * rows;
        long column = (long) it.groupX() * columns;
        FloatTile sum = it.full(rows, columns, 0);
        for (long k = 0; k < a.extent(1); k += depth) {
            sum = sum.mma(it.load(a, row, k, rows, depth), it.load(b, k, column, depth, columns));
        }
        it.store(c, row, column, sum);
    }

    @Kernel
    static void halves(TileItem it, HalfView2 a, HalfView2 b, HalfView2 c) {
        product(it, a, b, c, 128, 64, 64);
    }

    @DeviceTest
    void ofHalves(Device device) {
        Routes.each(device, (routed, route) -> {
            assertEquals(
                    Optional.of(route), ProductsTestKernels.halvesPlan(routed).tileRoute());
            List<Lie> lies = List.of(Lie.values());
            for (int i = 0; i < 2 + lies.size(); i++) {
                // The first four are all pairs of the padded ones.
                Lie left = lies.get(i < 4 ? i / 2 : i - 2);
                Lie right = lies.get(i < 4 ? i % 2 : 2 + i % 3);
                Lie out = lies.get(i % lies.size());
                assertMatchesReference(routed, on -> {
                    HalfView2 c = out.halves(on, 3, M, N);
                    ProductsTestKernels.halves(
                            on, Range.ofGroups(2, 2), left.halves(on, 1, M, K), right.halves(on, 2, K, N), c);
                    return List.of(c.array());
                });
            }
        });
    }

    /** Their lines are too short for the widest panels, and a warp has several blocks of rows. */
    @Kernel
    static void narrow(TileItem it, BFloat16View2 a, BFloat16View2 b, boolean isDirect, FloatView2 c) {
        if (isDirect) {
            product(it, a, b, c, 192, 48, 32);
        } else {
            product(it, b.transposed(), a.transposed(), c.transposed(), 64, 96, 16);
        }
    }

    @DeviceTest
    void ofBFloat16sInNarrowPanels(Device device) {
        Routes.each(device, (routed, route) -> {
            assertEquals(
                    Optional.of(route), ProductsTestKernels.narrowPlan(routed).tileRoute());
            for (Lie lie : List.of(Lie.PADDED_ROWS, Lie.PADDED_COLUMNS, Lie.DENSE)) {
                assertMatchesReference(routed, on -> {
                    BFloat16View2 a = lie.bfloat16s(on, 1, M, 131);
                    BFloat16View2 b = lie.bfloat16s(on, 2, 131, N);
                    FloatView2 c = lie.floats(on, 3, M, N);
                    FloatView2 d = lie.floats(on, 4, M, N);
                    ProductsTestKernels.narrow(on, Range.ofGroups(2), a, b, true, c);
                    ProductsTestKernels.narrow(on, Range.ofGroups(2, 2), a, b, false, d);
                    return List.of(c.array(), d.array());
                });
            }
        });
    }

    @Kernel
    static void bytes(TileItem it, ByteView2 a, ByteView2 b, IntView2 c) {
        long row = it.groupY() * 64L;
        long column = it.groupX() * 64L;
        IntTile sum = it.load(c, row, column, 64, 64);
        for (long k = 0; k < a.extent(1); k += 96) {
            sum = sum.mma(it.load(a, row, k, 64, 96), it.load(b, k, column, 96, 64));
        }
        it.store(c, row, column, sum);
    }

    @DeviceTest
    void ofBytes(Device device) {
        Routes.each(device, (routed, route) -> {
            assertEquals(
                    Optional.of(route), ProductsTestKernels.bytesPlan(routed).tileRoute());
            for (Lie lie : List.of(Lie.PADDED_ROWS, Lie.PADDED_COLUMNS, Lie.BACKWARDS)) {
                assertMatchesReference(routed, on -> {
                    IntView2 c = lie.ints(on, 3, M, N);
                    ProductsTestKernels.bytes(
                            on, Range.ofGroups(2, 3), lie.bytes(on, 1, M, 201), lie.bytes(on, 2, 201, N), c);
                    return List.of(c.array());
                });
            }
        });
    }

    /** One group works through a batch, and its tiles start anywhere, before the view's edge too. */
    @Kernel
    static void batch(TileItem it, HalfView3 a, HalfArray b, int depth, int shift, FloatView3 c) {
        HalfTile right = it.load(b.view(depth, 32), shift, 0, 64, 32);
        for (int i = 0; i < a.extent(1); i++) {
            FloatTile sum = it.full(64, 32, 1).mma(it.load(a.at(1, i), shift, shift, 64, 64), right);
            it.store(c.at(0, i), 0, shift, sum);
        }
    }

    @DeviceTest
    void ofABatchAtAnyStart(Device device) {
        Routes.each(device, (routed, _) -> {
            for (int shift : new int[] {0, 8, 3, -8}) {
                assertMatchesReference(routed, on -> {
                    HalfArray a = HalfArray.of(on, Lie.smallIntegers(1, 50 * 9 * 72));
                    HalfArray b = HalfArray.of(on, Lie.smallIntegers(2, 60 * 32));
                    FloatArray c = FloatArray.allocate(on, 9 * 50 * 32);
                    ProductsTestKernels.batch(on, Range.of(1), a.view(50, 9, 72), b, 60, shift, c.view(9, 50, 32));
                    return List.of(c);
                });
            }
        });
    }

    /** Both factors are worked on first, so they go from their rings to the registers. */
    @Kernel
    static void mapped(TileItem it, ByteView2 a, HalfView2 b, long shift, FloatView2 c) {
        FloatTile sum = it.full(64, 32, 0);
        for (long k = 0; k < a.extent(1); k += 32) {
            IntTile left = it.load(a, shift, k, 64, 32).toInt().map(bits -> bits >> 4);
            FloatTile right = it.load(b, k, shift, 32, 32).toFloat().map(value -> value + 1);
            sum = sum.mma(left.toFloat().toHalf(), right.toHalf());
        }
        it.store(c, 0, shift, sum.zip(it.load(c, 0, shift, 64, 32), Float::sum));
    }

    @DeviceTest
    void ofMappedFactorsAtAnyStart(Device device) {
        Routes.each(device, (routed, route) -> {
            assertEquals(
                    Optional.of(route), ProductsTestKernels.mappedPlan(routed).tileRoute());
            for (Lie lie : List.of(Lie.PADDED_ROWS, Lie.PADDED_COLUMNS, Lie.BACKWARDS)) {
                for (long shift : new long[] {0, 19, -5, Long.MIN_VALUE, Long.MAX_VALUE - 3}) {
                    assertMatchesReference(routed, on -> {
                        FloatView2 c = lie.floats(on, 3, 50, 40);
                        ProductsTestKernels.mapped(
                                on, Range.ofGroups(1), lie.bytes(on, 1, 50, 230), lie.halves(on, 2, 230, 40), shift, c);
                        return List.of(c.array());
                    });
                }
            }
        });
    }

    @DeviceTest
    void groupsInBandsEachRunOnce(Device device) {
        Routes.each(
                device,
                (routed, _) -> IntStream.of(18, 19)
                        .forEach(down -> assertMatchesReference(routed, on -> {
                            IntView2 c = Lie.DENSE.ints(on, 3, 64 * down, 65);
                            ProductsTestKernels.bytes(
                                    on,
                                    Range.ofGroups(2, down),
                                    Lie.DENSE.bytes(on, 1, 64 * down, 16),
                                    Lie.PADDED_COLUMNS.bytes(on, 2, 16, 65),
                                    c);
                            return List.of(c.array());
                        })));
    }

    /** The bound that the manual states, on operands that do round. */
    @DeviceTest
    void roundingStaysWithinTheBound(Device device) {
        SplittableRandom random = new SplittableRandom(5);
        float[] values = new float[K * (M + N)];
        for (int i = 0; i < values.length; i++) {
            values[i] = Math.scalb(random.nextFloat(-1, 1), random.nextInt(-8, 8));
        }
        Routes.each(device, (routed, _) -> {
            BFloat16Array both = BFloat16Array.of(routed, values);
            FloatArray c = FloatArray.allocate(routed, M * N);
            ProductsTestKernels.narrow(
                    routed,
                    Range.ofGroups(2),
                    both.slice(0, M * K).view(M, K),
                    both.slice(M * K, values.length).view(K, N),
                    true,
                    c.view(M, N));
            float[] factors = both.toArray();
            float[] sums = c.toArray();
            for (int i = 0; i < sums.length; i++) {
                double exact = 0;
                double magnitude = 0;
                for (int k = 0; k < K; k++) {
                    double term = (double) factors[i / N * K + k] * factors[M * K + k * N + i % N];
                    exact += term;
                    magnitude += Math.abs(term);
                }
                assertEquals(exact, sums[i], K * 0x1p-22 * magnitude);
            }
        });
    }

    /** Its groups load the same right factors, but not as many of them. */
    @Kernel
    static void triangular(TileItem it, HalfView2 a, HalfView2 b, FloatView2 c) {
        FloatTile sum = it.full(64, 32, 0);
        for (long k = 0; k <= 192L * it.groupY(); k += 32) {
            sum = sum.mma(it.load(a, 64L * it.groupY(), k, 64, 32), it.load(b, k, 0, 32, 32));
        }
        it.store(c, 64L * it.groupY(), 0, sum);
    }

    /** Any of its groups may fault before its first load. */
    @Kernel
    static void chosen(TileItem it, HalfView3 a, HalfView2 b, FloatView2 c) {
        product(it, a.at(0, it.groupY()), b, c, 64, 32, 32);
    }

    @DeviceTest
    void groupsThatMayPartWaysDoNotWaitForEachOther(Device device) {
        Routes.each(device, (routed, _) -> {
            assertMatchesReference(routed, on -> {
                FloatView2 c = Lie.DENSE.floats(on, 3, 128, 32);
                ProductsTestKernels.triangular(
                        on,
                        Range.ofGroups(1, 2),
                        Lie.PADDED_ROWS.halves(on, 1, 128, K),
                        Lie.PADDED_ROWS.halves(on, 2, K, 32),
                        c);
                return List.of(c.array());
            });
            HalfView2 b = Lie.PADDED_ROWS.halves(routed, 2, K, 32);
            ProductsTestKernels.chosen(
                    routed,
                    Range.ofGroups(1, 2),
                    Lie.PADDED_ROWS.halves(routed, 1, 64, K).newAxis(),
                    b,
                    Lie.DENSE.floats(routed, 3, 128, 32));
            assertThrows(KernelException.class, routed::synchronize);
        });
    }

    /** Which right factors a group loads depends on its y, by way of a private array. */
    @Kernel
    static void listed(TileItem it, HalfView2 a, HalfView2 b, int count, FloatView2 c) {
        int[] blocks = new int[8];
        for (int i = 0; i < count; i++) {
            blocks[i] = (it.groupY() + i) % 8;
        }
        FloatTile sum = it.full(64, 32, 0);
        for (int i = 0; i < count; i++) {
            long k = 32L * blocks[i];
            sum = sum.mma(it.load(a, 64L * it.groupY(), k, 64, 32), it.load(b, k, 0, 32, 32));
        }
        it.store(c, 64L * it.groupY(), 0, sum);
    }

    @DeviceTest
    void groupsThatListTheirOwnFactorsShareNone(Device device) {
        Routes.each(
                device,
                (routed, _) -> assertMatchesReference(routed, on -> {
                    FloatView2 c = Lie.DENSE.floats(on, 3, 128, 32);
                    ProductsTestKernels.listed(
                            on,
                            Range.ofGroups(1, 2),
                            Lie.PADDED_ROWS.halves(on, 1, 128, K),
                            Lie.PADDED_ROWS.halves(on, 2, K, 32),
                            7,
                            c);
                    return List.of(c.array());
                }));
    }
}
