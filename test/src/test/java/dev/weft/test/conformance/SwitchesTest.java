package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Both forms of {@code switch}, as statements and as expressions. */
class SwitchesTest {
    private static final int NAMED = 6 * 7;

    @SuppressWarnings("fallthrough") // The old form is the subject.
    private static void onSparseCases(int a, int b, LongConsumer out) {
        long hash = 0;
        scan:
        for (int step = 0; step < 3; step++) {
            switch (step == 1 ? b : a + step) {
                case Integer.MIN_VALUE:
                    hash += 1;
                case -65_536:
                case -129:
                    hash = hash * 3 + 2;
                    break;
                case -31:
                    continue;
                case -3:
                    hash += 3;
                case -1:
                    if (b < 0) {
                        break;
                    }
                case 0:
                    int declaredHere = b * 5;
                    hash += declaredHere;
                    continue;
                case 2:
                    declaredHere = 11;
                    hash += declaredHere;
                default:
                    hash = hash * 5 + 4;
                case 5:
                    hash ^= 0x55;
                    break;
                case 7:
                    break scan;
                case 16:
                    for (int i = 0; i < 4; i++) {
                        if (i == (b & 3)) {
                            break;
                        }
                        hash += 100;
                    }
                case 33:
                case NAMED:
                case 64:
                    hash -= 6;
                    break;
                case 127:
                    return;
                case 256:
                    hash <<= 2;
                case 32_768:
                    hash += 7;
                    continue scan;
                case 50_000:
                case 1 << 30:
                    hash = ~hash;
                case Integer.MAX_VALUE:
                    hash += 8;
            }
            hash = hash * 31 + step;
        }
        out.accept(hash);
    }

    @Kernel
    static void sparseCases(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, SwitchesTest::onSparseCases);
    }

    @DeviceTest
    void sparseCasesFallThroughAndJump(Device device) {
        Jvm.agreesOnInts(device, SwitchesTestKernels::sparseCases, SwitchesTest::onSparseCases, Edges.ints());
    }

    // An expression may assign, and may fall through as well.
    @SuppressWarnings({"fallthrough", "AssignmentExpression", "TraditionalSwitchExpression"})
    private static void onArrows(int a, int b, LongConsumer out) {
        int x = a;
        switch (x++) {
            case 1, 2, 3 -> x *= 10;
            case 4 -> {
                if (b > 4) {
                    break;
                }
                x = -x;
            }
            case 5 -> {
                switch (b) {
                    case 0 -> x = 77;
                    default -> x += b;
                }
            }
            default -> {}
        }
        out.accept(x);

        out.accept(x
                + switch (b) {
                    case 0 -> x = 5;
                    case 1, 2 -> {
                        for (int i = 0; i < 9; i++) {
                            if (i == a) {
                                yield i * i;
                            }
                        }
                        yield -1;
                    }
                    default ->
                        switch ((char) ('a' + a)) {
                            case 'a', 'e' -> 100;
                            default -> 200;
                        };
                }
                + x);

        float real = switch ((byte) (a * 64)) {
            case -128:
                x += 2;
            case 64:
                yield x;
            default:
                yield 0.5f;
        };
        out.accept(bits(real));
        out.accept(bits(a > b
                && switch ((short) b) {
                    case 3 -> ++x > 0;
                    default -> false;
                }));
        out.accept(x);
    }

    @Kernel
    static void arrows(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, SwitchesTest::onArrows);
    }

    @DeviceTest
    void arrowsAndExpressions(Device device) {
        Jvm.agreesOnInts(device, SwitchesTestKernels::arrows, SwitchesTest::onArrows, Edges.smallInts());
    }
}
