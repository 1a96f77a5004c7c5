package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.F32;
import dev.weft.F64;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LaunchGraph;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.Real;
import dev.weft.Specialize;
import dev.weft.Specialized;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.IntBinaryOperator;

/** A template runs with what a factory returns, and the factory's parameters are arguments of the launch. */
class TemplatesTest {
    interface Step {
        int after(int value);
    }

    interface Rhs<R extends Real<R>> {
        R at(R y);
    }

    interface Update<T> {
        T of(T element);
    }

    record Stencil(int width, IntBinaryOperator combine, Step finish) {}

    record Window(int width) {}

    record Particle(int place, int speed) {}

    static final class Counter implements Step {
        private int calls;

        @Override
        public int after(int value) {
            return value + ++calls;
        }
    }

    @Kernel
    static void once(WorkItem it, Step step, IntArray x) {
        x.set(it.index(), step.after(x.get(it.index())));
    }

    @Kernel
    static void repeat(WorkItem it, IntArray x, Step step, int times) {
        for (int i = 0; i < times; i++) {
            x.set(it.index(), step.after(x.get(it.index())));
        }
    }

    @Specialize
    static Step affine(int a, int b) {
        return x -> a * x + b;
    }

    /** Its lambda has the descriptor and the captures of the one above. */
    @Specialize
    static Step swapped(int a, int b) {
        return x -> b * x + a;
    }

    @DeviceTest
    void eachTemplateIsCompiledForEachFactory(Device device) {
        IntArray x = IntArray.of(device, new int[] {1, 2});
        TemplatesTestKernels.once(device, Range.over(x), TemplatesTestKernels.affine(2, 3), x);
        assertArrayEquals(new int[] {5, 7}, x.toArray());
        TemplatesTestKernels.repeat(device, Range.over(x), x, TemplatesTestKernels.swapped(2, 3), 2);
        assertArrayEquals(new int[] {53, 71}, x.toArray());
        assertEquals(32, TemplatesTestKernels.swapped(2, 3).get().after(10));
    }

    @DeviceTest
    void aRecordedLaunchKeepsTheFactorysArguments(Device device) {
        IntArray x = IntArray.of(device, new int[] {1});
        try (LaunchGraph graph = LaunchGraph.record(
                device, queue -> TemplatesTestKernels.once(queue, Range.of(1), TemplatesTestKernels.affine(2, 1), x))) {
            device.defaultQueue().replay(graph);
            device.defaultQueue().replay(graph);
        }
        assertEquals(7, x.get(0));
    }

    @Specialize
    static Step lookUp(IntArray table, IntArray offsets) {
        return x -> table.get(x) + (offsets == null ? 0 : offsets.get(x));
    }

    @DeviceTest
    void aFactoryTakesArrays(Device device) {
        IntArray table = IntArray.of(device, new int[] {2, 0, 1});
        IntArray x = IntArray.of(device, new int[] {0, 1});
        TemplatesTestKernels.repeat(device, Range.over(x), x, TemplatesTestKernels.lookUp(table, null), 2);
        assertArrayEquals(new int[] {1, 2}, x.toArray());
        TemplatesTestKernels.once(device, Range.over(x), TemplatesTestKernels.lookUp(table, table), x);
        assertArrayEquals(new int[] {0, 2}, x.toArray());
    }

    @DeviceTest
    void aFaultNamesTheFactoryAndItsLine(Device device) {
        Specialized<Step> step = TemplatesTestKernels.lookUp(IntArray.allocate(device, 3), null);
        TemplatesTestKernels.once(device, Range.of(1), step, IntArray.of(device, new int[] {7}));
        KernelException fault = Faults.next(device, "index 7");
        Faults.assertIndex(fault, 7, 3);
        assertEquals(Faults.lineOnHost(() -> step.get().after(7)), fault.line());
        assertTrue(fault.getMessage().contains("TemplatesTest.once<TemplatesTest.lookUp>"), fault::getMessage);
    }

    @Specialize
    static Step counting() {
        return new Counter();
    }

    @DeviceTest
    void eachItemCallsTheFactory(Device device) {
        IntArray x = IntArray.of(device, new int[] {10, 20, 30});
        TemplatesTestKernels.repeat(device, Range.over(x), x, TemplatesTestKernels.counting(), 3);
        assertArrayEquals(new int[] {16, 26, 36}, x.toArray());
    }

    @Kernel
    static void slide(WorkItem it, Stencil stencil, IntArray x, IntArray out) {
        int[] window = new int[stencil.width()];
        for (int i = 0; i < window.length; i++) {
            window[i] = x.get(it.index() + i);
        }
        int result = window[0];
        for (int i = 1; i < window.length; i++) {
            result = stencil.combine().applyAsInt(result, window[i]);
        }
        out.set(it.index(), stencil.finish().after(result));
    }

    @Specialize
    static Stencil greatestOfThree(int scale) {
        return new Stencil(3, Math::max, affine(scale, 0));
    }

    @DeviceTest
    void aConstantOfTheSpecialisationSizesAPrivateArray(Device device) {
        Specialized<Stencil> stencil = TemplatesTestKernels.greatestOfThree(10);
        IntArray x = IntArray.of(device, new int[] {3, 1, 2, 0, 9});
        IntArray out = IntArray.allocate(device, x.length() - stencil.get().width() + 1);
        TemplatesTestKernels.slide(device, Range.over(out), stencil, x, out);
        assertArrayEquals(new int[] {30, 20, 90}, out.toArray());
    }

    @Kernel(groupSize = 4)
    static void rotate(GroupItem it, @Specialize Window window, IntArray x) {
        IntArray shared = it.localInts(it.groupSize() + window.width());
        shared.set(it.localIndex() + window.width(), x.get(it.index()));
        it.barrier();
        x.set(it.index(), shared.get(it.localIndex()));
    }

    @Specialize
    static Window twice(int width) {
        return new Window(2 * width);
    }

    @DeviceTest
    void aRecordOfNumbersMayBeSpecialised(Device device) {
        IntArray x = IntArray.of(device, new int[] {1, 2, 3, 4});
        TemplatesTestKernels.rotate(device, Range.over(x), TemplatesTestKernels.twice(1), x);
        assertArrayEquals(new int[] {0, 0, 1, 2}, x.toArray());
        assertEquals(
                4,
                TemplatesTestKernels.rotatePlan(device, TemplatesTestKernels.twice(1))
                        .groupSizeX());
    }

    @Kernel
    static <R extends Real<R>> void euler(WorkItem it, Rhs<R> f, NumArray<R> y) {
        R now = y.load(it.index());
        y.store(it.index(), now.plus(f.at(now).times(0.1)));
    }

    @Specialize
    static <R extends Real<R>> Rhs<R> decay(R rate) {
        return y -> rate.negate().times(y);
    }

    @Specialize
    static Rhs<F32> square() {
        return y -> new F32(y.value() * y.value());
    }

    @DeviceTest
    void aTemplateAndItsFactoryMayBeGeneric(Device device) {
        FloatArray floats = FloatArray.of(device, new float[] {0.7f});
        TemplatesTestKernels.euler(device, Range.of(1), TemplatesTestKernels.decay(new F32(0.3f)), floats);
        float decayed = 0.7f + -0.3f * 0.7f * 0.1f;
        assertEquals(decayed, floats.get(0));
        TemplatesTestKernels.euler(device, Range.of(1), TemplatesTestKernels.square(), floats);
        assertEquals(decayed + decayed * decayed * 0.1f, floats.get(0));

        Needs.fp64(device);
        DoubleArray doubles = DoubleArray.of(device, new double[] {0.7});
        TemplatesTestKernels.euler(device, Range.of(1), TemplatesTestKernels.decay(new F64(0.3)), doubles);
        assertEquals(0.7 + -0.3 * 0.7 * 0.1, doubles.get(0));
    }

    @Kernel
    static <T extends Record> void update(WorkItem it, Update<T> update, StructArray<T> elements) {
        elements.set(it.index(), update.of(elements.get(it.index())));
    }

    @Specialize
    static Update<Particle> drift(int time) {
        return particle -> new Particle(particle.place() + time * particle.speed(), particle.speed());
    }

    @DeviceTest
    void theFactoryChoosesTheRecordInAnArray(Device device) {
        StructArray<Particle> particles = StructArray.of(device, new Particle[] {new Particle(1, 2)});
        TemplatesTestKernels.update(device, Range.over(particles), TemplatesTestKernels.drift(5), particles);
        assertEquals(new Particle(11, 2), particles.get(0));
    }
}
