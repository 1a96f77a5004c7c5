package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** A {@code ?:} or {@code switch} of integers and floating point gives what javac's byte code does, not the JLS. */
@SuppressWarnings({
    "UnnecessaryParentheses",
    "OperatorPrecedence",
    "ComplexBooleanConstant",
    "lossy-conversions",
    "AssignmentExpression",
    "NarrowingCompoundAssignment",
    "TraditionalSwitchExpression",
    "ShortCircuitBoolean"
})
class MixedChoicesTest {
    /** Odd and even, to take each arm, with more digits than a {@code float} or a {@code double} has. */
    private static final long[] VALUES = {
        0,
        1,
        (1 << 24) + 1,
        -(1 << 25) - 2,
        Integer.MAX_VALUE,
        (1L << 53) + 1,
        (1L << 60) + (1 << 30) + 2,
        Long.MAX_VALUE
    };

    private static final boolean OFF = false;
    private static final int LARGE = (1 << 24) + 1;
    private static final double FOLDED = returned(true, LARGE, 1);
    private static final double INITIALISED = same(1) > 0 ? LARGE : 1f;
    private static final double[] TABLE = {same(1) > 0 ? LARGE : 1f, (same(1) > 0 ? LARGE : 1f), true ? LARGE : 1f};

    sealed interface Sided permits Side {}

    enum Side implements Sided {
        LEFT,
        RIGHT
    }

    record Held(double value) {}

    static double same(double value) {
        return value;
    }

    static <T> T itself(T value) {
        return value;
    }

    static double last(double... values) {
        return values[values.length - 1];
    }

    static double returned(boolean c, int i, float f) {
        return c ? i : f;
    }

    static double returnedInBrackets(boolean c, int i, float f) {
        return (c ? i : f);
    }

    static void contexts(long a, long b, LongConsumer out) {
        boolean c = (b & 1) == 1;
        int i = (int) a;
        float f = b;
        double declared = c ? i : f;
        out.accept(bits(declared));
        out.accept(bits(declared = c ? a : f));
        out.accept(bits(declared = (c ? a : f)));
        out.accept(bits(declared -= c ? i : f));
        out.accept(bits(declared *= (c ? i : f)));
        Double boxed = 0.0;
        boxed += c ? i : f;
        out.accept(bits(boxed));
        long whole = 0;
        whole += c ? i : f;
        out.accept(whole);
        out.accept(bits(same(c ? i : f)));
        out.accept(bits(same((c ? i : f))));
        out.accept(bits(Math.max(c ? i : f, 0.0)));
        out.accept(bits(last(0, c ? i : f)));
        out.accept(bits(new Held(c ? i : f).value()));
        out.accept(bits(returned(c, i, f)));
        out.accept(bits(returnedInBrackets(c, i, f)));
        double[] elements = {c ? i : f, (c ? i : f), 0};
        elements[2] = c ? a : f;
        for (double element : elements) {
            out.accept(bits(element));
        }
        IntToDoubleFunction lambda = x -> c ? x : f;
        out.accept(bits(lambda.applyAsDouble(i)));
        DoubleSupplier block = () -> {
            return c ? i : f;
        };
        out.accept(bits(block.getAsDouble()));
        Supplier<Float> boxing = () -> c ? i : f;
        out.accept(bits(same(boxing.get())));
        out.accept(bits(same(c ? (Integer) i : (Float) f)));
        out.accept(bits(same(c ? itself(i) : f)));
        out.accept(bits(same(itself(c ? i : f))));
        out.accept(bits(same(c ? (float) i : f)));
        out.accept((long) (c ? i : f));
        out.accept(bits((c ? i : f) + 0.0));
        out.accept(bits(same(c ? i : b > 1 ? a : f)));
        out.accept(bits(same(b > 1 ? c ? i : f : 0.5)));
        out.accept(bits(same(b > 1 ? (c ? i : f) : a)));
    }

    @Kernel
    static void contextsKernel(WorkItem it, LongArray operands, LongArray results) {
        Probes.longs(it, operands, results, MixedChoicesTest::contexts);
    }

    @DeviceTest
    void aConditionalInEachContext(Device device) {
        Needs.fp64(device);
        Jvm.agreesOnLongs(device, MixedChoicesTestKernels::contextsKernel, MixedChoicesTest::contexts, VALUES);
    }

    static void switches(long a, long b, LongConsumer out) {
        int s = (int) b & 1;
        int i = (int) a;
        float f = b;
        double d = b;
        Side side = s == 0 ? Side.LEFT : Side.RIGHT;
        Sided sided = side;
        out.accept((long)
                switch (s) {
                    case 0 -> a;
                    default -> d;
                });
        out.accept((long)
                (switch (s) {
                    case 0 -> a;
                    default -> d;
                }));
        out.accept((int)
                switch (s) {
                    case 0 -> a;
                    default -> d;
                });
        out.accept((byte)
                switch (s) {
                    case 0 -> i;
                    default -> f;
                });
        out.accept((char)
                switch (s) {
                    case 0:
                        yield i;
                    default:
                        yield f;
                });
        out.accept((int)
                switch (s) {
                    case 0 -> 1L << 40;
                    default -> f;
                });
        out.accept(bits((float)
                switch (s) {
                    case 0 -> a;
                    default -> d;
                }));
        out.accept(bits(switch (s) {
                    case 0 -> i;
                    default -> f;
                }
                + 0.0));
        out.accept(bits(1.0
                * switch (s) {
                    case 0 -> i;
                    default -> f;
                }));
        out.accept(bits(1.0
                * (switch (s) {
                    case 0 -> i;
                    default -> f;
                })));
        out.accept(bits(1.0
                * -switch (s) {
                    case 0 -> i;
                    default -> f;
                }));
        out.accept(bits(switch (s) {
                    case 0 -> i;
                    default -> f;
                }
                == (double) i));
        double sum = 0;
        sum += switch (s) {
            case 0 -> {
                if (a > 1) {
                    yield a;
                }
                yield i;
            }
            default -> f;
        };
        out.accept(bits(sum));
        out.accept(bits(same(
                switch (s) {
                    case 0 -> a > 1 ? i : f;
                    default -> (a > 1 ? i : f);
                })));
        out.accept(bits(same(
                a > 1
                        ? switch (s) {
                            case 0 -> i;
                            default -> f;
                        }
                        : f)));
        out.accept((long)
                switch (s) {
                    case 0 -> a > 1 ? i : f;
                    default -> d;
                });
        out.accept((long)
                switch (s) {
                    case 0 -> {
                        float g = switch (i) {
                            case 1 -> f;
                            default -> i;
                        };
                        yield g;
                    }
                    default -> a;
                });
        out.accept((long)
                (switch (side) {
                    case LEFT -> i;
                    case RIGHT -> f;
                }));
        out.accept(bits(((switch (side) {
                    case LEFT -> i;
                    default -> f;
                }))
                + 0.0));
        out.accept((long)
                (switch ((Integer) s) {
                    case 0 -> i;
                    default -> f;
                }));
        out.accept((long)
                switch ((Integer) s) {
                    case 0 -> i;
                    default -> f;
                });
        out.accept((long)
                switch (sided) {
                    case Side.LEFT -> i;
                    case Side.RIGHT -> f;
                });
    }

    @Kernel
    static void switchesKernel(WorkItem it, LongArray operands, LongArray results) {
        Probes.longs(it, operands, results, MixedChoicesTest::switches);
    }

    @DeviceTest
    void aSwitchInEachContext(Device device) {
        Needs.fp64(device);
        Jvm.agreesOnLongs(device, MixedChoicesTestKernels::switchesKernel, MixedChoicesTest::switches, VALUES);
    }

    static void constants(long a, long b, LongConsumer out) {
        boolean c = (b & 1) == 1;
        int i = (int) a;
        float f = b;
        final int local = 3;
        boolean on = true;
        out.accept(bits(FOLDED));
        out.accept(bits(INITIALISED));
        out.accept(bits(TABLE[(int) (a & 0xFF) % 3]));
        out.accept(bits(same(c ? LARGE : f)));
        out.accept(bits(same(c ? -LARGE * 3 : 1f)));
        out.accept(bits(same(c ? 1 : f)));
        out.accept(bits(same(true ? LARGE : 1f)));
        out.accept(bits(same(true ? i : f)));
        out.accept(bits(same(on ? i : f)));
        out.accept(bits(same(!OFF ? i : f)));
        out.accept(bits(same(MixedChoicesTest.LARGE % 2 < local ? i : f)));
        out.accept(bits(same((byte) 200 > 0.5 ? f : i)));
        out.accept(bits(same(OFF && c ? f : i)));
        out.accept(bits(same(c && OFF ? f : i)));
        out.accept(bits(same(!OFF && c ? f : i)));
        out.accept(bits(same((!OFF || c) ? i : f)));
        out.accept(bits(same(!(OFF && c) ? i : f)));
        out.accept(bits(same((!(OFF && c)) ? i : f)));
        out.accept(bits(same((OFF ? c : true) ? i : f)));
        out.accept(bits(same(OFF & c ? f : i)));
        out.accept(bits(same(OFF ? f : c ? i : f)));
        out.accept(bits(same(OFF ? f : (c ? i : f))));
        out.accept(bits(same((OFF ? f : c ? i : f))));
        out.accept((long) (OFF ? f : c ? i : f));
        out.accept((long) (OFF ? 0.5 : c ? i : f));
    }

    @Kernel
    static void constantsKernel(WorkItem it, LongArray operands, LongArray results) {
        Probes.longs(it, operands, results, MixedChoicesTest::constants);
    }

    @DeviceTest
    void constantArmsAndConditions(Device device) {
        Needs.fp64(device);
        Jvm.agreesOnLongs(device, MixedChoicesTestKernels::constantsKernel, MixedChoicesTest::constants, VALUES);
    }
}
