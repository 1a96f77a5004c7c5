package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** {@code printf} gives Java's text on every device, in the order of the items. */
class PrintfTest {
    private static String printedBy(Device device, Runnable launches) {
        PrintStream original = System.out;
        var captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured, true, StandardCharsets.UTF_8));
        try {
            launches.run();
            device.synchronize();
        } finally {
            System.setOut(original);
        }
        return captured.toString(StandardCharsets.UTF_8).replace(System.lineSeparator(), "\n");
    }

    @Kernel
    static void everyType(WorkItem it, IntArray ints, FloatArray floats) {
        int n = ints.get(0);
        it.printf("plain \"text\" \\ 100%% größe%n");
        it.printf("%d %,d %5d|%-5d|%05d%n", n, n * 1_000_000_000_000L, n, n, n);
        it.printf("%x %x %X %x%n", (byte) n, (short) n, n, (long) n);
        it.printf("%b %c %s %2$C%n", n < 0, (char) ('j' + n), floats.get(0));
        it.printf("%.2f %.2f %e %f%n", floats.get(0), floats.get(1), floats.get(0), -1 / floats.get(2));
    }

    @DeviceTest
    void formatsAsJavaDoesInAnyLocale(Device device) {
        IntArray ints = IntArray.of(device, new int[] {-1});
        FloatArray floats = FloatArray.of(device, new float[] {0.125f, Float.NaN, 0});
        String expected = """
                plain "text" \\ 100% größe
                -1 -1,000,000,000,000    -1|-1   |-0001
                ff ffff FFFFFFFF ffffffffffffffff
                true i 0.125 I
                0.13 NaN 1.250000e-01 -Infinity
                """;
        Locales.inEach(() -> assertEquals(
                expected, printedBy(device, () -> PrintfTestKernels.everyType(device, Range.of(1), ints, floats))));
    }

    @Kernel
    static void aDouble(WorkItem it, double value) {
        it.printf("%s %.20f", value, value);
    }

    @DeviceTest
    void doublesKeepTheirPrecision(Device device) {
        Needs.fp64(device);
        assertEquals(
                "0.30000000000000004 0.30000000000000004000",
                printedBy(device, () -> PrintfTestKernels.aDouble(device, Range.of(1), 0.1 + 0.2)));
    }

    @Kernel(groupSize = 32)
    static void chatter(GroupItem it, int launch) {
        for (int round = 0; round < 2; round++) {
            if (it.inRange() && it.x() % 3 != round) {
                it.printf("%d:%d.%d ", launch, it.index(), round);
            }
            it.barrier();
        }
    }

    @DeviceTest
    void textComesInTheOrderOfLaunchesThenItemsThenCalls(Device device) {
        var expected = new StringBuilder();
        for (int launch = 0; launch < 2; launch++) {
            for (int i = 0; i < 2 * 200; i++) {
                expected.append(i / 2 % 3 == i % 2 ? "" : launch + ":" + i / 2 + "." + i % 2 + " ");
            }
        }
        assertEquals(expected.toString(), printedBy(device, () -> {
            PrintfTestKernels.chatter(device, Range.of(200), 0);
            PrintfTestKernels.chatter(device, Range.of(200), 1);
        }));
    }

    @Kernel
    static void lastWords(WorkItem it, IntArray empty) {
        it.printf("before");
        it.printf("%d after", empty.get(0));
    }

    @DeviceTest
    void whatWasPrintedBeforeAFaultAppears(Device device) {
        assertEquals("before", printedBy(device, () -> {
            PrintfTestKernels.lastWords(device, Range.of(1), IntArray.allocate(device, 0));
            Faults.next(device, "a load from an empty array");
        }));
    }
}
