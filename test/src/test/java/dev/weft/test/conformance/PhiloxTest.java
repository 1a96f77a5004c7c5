package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.Int4;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Philox;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** Random numbers have the same bits on every device as on the host. */
class PhiloxTest {
    private static void onCounters(long seed, long counter, LongConsumer out) {
        Int4 block = Philox.block(seed, seed * 31 + counter, counter);
        out.accept((long) block.x() << 32 ^ block.y());
        out.accept((long) block.z() << 32 ^ block.w());
        out.accept(Philox.uniformInt(seed, counter));
        out.accept(Philox.uniformLong(seed, counter));
        out.accept(bits(Philox.uniformFloat(seed, counter)));
    }

    @Kernel
    static void draw(WorkItem it, LongArray operands, LongArray results) {
        Probes.longs(it, operands, results, PhiloxTest::onCounters);
    }

    @DeviceTest
    void integersAndFloats(Device device) {
        Jvm.agreesOnLongs(device, PhiloxTestKernels::draw, PhiloxTest::onCounters, Edges.longs());
    }

    private static void onNormals(long seed, long counter, LongConsumer out) {
        out.accept(bits(Philox.normalFloat(seed, counter)));
    }

    @Kernel
    static void normals(WorkItem it, LongArray operands, LongArray results) {
        Probes.longs(it, operands, results, PhiloxTest::onNormals);
    }

    /** These take a quotient and a square root. */
    @DeviceTest
    void normals(Device device) {
        Needs.exactFloats(device);
        Jvm.agreesOnLongs(device, PhiloxTestKernels::normals, PhiloxTest::onNormals, Edges.longs());
    }

    @Kernel
    static void doubles(WorkItem it, long seed, DoubleArray out) {
        out.set(it.index(), Philox.uniformDouble(seed, it.index()));
    }

    @DeviceTest
    void doubles(Device device) {
        Needs.fp64(device);
        DoubleArray out = DoubleArray.allocate(device, 1000);
        PhiloxTestKernels.doubles(device, Range.over(out), 42, out);
        assertArrayEquals(
                LongStream.range(0, 1000)
                        .mapToDouble(i -> Philox.uniformDouble(42, i))
                        .toArray(),
                out.toArray());
    }
}
