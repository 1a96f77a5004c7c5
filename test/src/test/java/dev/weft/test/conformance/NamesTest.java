package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.LongConsumer;

/** Java names that mean something else in a target language, or in the generated code. */
@SuppressWarnings({"UnicodeInCode", "IdentifierName", "ConstantField"}) // The odd names are the subject.
class NamesTest {
    private static final int[] constant = {3, 5};

    record float4(int x, int half, int s0) {}

    private static int dot(int global, int restrict) {
        return global * 7 + restrict;
    }

    private static int min(int a, int b) {
        return a - b;
    }

    private static int get_global_id(int größe) {
        return größe + 1000;
    }

    private static void onNames(int kernel, int local, LongConsumer out) {
        int half = kernel + 1;
        int uint = local + 2;
        int M_PI = half * 3;
        int größe = uint * 5;
        int grösse = größe + 1;
        int gr__e = größe + 2;
        int a$b = M_PI - 7;
        int a_b = a$b * 11;
        int 数 = a_b + grösse;
        int __global = 数 - gr__e;
        int NULL = dot(__global, half);
        int barrier = min(NULL, uint);
        int INFINITY = get_global_id(barrier);
        int unsigned = constant[kernel & 1] + INFINITY;
        int typedef = unsigned ^ local;
        int cl_khr_fp64 = typedef + 1;
        int WEFT_RANK = cl_khr_fp64 * 3;
        int linux = WEFT_RANK + 5;
        int defined = linux - kernel;
        int sizeof = defined * 2;
        float4 struct = new float4(sizeof, half, uint);
        out.accept(struct.x() + struct.half() * 1000L + struct.s0() * 1_000_000L);
        out.accept(größe + grösse * 1000L + gr__e * 1_000_000L);
        out.accept(a$b + a_b * 1000L);
        {
            int x = kernel;
            out.accept(x);
        }
        {
            float x = local * 0.5f;
            out.accept(bits(x));
        }
    }

    @Kernel
    static void kernel(WorkItem it, LongArray global, LongArray local) {
        Probes.ints(it, global, local, NamesTest::onNames);
    }

    @DeviceTest
    void reservedAndForeignNamesStayDistinct(Device device) {
        Jvm.agreesOnInts(device, NamesTestKernels::kernel, NamesTest::onNames, Edges.smallInts());
    }

    @Kernel
    static void größe(WorkItem item, int device, int queue, int range, int launch, int out_length, IntArray out) {
        int out_offset = device * 10 + queue;
        int fault = (out_offset * 10 + range) * 10 + launch;
        out.set(item.index(), fault * 10 + out_length);
    }

    @DeviceTest
    void parametersMayShareNamesWithTheLaunchers(Device device) {
        IntArray out = IntArray.allocate(device, 1);
        NamesTestKernels.größe(device, Range.of(1), 1, 2, 3, 4, 5, out);
        assertEquals(12_345, out.get(0));
    }

    static final class Left {
        private static int value() {
            return 1;
        }

        @Kernel
        static void main(WorkItem it, IntArray out) {
            out.set(0, value() * 10 + Right.value());
        }
    }

    static final class Right {
        private static int value() {
            return 2;
        }

        @Kernel
        static void main(WorkItem it, IntArray out) {
            out.set(1, value() * 10 + Left.value());
        }
    }

    @DeviceTest
    void kernelsAndHelpersMayShareNames(Device device) {
        IntArray out = IntArray.allocate(device, 2);
        NamesTest_LeftKernels.main(device, Range.of(1), out);
        NamesTest_RightKernels.main(device, Range.of(1), out);
        assertArrayEquals(new int[] {12, 21}, out.toArray());
    }
}
