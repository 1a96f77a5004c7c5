package dev.weft.test.tiles;

import static dev.weft.test.DeviceAssertions.assertMatchesReference;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.BFloat16View2;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.FloatTile;
import dev.weft.FloatView2;
import dev.weft.HalfArray;
import dev.weft.HalfTile;
import dev.weft.HalfView2;
import dev.weft.HalfView3;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LaunchGraph;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.TileRoute;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** What tiles do besides products, and what a launch promises. */
class OperationsTest {
    @Kernel
    static void softmax(TileItem it, FloatView2 x, FloatView2 weights, BFloat16View2 y, FloatView2 totals) {
        long row = it.groupX() * 32L;
        FloatTile scores = it.load(x, row, 0, 32, 112).zip(it.load(weights, 0, 0, 1, 112), (a, b) -> a * b / 7);
        FloatTile grown = scores.zip(scores.reduceRows(Math::max), (a, top) -> FloatMath.exp(a - top));
        FloatTile total = grown.reduceRows(Float::sum);
        it.store(y, 0, row, grown.zip(total, (a, b) -> a / b).transposed());
        it.store(totals, 0, row, total.transposed());
    }

    @DeviceTest
    void withoutProductsTheBitsAreJavas(Device device) {
        assertMatchesReference(device, on -> {
            BFloat16View2 y = Lie.DENSE.bfloat16s(on, 3, 100, 70);
            FloatView2 totals = Lie.DENSE.floats(on, 4, 1, 70);
            OperationsTestKernels.softmax(
                    on,
                    Range.ofGroups(3),
                    Lie.BACKWARDS.floats(on, 1, 70, 100),
                    Lie.DENSE.floats(on, 2, 1, 100),
                    y,
                    totals);
            return List.of(y.array(), totals.array());
        });
    }

    private record Shape(int rows, int columns) {
        static Shape on(TileRoute route) {
            return switch (route) {
                case WGMMA -> new Shape(128, 32);
                case MMA_SYNC -> new Shape(32, 64);
                case DPAS, LOOPS -> new Shape(16, 48);
            };
        }
    }

    /** Its factors come from the registers, and its lambda reads an array. */
    @Kernel
    static void gathered(TileItem it, HalfView2 a, IntArray picks, FloatArray table, FloatView2 c) {
        Shape shape = Shape.on(it.route());
        long row = (long) it.groupY() * shape.rows();
        int column = it.groupX() * shape.columns();
        FloatTile left = it.load(a, row, 0, shape.rows(), 32).toFloat();
        left = left.zip(left.reduceRows(Math::max), (x, top) -> x - top);
        FloatTile right = it.full(32, shape.columns(), 0).map((k, j, _) -> table.get(picks.get(column + j) + k));
        it.store(c, row, column, it.full(shape.rows(), shape.columns(), 0).mma(left.toHalf(), right.toHalf()));
    }

    private static FloatView2 gather(Device on, int wrongPick) {
        Shape shape =
                Shape.on(OperationsTestKernels.gatheredPlan(on).tileRoute().orElseThrow());
        int[] picks = new SplittableRandom(2).ints(192, 0, 68).toArray();
        picks[7] += wrongPick;
        FloatView2 c = Lie.PADDED_ROWS.floats(on, 4, 140, 90);
        OperationsTestKernels.gathered(
                on,
                Range.ofGroups(Math.ceilDiv(90, shape.columns()), Math.ceilDiv(140, shape.rows())),
                Lie.DENSE.halves(on, 1, 140, 32),
                IntArray.of(on, picks),
                FloatArray.of(on, Lie.smallIntegers(3, 100)),
                c);
        return c;
    }

    @DeviceTest
    void shapesMayFollowTheRoute(Device device) {
        Routes.each(
                device,
                (routed, _) -> assertMatchesReference(
                        routed, on -> List.of(gather(on, 0).array())));
    }

    @DeviceTest
    void aFaultInALambdaEndsTheLaunchAndNoMore(Device device) {
        Routes.each(device, (routed, _) -> {
            KernelException fault = assertThrows(
                    KernelException.class, () -> gather(routed, 1000).toArray());
            assertTrue(fault.getMessage().matches("(?s).*10\\d\\d.*100.*"), fault::getMessage);
            assertTrue(fault.getMessage().contains("OperationsTest.java"), fault::getMessage);
            assertMatchesReference(routed, on -> List.of(gather(on, 0).array()));
        });
    }

    /** Adds up the products of the pages that a table lists, and keeps each sum so far. */
    @Kernel
    static void paged(TileItem it, HalfView3 pages, IntArray table, HalfView3 sums) {
        FloatTile sum = it.full(64, 64, 0);
        for (int i = 0; i < table.length(); i++) {
            HalfTile page = it.load(pages.at(0, table.get(i) + it.groupX()), 0, 0, 64, 16);
            sum = sum.mma(page, page.transposed());
            it.store(sums.at(0, it.groupX()), i * 64L, 0, sum);
        }
    }

    private static HalfArray page(Device on, int... table) {
        HalfArray sums = HalfArray.allocate(on, 2L * table.length * 64 * 64);
        HalfView3 pages = HalfArray.of(on, Lie.smallIntegers(1, 5 * 64 * 16)).view(5, 64, 16);
        OperationsTestKernels.paged(
                on, Range.ofGroups(2), pages, IntArray.of(on, table), sums.view(2, table.length * 64L, 64));
        return sums;
    }

    @DeviceTest
    void aFaultBetweenLoadsNamesItsGroup(Device device) {
        Routes.each(device, (routed, _) -> {
            KernelException fault = assertThrows(
                    KernelException.class, () -> page(routed, 0, 1, 2, 4, 1, 1).toArray());
            assertEquals(1, fault.workItem());
            assertMatchesReference(routed, on -> List.of(page(on, 3, 0, 1, 1, 2, 0, 3, 2)));
        });
    }

    @DeviceTest
    void whatIsLoadedAheadMayNotBeWritten(Device device) {
        HalfView3 both = HalfArray.allocate(device, 2 * 64 * 64).view(2, 64, 64);
        IntArray table = IntArray.allocate(device, 1);
        String message = assertThrows(
                        IllegalArgumentException.class,
                        () -> OperationsTestKernels.paged(device, Range.ofGroups(1), both, table, both))
                .getMessage();
        assertTrue(message.contains("pages is read ahead of the kernel's stores, so it may not overlap sums"), message);
    }

    @Kernel
    static void power(TileItem it, HalfView2 x, int times) {
        for (int i = 0; i < times; i++) {
            HalfTile old = it.load(x, 0, 0, 64, 64);
            it.store(x, 0, 0, it.full(64, 64, 0).mma(old.transposed(), old).map(value -> (int) value % 3));
        }
    }

    @DeviceTest
    void aGroupReadsWhatItHasStoredInAGraphToo(Device device) {
        Routes.each(
                device,
                (routed, _) -> assertMatchesReference(routed, on -> {
                    HalfView2 x = Lie.PADDED_ROWS.halves(on, 1, 60, 60);
                    HalfView2 y = Lie.PADDED_ROWS.halves(on, 2, 60, 60);
                    try (LaunchGraph graph = LaunchGraph.record(on, queue -> {
                        OperationsTestKernels.power(queue, Range.of(1), x, 3);
                        ProductsTestKernels.halves(queue, Range.of(1), x, x, y);
                        ProductsTestKernels.halves(queue, Range.of(1), y.transposed(), x, x);
                    })) {
                        on.defaultQueue().replay(graph);
                        on.synchronize();
                    }
                    return List.of(x.array(), y.array());
                }));
    }

    @Kernel
    static void thin(TileItem it, HalfView2 x, FloatView2 y) {
        HalfTile tile = it.load(x, 0, 0, 16, 16);
        it.store(y, 0, 0, it.full(16, 16, 0).mma(tile, tile));
    }

    @DeviceTest
    void aPlanSaysWhyItPassesOverARoute(Device device) {
        List<TileRoute> offered = device.info().tileRoutes();
        assertEquals(TileRoute.LOOPS, offered.getLast());
        try (Device best = Routes.open(device, TileRoute.WGMMA);
                Device plain = Routes.open(device, TileRoute.LOOPS)) {
            LaunchPlan thin = OperationsTestKernels.thinPlan(best);
            assertEquals(
                    offered.stream().filter(route -> route != TileRoute.WGMMA).findFirst(), thin.tileRoute());
            assertEquals(
                    offered.contains(TileRoute.WGMMA), thin.tileReason().contains("no multiple of 64"), thin::toString);
            LaunchPlan elementwise = OperationsTestKernels.softmaxPlan(best);
            assertEquals(Optional.of(TileRoute.LOOPS), elementwise.tileRoute());
            assertEquals(
                    offered.size() > 1, elementwise.tileReason().contains("does not call mma"), elementwise::toString);
            LaunchPlan forced = OperationsTestKernels.thinPlan(plain);
            assertEquals(offered.size() > 1, forced.toString().contains("WEFT_TILE_ROUTE"), forced::toString);
        }
    }

    @DeviceTest
    void theSizeOfAGroupIsNotTheCallers(Device device) {
        String message = assertThrows(
                        IllegalArgumentException.class,
                        () -> OperationsTestKernels.thinPlan(device, Range.of(1).groupSize(32)))
                .getMessage();
        assertTrue(message.contains("Leave groupSize out"), message);
    }

    @Kernel
    static void powers(TileItem it, FloatView2 a, int rounds, FloatView2 out) {
        FloatTile x = it.load(a, 0, 0, 32, 32);
        for (int i = 0; i < rounds; i++) {
            x = it.full(32, 32, 0).mma(x, it.load(a, 0, 0, 32, 32));
            FloatTile old = x;
            x = it.full(32, 32, 1).mma(it.load(a, 0, 0, 32, 32), old);
            x = x.mma(x, x);
        }
        it.store(out, 0, 0, x);
    }

    @DeviceTest
    void aProductMayReplaceItsOwnFactor(Device device) {
        assertMatchesReference(device, on -> {
            FloatView2 out = Lie.DENSE.floats(on, 2, 20, 20);
            OperationsTestKernels.powers(on, Range.ofGroups(1), Lie.DENSE.floats(on, 1, 20, 20), 2, out);
            return List.of(out.array());
        });
    }
}
