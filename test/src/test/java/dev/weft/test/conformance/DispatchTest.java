package dev.weft.test.conformance;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.IntBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** A call runs the method that the JVM would pick, and a constant has the value that the JVM would give it. */
class DispatchTest {
    interface Weighted {
        default int weight() {
            return 1;
        }

        default int ordinal() {
            return 42;
        }

        default int scaled(int n) {
            return n * factor();
        }

        private int factor() {
            return 3;
        }
    }

    interface Scaling extends Weighted {
        @Override
        int scaled(int n);
    }

    record Parcel(int weight) implements Weighted {
        Parcel {
            weight = Math.abs(weight);
        }

        int factor() {
            return 5;
        }
    }

    @SuppressWarnings("ImmutableEnumChecker")
    enum Step implements Weighted {
        ADD(4, (a, b) -> a + b),
        MULTIPLY(8, (a, b) -> a * b);

        final int width;
        final IntBinaryOperator operator;

        Step(int width, IntBinaryOperator operator) {
            this.width = width;
            this.operator = operator;
        }
    }

    private static final Parcel STANDARD = new Parcel(-6);
    private static final int WIDTH = Step.MULTIPLY.width;
    private static final int DIGITS = (int) (100 * Math.log10(2));

    /** Generated Java has a field of this name too. */
    private static final int[] CODE = {7, 9};

    @SuppressWarnings("EnumOrdinal")
    private static void onMethods(int a, int b, LongConsumer out) {
        Weighted parcel = new Parcel(a);
        out.accept(parcel.weight());
        out.accept(parcel.scaled(b));
        out.accept(new Parcel(a).factor());

        Scaling shifted = n -> n + a;
        Weighted asParent = shifted;
        out.accept(shifted.scaled(b));
        out.accept(asParent.scaled(b) + asParent.weight());

        Supplier<Step[]> steps = Step::values;
        Weighted step = steps.get()[a & 1];
        out.accept(step.ordinal());
        out.accept(Step.MULTIPLY.operator.applyAsInt(a, b));
        out.accept(STANDARD.weight() + new int[WIDTH].length + DIGITS + CODE[b & 1]);
    }

    @Kernel
    static void methods(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, DispatchTest::onMethods);
    }

    /** More specific than the kernel, and no business of its launcher's. */
    static void methods(GroupItem it, LongArray operands, LongArray results) {
        results.set(0, -1);
    }

    @DeviceTest
    void theMostSpecificMethodRuns(Device device) {
        Jvm.agreesOnInts(device, DispatchTestKernels::methods, DispatchTest::onMethods, Edges.smallInts());
    }
}
