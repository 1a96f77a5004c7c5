package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Helpers, records, enums and tables from another source file. */
class DeviceCodeTest {
    /** Has the name and parameters of a helper in the other file. */
    private static int weight(Checksums.Style style, int i) {
        return style == Checksums.Style.PLAIN ? -i : i;
    }

    private static void onChecksums(int a, int b, LongConsumer out) {
        var style = a < b ? Checksums.Style.PLAIN : Checksums.Style.WEIGHTED;
        Checksums.Adler sum = Checksums.of(style, a, i -> b * 1000 + weight(style, i));
        out.accept(sum.value());
        out.accept(sum.add(Checksums.MODULUS - b).low());
    }

    @Kernel
    static void checksums(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, DeviceCodeTest::onChecksums);
    }

    @DeviceTest
    void anotherFilesCodeRuns(Device device) {
        Jvm.agreesOnInts(device, DeviceCodeTestKernels::checksums, DeviceCodeTest::onChecksums, Edges.smallInts());
    }

    @Kernel
    static void extend(WorkItem it, Checksums.Adler start, IntArray values, StructArray<Checksums.Adler> out) {
        out.set(it.index(), start.add(Checksums.element(values, it.index())));
    }

    @DeviceTest
    void itsRecordsAreArgumentsAndElements(Device device) {
        var out = StructArray.allocate(device, Checksums.Adler.class, 2);
        IntArray values = IntArray.of(device, new int[] {5, -20});
        DeviceCodeTestKernels.extend(device, Range.of(2), new Checksums.Adler(10, 100), values, out);
        assertEquals("[15, 115]", Checksums.describe(out.get(0)));
        assertEquals("[65511, 90]", Checksums.describe(out.get(1)));
    }

    @DeviceTest
    void aFaultInItNamesItsFile(Device device) {
        var out = StructArray.allocate(device, Checksums.Adler.class, 2);
        DeviceCodeTestKernels.extend(device, Range.of(2), new Checksums.Adler(1, 0), IntArray.allocate(device, 1), out);
        KernelException fault = assertThrows(KernelException.class, device::synchronize);
        assertEquals("DeviceCodeTest.extend", fault.kernel());
        assertEquals("Checksums.java", fault.file());
        assertEquals(Faults.lineOnHost(() -> Checksums.element(IntArray.allocate(device, 1), 1)), fault.line());
    }
}
