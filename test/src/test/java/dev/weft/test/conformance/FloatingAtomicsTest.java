package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** What each {@code float} and {@code double} atomic returns and leaves, NaN, -0 and subnormals included. */
class FloatingAtomicsTest {
    private static void model(long old, LongConsumer out, long... updated) {
        for (int memory = 0; memory < 2; memory++) {
            for (long value : updated) {
                out.accept(old);
                out.accept(value);
            }
        }
    }

    private static void onFloat(FloatArray cells, long i, float a, float b, LongConsumer out) {
        for (int operation = 0; operation < 4; operation++) {
            cells.set(i, a);
            float old = switch (operation) {
                case 0 -> cells.atomicAdd(i, b);
                case 1 -> cells.atomicMin(i, b);
                case 2 -> cells.atomicMax(i, b);
                default -> cells.atomicExchange(i, b);
            };
            out.accept(bits(old));
            out.accept(bits(cells.get(i)));
        }
    }

    @Kernel(groupSize = 32)
    static void floats(GroupItem it, LongArray operands, LongArray results, FloatArray global) {
        FloatArray local = it.localFloats(32);
        if (it.inRange()) {
            Probes.floats(it, operands, results, (a, b, out) -> {
                onFloat(global, it.index(), a, b, out);
                onFloat(local, it.localIndex(), a, b, out);
            });
        }
    }

    @DeviceTest
    void floats(Device device) {
        FloatArray cells = FloatArray.allocate(device, 1 << 14);
        Jvm.agreesOnFloats(
                device,
                (on, range, operands, results) ->
                        FloatingAtomicsTestKernels.floats(on, range, operands, results, cells),
                (a, b, out) -> model(bits(a), out, bits(a + b), bits(Math.min(a, b)), bits(Math.max(a, b)), bits(b)),
                Edges.floats());
    }

    private static void onDouble(DoubleArray cells, long i, double a, double b, LongConsumer out) {
        for (int operation = 0; operation < 4; operation++) {
            cells.set(i, a);
            double old = switch (operation) {
                case 0 -> cells.atomicAdd(i, b);
                case 1 -> cells.atomicMin(i, b);
                case 2 -> cells.atomicMax(i, b);
                default -> cells.atomicExchange(i, b);
            };
            out.accept(bits(old));
            out.accept(bits(cells.get(i)));
        }
    }

    @Kernel(groupSize = 32)
    static void doubles(GroupItem it, LongArray operands, LongArray results, DoubleArray global) {
        DoubleArray local = it.localDoubles(32);
        if (it.inRange()) {
            Probes.doubles(it, operands, results, (a, b, out) -> {
                onDouble(global, it.index(), a, b, out);
                onDouble(local, it.localIndex(), a, b, out);
            });
        }
    }

    @DeviceTest
    void doubles(Device device) {
        Needs.int64Atomics(device);
        DoubleArray cells = DoubleArray.allocate(device, 1 << 14);
        Jvm.agreesOnDoubles(
                device,
                (on, range, operands, results) ->
                        FloatingAtomicsTestKernels.doubles(on, range, operands, results, cells),
                (a, b, out) -> model(bits(a), out, bits(a + b), bits(Math.min(a, b)), bits(Math.max(a, b)), bits(b)),
                Edges.doubles());
    }
}
