package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/** What each {@code int} and {@code long} atomic returns and leaves, in global and local memory. */
class IntegerAtomicsTest {
    private static void model(long a, long b, LongUnaryOperator wrap, LongConsumer out) {
        long[] updated = {a + b, Math.min(a, b), Math.max(a, b), a & b, a | b, a ^ b, b, a == b ? 7 : a, a == b ? 7 : a
        };
        for (int memory = 0; memory < 2; memory++) {
            for (int operation = 0; operation < updated.length; operation++) {
                out.accept(operation == 8 ? bits(a == b) : a);
                out.accept(wrap.applyAsLong(updated[operation]));
            }
        }
    }

    private static void onInt(IntArray cells, long i, int a, int b, LongConsumer out) {
        for (int operation = 0; operation < 9; operation++) {
            cells.set(i, a);
            out.accept(
                    switch (operation) {
                        case 0 -> cells.atomicAdd(i, b);
                        case 1 -> cells.atomicMin(i, b);
                        case 2 -> cells.atomicMax(i, b);
                        case 3 -> cells.atomicAnd(i, b);
                        case 4 -> cells.atomicOr(i, b);
                        case 5 -> cells.atomicXor(i, b);
                        case 6 -> cells.atomicExchange(i, b);
                        case 7 -> cells.atomicCompareAndExchange(i, b, 7);
                        default -> bits(cells.atomicCompareAndSet(i, b, 7));
                    });
            out.accept(cells.get(i));
        }
    }

    @Kernel(groupSize = 32)
    static void ints(GroupItem it, LongArray operands, LongArray results, IntArray global) {
        IntArray local = it.localInts(32);
        if (it.inRange()) {
            Probes.ints(it, operands, results, (a, b, out) -> {
                onInt(global, it.index(), a, b, out);
                onInt(local, it.localIndex(), a, b, out);
            });
        }
    }

    @DeviceTest
    void ints(Device device) {
        IntArray cells = IntArray.allocate(device, 1 << 14).slice(3, 1 << 14);
        Jvm.agreesOnInts(
                device,
                (on, range, operands, results) -> IntegerAtomicsTestKernels.ints(on, range, operands, results, cells),
                (a, b, out) -> model(a, b, value -> (int) value, out),
                Edges.ints());
    }

    private static void onLong(LongArray cells, long i, long a, long b, LongConsumer out) {
        for (int operation = 0; operation < 9; operation++) {
            cells.set(i, a);
            out.accept(
                    switch (operation) {
                        case 0 -> cells.atomicAdd(i, b);
                        case 1 -> cells.atomicMin(i, b);
                        case 2 -> cells.atomicMax(i, b);
                        case 3 -> cells.atomicAnd(i, b);
                        case 4 -> cells.atomicOr(i, b);
                        case 5 -> cells.atomicXor(i, b);
                        case 6 -> cells.atomicExchange(i, b);
                        case 7 -> cells.atomicCompareAndExchange(i, b, 7);
                        default -> bits(cells.atomicCompareAndSet(i, b, 7));
                    });
            out.accept(cells.get(i));
        }
    }

    @Kernel(groupSize = 32)
    static void longs(GroupItem it, LongArray operands, LongArray results, LongArray global) {
        LongArray local = it.localLongs(32);
        if (it.inRange()) {
            Probes.longs(it, operands, results, (a, b, out) -> {
                onLong(global, it.index(), a, b, out);
                onLong(local, it.localIndex(), a, b, out);
            });
        }
    }

    @DeviceTest
    void longs(Device device) {
        Needs.int64Atomics(device);
        LongArray cells = LongArray.allocate(device, 1 << 14).slice(3, 1 << 14);
        Jvm.agreesOnLongs(
                device,
                (on, range, operands, results) -> IntegerAtomicsTestKernels.longs(on, range, operands, results, cells),
                (a, b, out) -> model(a, b, value -> value, out),
                Edges.longs());
    }
}
