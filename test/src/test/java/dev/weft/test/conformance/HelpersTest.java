package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Static helpers: parameters by value, overloads, generics, and arrays and items as arguments. */
class HelpersTest {
    private record Point(int x, int y) {}

    private record Box<T>(T content, int label) {}

    private static int countDown(int n, int floor) {
        while (n > floor) {
            n -= 3;
            if (n % 5 == 0) {
                return n;
            }
        }
        floor = -floor;
        return n + floor;
    }

    private static void markUnlessNegative(int[] marks, int at) {
        if (at < 0) {
            return;
        }
        marks[at % marks.length]++;
    }

    private static int which(int value) {
        return value * 10 + 1;
    }

    private static int which(long value) {
        return (int) value * 10 + 2;
    }

    private static int which(float value) {
        return ((int) value) * 10 + 3;
    }

    private static int which(char value) {
        return value * 10 + 4;
    }

    private static int which(Point value) {
        return which(value.x()) * 10 + 5;
    }

    private static long widened(int value) {
        return value;
    }

    private static <T> T either(boolean first, T a, T b) {
        return first ? a : b;
    }

    private static <T> Box<T> relabel(Box<T> box) {
        return new Box<>(box.content(), box.label() + 1);
    }

    private static void onHelpers(int a, int b, LongConsumer out) {
        out.accept(countDown(a, b));
        out.accept(a * 100L + b);
        out.accept(countDown(countDown(a, 0), countDown(b, a)));

        int[] marks = new int[3];
        markUnlessNegative(marks, a);
        markUnlessNegative(marks, b);
        out.accept(marks[0] * 100L + marks[1] * 10L + marks[2]);

        out.accept(which(a));
        out.accept(which((byte) a));
        out.accept(which((char) a));
        out.accept(which(a + 1L));
        out.accept(which(a * 0.5f));
        out.accept(which(new Point(a, b)));
        out.accept(widened(a) << 40);

        out.accept(either(a < b, a, b));
        out.accept(bits(either(a < b, a * 0.5f, -1f)));
        out.accept(either(a < b, new Point(a, 1), new Point(2, b)).y());
        var nested = relabel(new Box<>(relabel(new Box<>(new Point(a, b), a)), b));
        out.accept(nested.content().content().y() + nested.content().label() * 100L + nested.label() * 10_000L);
        out.accept(relabel(new Box<>((long) a << 33, 0)).content());
    }

    @Kernel
    static void helpers(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, HelpersTest::onHelpers);
    }

    @DeviceTest
    void parametersOverloadsAndGenerics(Device device) {
        Jvm.agreesOnInts(device, HelpersTestKernels::helpers, HelpersTest::onHelpers, Edges.smallInts());
    }

    private static void copyOwnElement(GroupItem it, IntArray from, IntArray to, int shift) {
        to.set(it.localIndex(), from.get((it.localIndex() + shift) % it.groupSize()));
        it.barrier();
    }

    private static IntArray secondHalf(IntArray array) {
        return array.slice(array.length() / 2, array.length());
    }

    @Kernel(groupSize = 8)
    static void acrossMemories(GroupItem it, IntArray data) {
        IntArray staged = it.localInts(8);
        copyOwnElement(it, data, staged, 1);
        copyOwnElement(it, staged, secondHalf(data), 2);
    }

    @DeviceTest
    void oneHelperServesGlobalAndLocalArrays(Device device) {
        IntArray data = IntArray.of(device, Ints.iota(16));
        HelpersTestKernels.acrossMemories(device, Range.ofGroups(1), data);
        assertArrayEquals(Ints.tabulate(16, i -> i < 8 ? i : (i + 3) % 8), data.toArray());
    }
}
