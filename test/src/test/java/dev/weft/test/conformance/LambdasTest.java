package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.BiFunction;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** Lambdas and method references, which are resolved when the kernel is compiled. */
class LambdasTest {
    private record Span(int from, int to) {
        int length() {
            return to - from;
        }

        int clamp(int value) {
            return Math.max(from, Math.min(to, value));
        }
    }

    private interface Blend {
        float of(float a, float b, int weight);

        default float evenly(float a, float b) {
            return of(a, b, 1);
        }
    }

    private static int fold(int from, int to, int start, IntBinaryOperator step) {
        int result = start;
        for (int i = from; i < to; i++) {
            result = step.applyAsInt(result, i);
        }
        return result;
    }

    private static void repeat(int times, IntConsumer body) {
        for (int i = 0; i < times; i++) {
            body.accept(i);
        }
    }

    private static int twice(IntUnaryOperator function, int value) {
        return function.applyAsInt(function.applyAsInt(value));
    }

    private static <T> T twiceOver(UnaryOperator<T> function, T value) {
        return function.apply(function.apply(value));
    }

    private static <T> int measure(BiFunction<Integer, Integer, T> make, ToIntFunction<T> size, int a, int b) {
        return size.applyAsInt(make.apply(a, b));
    }

    private static float blend(Blend blend, int a, int b) {
        return blend.of((float) a, (float) b, 3) + blend.evenly((float) b, 0.5f);
    }

    private static IntUnaryOperator adder(int amount) {
        return value -> value + amount;
    }

    private static int mix(int hash, int value) {
        return hash * 31 + value;
    }

    private static void onLambdas(int a, int b, LongConsumer out) {
        out.accept(fold(a, b, 1, (sum, i) -> sum + i * a));
        out.accept(fold(a, b, 1, LambdasTest::mix));
        out.accept(fold(a, b, 3, Math::max));
        out.accept(fold(a, b, 3, Integer::sum));
        out.accept(fold(0, a, 0, (sum, i) -> sum + fold(0, i, b, (inner, j) -> inner + i * j)));
        out.accept(fold(0, a, 0, (sum, i) -> {
            for (int j = 2; j < i; j++) {
                if (i % j == 0) {
                    return sum;
                }
            }
            sum += i;
            return sum;
        }));

        int[] cells = new int[2];
        repeat(b, i -> cells[i & 1] += a + i);
        out.accept(cells[0] * 1000L + cells[1]);

        IntUnaryOperator named = value -> value * b - 1;
        out.accept(twice(named, a) + named.applyAsInt(2));
        out.accept(twice(adder(b), a));
        out.accept(twiceOver(value -> value * value + 1, a));
        out.accept(twiceOver(span -> new Span(span.to(), span.length()), new Span(a, b))
                .to());
        out.accept(measure(Span::new, Span::length, a, b));
        out.accept(bits(blend((x, y, weight) -> x * weight + y, a, b)));

        // A bound receiver, and a captured variable, keep the value that they had.
        Span span = new Span(0, b);
        IntUnaryOperator bound = span::clamp;
        span = new Span(100, 200);
        out.accept(twice(bound, a) + span.from());
        int changing = a;
        IntUnaryOperator early = adder(changing++);
        out.accept(early.applyAsInt(changing));
    }

    @Kernel
    static void lambdas(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, LambdasTest::onLambdas);
    }

    @DeviceTest
    void lambdasAndMethodReferences(Device device) {
        Jvm.agreesOnInts(device, LambdasTestKernels::lambdas, LambdasTest::onLambdas, Edges.smallInts());
    }

    private static void inTurn(GroupItem it, IntConsumer turn) {
        for (int i = 0; i < it.groupSize(); i++) {
            if (i == it.localIndex()) {
                turn.accept(i);
            }
            it.barrier();
        }
    }

    @Kernel(groupSize = 4)
    static void takeTurns(GroupItem it, IntArray digits) {
        repeat(2, round -> inTurn(it, i -> digits.set(0, digits.get(0) * 10 + round * 4 + i + 1)));
    }

    @DeviceTest
    void lambdasMayHoldArraysAndBarriers(Device device) {
        IntArray digits = IntArray.allocate(device, 1);
        LambdasTestKernels.takeTurns(device, Range.ofGroups(1), digits);
        assertEquals(12_345_678, digits.get(0));
    }
}
