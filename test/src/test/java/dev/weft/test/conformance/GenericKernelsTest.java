package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.BF16;
import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.F16;
import dev.weft.F32;
import dev.weft.F64;
import dev.weft.FloatArray;
import dev.weft.FloatLike;
import dev.weft.FloatLikeArray;
import dev.weft.FloatLikeView2;
import dev.weft.FloatMath;
import dev.weft.Fp64;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.I16;
import dev.weft.I32;
import dev.weft.I64;
import dev.weft.I8;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.NumView2;
import dev.weft.Range;
import dev.weft.Real;
import dev.weft.Summand;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** A generic kernel has code for each number type, and its launcher runs the one that its arguments have. */
class GenericKernelsTest {
    private static final F32 FLOAT = new F32(0);
    private static final F64 DOUBLE = new F64(0);
    private static final int RESULTS = 24;

    record Grid<R extends Real<R>>(NumView2<R> now, NumView2<R> next, R rate) {}

    @Kernel
    static <F extends FloatLike<F>> void addTransposed(
            WorkItem it, FloatLikeView2<F> x, FloatLikeArray<F> bias, FloatLikeView2<F> out) {
        float sum = x.transposed().get(it.y(), it.x()) + (bias == null ? 0 : bias.get(it.x()));
        out.set(it.y(), it.x(), sum / 3);
    }

    @DeviceTest
    void floatsHalvesAndBFloat16sShareAKernel(Device device) {
        addsTransposed(device, FLOAT);
        addsTransposed(device, F16.of(0));
        addsTransposed(device, BF16.of(0));
    }

    private static <F extends FloatLike<F>> void addsTransposed(Device device, F like) {
        FloatLikeArray<F> x = FloatLikeArray.allocate(device, like, 6);
        FloatLikeArray<F> bias = FloatLikeArray.allocate(device, like, 3);
        FloatLikeArray<F> out = FloatLikeArray.allocate(device, like, 6);
        x.copyFrom(new float[] {1, 2, 3, 4, 5, 6});
        bias.fill(like.valueOf(10));
        float[] transposed = {1, 3, 5, 2, 4, 6};
        for (int added : new int[] {0, 10}) {
            GenericKernelsTestKernels.addTransposed(
                    device, Range.of(3, 2), x.view(3, 2), added == 0 ? null : bias, out.view(2, 3));
            float[] results = out.toArray();
            for (int i = 0; i < results.length; i++) {
                assertEquals(like.valueOf((transposed[i] + added) / 3).floatValue(), results[i]);
            }
        }
    }

    @Kernel
    static <R extends Real<R>> void diffuse(WorkItem it, Grid<R> grid) {
        int i = it.y() + 1;
        int j = it.x() + 1;
        NumView2<R> u = grid.now();
        R around =
                u.load(i - 1, j).plus(u.load(i + 1, j)).plus(u.load(i, j - 1)).plus(u.load(i, j + 1));
        R change = grid.rate().times(around.minus(u.load(i, j).times(4)));
        grid.next()
                .store(i, j, u.load(i, j).plus(change).times(0.1).div(j).abs().sqrt());
    }

    private static <R extends Real<R>> R diffused(Device device, NumArray<R> u, R rate) {
        NumArray<R> next = NumArray.allocate(device, rate, 12);
        GenericKernelsTestKernels.diffuse(device, Range.of(2, 1), new Grid<>(u.view(3, 4), next.view(3, 4), rate));
        return next.load(6);
    }

    @DeviceTest
    void oneSolverRunsInFloat(Device device) {
        float[] u = {0, 0, 0.3f, 0, 0, 0.7f, 1.1f, 1.9f, 0, 0, 2.3f, 0};
        float next = (u[6] + 0.2f * (u[2] + u[10] + u[5] + u[7] - u[6] * 4)) * 0.1f / 2;
        assertEquals(new F32(FloatMath.sqrt(next)), diffused(device, FloatArray.of(device, u), new F32(0.2f)));
    }

    @DeviceTest
    void andInDouble(Device device) {
        Needs.fp64(device);
        double[] u = {0, 0, 0.3, 0, 0, 0.7, 1.1, 1.9, 0, 0, 2.3, 0};
        double next = (u[6] + 0.2 * (u[2] + u[10] + u[5] + u[7] - u[6] * 4)) * 0.1 / 2;
        assertEquals(new F64(Math.sqrt(next)), diffused(device, DoubleArray.of(device, u), new F64(0.2)));
    }

    private static <N extends Num<N>> void operations(N a, N b, LongConsumer out) {
        N[] results = a.repeat(13);
        results[1] = a.plus(b);
        results[2] = a.minus(b);
        results[3] = a.times(b);
        results[4] = b.equalTo(b.valueOf(0)) ? b : a.div(b);
        results[5] = a.negate();
        results[6] = a.abs();
        results[7] = a.min(b);
        results[8] = a.max(b);
        results[9] = a.least();
        results[10] = a.greatest();
        results[11] = a.valueOf(b.longValue() + 200);
        results[12] = a.valueOf(b.floatValue() * 1.7f);
        for (N result : results) {
            out.accept(result.isNaN() ? 1 : result.toBits());
        }
        out.accept(Probes.bits(a.lessThan(b)) + 2 * Probes.bits(a.atMost(b)));
        out.accept(Probes.bits(a.greaterThan(b)) + 2 * Probes.bits(a.atLeast(b)));
        out.accept(a.intValue());
        out.accept(a.bytes());
    }

    @Kernel
    static <N extends Num<N>> void operate(WorkItem it, NumArray<N> operands, LongArray out) {
        long[] next = {it.index() * RESULTS};
        operations(operands.load(it.x()), operands.load(it.y()), result -> out.set(next[0]++, result));
    }

    @DeviceTest
    void eachTypeComputesAsOnTheHost(Device device) {
        Needs.exactFloats(device);
        operates(device, new I8((byte) 0));
        operates(device, new I16((short) 0));
        operates(device, new I32(0));
        operates(device, new I64(0));
        operates(device, F16.of(0));
        operates(device, BF16.of(0));
        operates(device, FLOAT);
        if (device.info().fp64() != Fp64.NONE) {
            operates(device, DOUBLE);
        }
    }

    private static <N extends Num<N>> void operates(Device device, N like) {
        List<N> edges = new ArrayList<>(List.of(like.least(), like.greatest(), like.fromBits(1), like.fromBits(-1)));
        for (double value : new double[] {0, -0.0, 1, -3, 0.3, 100.7, 30_000}) {
            edges.add(like.valueOf(value));
        }
        int count = edges.size();
        NumArray<N> operands = NumArray.allocate(device, like, count);
        long[] expected = new long[count * count * RESULTS];
        for (int i = 0; i < count * count; i++) {
            int[] next = {i * RESULTS};
            operations(edges.get(i % count), edges.get(i / count), result -> expected[next[0]++] = result);
        }
        for (int i = 0; i < count; i++) {
            operands.store(i, edges.get(i));
        }
        LongArray out = LongArray.allocate(device, expected.length);
        GenericKernelsTestKernels.operate(device, Range.of(count, count), operands, out);
        assertArrayEquals(expected, out.toArray(), like::toString);
    }

    @Kernel(groupSize = 8)
    static <N extends Summand<N, S>, S extends Summand<S, S>> void mirroredSums(
            GroupItem it, NumArray<N> x, NumArray<S> sums) {
        NumArray<N> shared = it.localArray(x.zero(), it.groupSize());
        shared.store(it.localIndex(), x.load(it.index()));
        it.barrier();
        S mine = shared.load(it.groupSize() - 1 - it.localIndex()).widen();
        sums.store(it.index(), it.inclusiveScan(mine, Num::plus));
    }

    @DeviceTest
    void aGroupSharesNumbersAndSumsThemInAWiderType(Device device) {
        sumsMirrored(device, new I8((byte) 100));
        sumsMirrored(device, BF16.of(100));
    }

    private static <N extends Summand<N, S>, S extends Summand<S, S>> void sumsMirrored(Device device, N first) {
        NumArray<N> x = NumArray.allocate(device, first, 8);
        NumArray<S> sums = NumArray.allocate(device, first.widen(), 8);
        for (int i = 0; i < 8; i++) {
            x.store(i, first.valueOf(100 + i));
        }
        GenericKernelsTestKernels.mirroredSums(device, Range.of(8), x, sums);
        assertEquals(107, sums.load(0).intValue());
        assertEquals(107 + 106, sums.load(1).intValue());
        assertEquals(828, sums.load(7).intValue());
    }

    @Kernel(groupSize = 2)
    static <F extends FloatLike<F>> void swap(GroupItem it, FloatLikeArray<F> x, long last) {
        FloatLikeArray<F> shared = it.localArray(x.zero(), 2);
        shared.set(it.localIndex(), x.get(it.index() * last));
        it.barrier();
        x.set(it.index(), x instanceof HalfArray ? -shared.get(1 - it.localIndex()) : shared.get(1 - it.localIndex()));
    }

    @DeviceTest
    void aKernelMayAskWhichTypeItHas(Device device) {
        HalfArray halves = HalfArray.of(device, new float[] {1, 2});
        FloatArray floats = FloatArray.of(device, new float[] {1, 2});
        GenericKernelsTestKernels.swap(device, Range.of(2), halves, 1);
        GenericKernelsTestKernels.swap(device, Range.of(2), floats, 1);
        assertArrayEquals(new float[] {-2, -1}, halves.toArray());
        assertArrayEquals(new float[] {2, 1}, floats.toArray());
        assertEquals(2, GenericKernelsTestKernels.swapPlan(device, halves).groupSizeX());
    }

    @Kernel
    @SafeVarargs
    static <F extends FloatLike<F>> void firsts(WorkItem it, FloatArray out, FloatLikeArray<F>... all) {
        out.set(it.index(), it.x() < all.length ? all[it.x()].get(0) : -1);
    }

    @DeviceTest
    void arraysOfVariableArityChooseTheInstance(Device device) {
        FloatArray out = FloatArray.allocate(device, 2);
        GenericKernelsTestKernels.firsts(device, Range.of(2), out, HalfArray.of(device, new float[] {3}));
        assertArrayEquals(new float[] {3, -1}, out.toArray());
        String message = assertThrows(
                        IllegalArgumentException.class,
                        () -> GenericKernelsTestKernels.<F32>firsts(device, Range.of(2), out))
                .getMessage();
        assertTrue(message.contains("all of one type are null or absent"), message);
    }

    @DeviceTest
    void aFaultNamesTheInstance(Device device) {
        GenericKernelsTestKernels.swap(device, Range.of(2), HalfArray.allocate(device, 2), 5);
        KernelException fault = Faults.next(device, "index 5");
        Faults.assertIndex(fault, 5, 2);
        assertTrue(fault.getMessage().contains("GenericKernelsTest.swap<F16>"), fault::getMessage);
    }

    @DeviceTest
    @SuppressWarnings("unchecked")
    void typesThatAnUncheckedCastHasMixedAreRefused(Device device) {
        FloatArray floats = FloatArray.allocate(device, 1);
        FloatLikeArray<F32> halves = (FloatLikeArray<F32>) (FloatLikeArray<?>) HalfArray.allocate(device, 1);
        assertThrows(
                IllegalArgumentException.class,
                () -> GenericKernelsTestKernels.addTransposed(
                        device, Range.of(1), floats.view(1, 1), halves, floats.view(1, 1)));
    }
}
