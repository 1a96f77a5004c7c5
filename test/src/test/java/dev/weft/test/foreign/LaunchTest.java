package dev.weft.test.foreign;

import static dev.weft.test.foreign.Sources.isRefused;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.ForeignKernel;
import dev.weft.ForeignModule;
import dev.weft.HostEvent;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LocalBytes;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** The same kernels behave alike as SPIR-V and as OpenCL C. One module serves all checks, since builds are slow. */
class LaunchTest {
    private static final String SOURCE = """
            typedef struct { char tag; long scale; short offset; } Affine;

            kernel void add(global const int *x, global int *y, int n) {
                size_t i = get_global_id(0) + get_global_size(0) * get_global_id(1);
                y[i] += x[i] * n;
            }

            kernel void values(global long *out, char b, ushort s, long l, float f, int2 v, Affine a, constant Affine *table) {
                out[0] = b; out[1] = s; out[2] = l; out[3] = f * 4; out[4] = v.y;
                out[5] = a.tag + a.scale * a.offset; out[6] = table[1].scale;
            }

            kernel __attribute__((reqd_work_group_size(4, 1, 1))) void reverse(global int *x, local int *shared) {
                shared[get_local_id(0)] = x[get_global_id(0)];
                barrier(CLK_LOCAL_MEM_FENCE);
                x[get_global_id(0)] = shared[3 - get_local_id(0)];
            }

            kernel void twice(global int4 *x) { x[get_global_id(0)] *= 2; }
            """;

    record Affine(byte tag, long scale, short offset) {}

    @Kernel
    static void count(WorkItem it, IntArray x) {
        x.set(it.index(), it.x());
    }

    @DeviceTest
    void spirv(Device device, @TempDir Path folder) throws Exception {
        behaves(device, Sources.loaded(device, folder, SOURCE));
    }

    @DeviceTest
    void openClC(Device device) {
        behaves(device, Sources.compiled(device, "\uFEFF" + SOURCE.replace("\n", "\r\n"), ""));
    }

    private static void behaves(Device device, ForeignModule module) {
        assertEquals(List.of("add", "reverse", "twice", "values"), module.kernelNames());
        runsEachPointOnce(device, module.kernel("add"));
        takesSlices(device, module.kernel("add"));
        isOrderedWithOtherQueues(device, module.kernel("add"));
        takesEveryKindOfValue(device, module.kernel("values"));
        keepsItsGroupsAndLocalMemory(device, module.kernel("reverse"));
        refusesWrongArguments(device, module);
    }

    private static IntArray counting(Device device, int length) {
        return IntArray.of(device, IntStream.range(0, length).toArray());
    }

    /** No power of two divides these, and an item beyond them would write the elements that follow. */
    private static void runsEachPointOnce(Device device, ForeignKernel add) {
        IntArray x = counting(device, 2000);
        IntArray y = IntArray.allocate(device, 2000);
        add.launch(Range.of(1005), x, y, 1);
        add.launch(Range.of(15, 67), x, y, 2L);
        add.launch(Range.of(0), x, y, 100);
        assertArrayEquals(
                IntStream.range(0, 2000).map(i -> i < 1005 ? 3 * i : 0).toArray(), y.toArray());
        assertEquals(201, add.plan(Range.of(1005)).groupSize());
    }

    private static void takesSlices(Device device, ForeignKernel add) {
        IntArray x = counting(device, 4096);
        add.launch(Range.of(1005), x.slice(1024, 2029), x.slice(2048, 3053), 1);
        assertArrayEquals(
                IntStream.range(0, 4096)
                        .map(i -> i >= 2048 && i < 3053 ? 2 * i - 1024 : i)
                        .toArray(),
                x.toArray());
        IntArray y = IntArray.allocate(device, 1005);
        if (device.info().id().startsWith("opencl")) {
            isRefused(
                    IllegalArgumentException.class,
                    "add: the argument x starts 4 bytes into its array",
                    () -> add.launch(Range.of(1005), x.slice(1, 1006), y, 1));
        } else {
            add.launch(Range.of(1005), x.slice(1, 1006), y, 1);
            assertEquals(1005, y.get(1004));
        }
    }

    private static void isOrderedWithOtherQueues(Device device, ForeignKernel add) {
        IntArray x = IntArray.allocate(device, 1005);
        IntArray y = IntArray.allocate(device, 1005);
        device.synchronize();
        CommandQueue late = device.newQueue();
        HostEvent start = device.newHostEvent();
        late.waitFor(start);
        LaunchTestKernels.count(late, Range.of(1005), x);
        add.launch(device.newQueue(), Range.of(1005), x, y, 2);
        start.signal();
        assertArrayEquals(IntStream.range(0, 1005).map(i -> 2 * i).toArray(), y.toArray());
    }

    private static Object[] valueArguments(Device device) {
        StructArray<Affine> table = StructArray.allocate(device, Affine.class, 2);
        table.set(1, new Affine((byte) 0, 77, (short) 0));
        byte[] pair = ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putInt(4, -9).array();
        byte[] affine = ByteBuffer.allocate(24)
                .order(LITTLE_ENDIAN)
                .put(0, (byte) 1)
                .putLong(8, 1L << 40)
                .putShort(16, (short) -2)
                .array();
        return new Object[] {LongArray.allocate(device, 7), -5, 65535, Long.MIN_VALUE, 2.5f, pair, affine, table};
    }

    private static void takesEveryKindOfValue(Device device, ForeignKernel values) {
        Object[] arguments = valueArguments(device);
        values.launch(Range.of(1), arguments);
        assertArrayEquals(
                new long[] {-5, 65535, Long.MIN_VALUE, 10, -9, 1 - (1L << 41), 77},
                ((LongArray) arguments[0]).toArray());
    }

    private static void keepsItsGroupsAndLocalMemory(Device device, ForeignKernel reverse) {
        IntArray x = counting(device, 8);
        reverse.launch(Range.ofGroups(2), x, new LocalBytes(16));
        assertArrayEquals(new int[] {3, 2, 1, 0, 7, 6, 5, 4}, x.toArray());
        refuses("4 does not divide 6", () -> reverse.launch(Range.of(6), x, new LocalBytes(16)));
        refuses("declared with groups of 4", () -> reverse.launch(Range.of(8).groupSize(8), x, new LocalBytes(16)));
        refuses("bytes of local memory", () -> reverse.launch(Range.of(8), x, new LocalBytes(1 << 30)));
        refuses("does not fit local int *shared, which takes LocalBytes", () -> reverse.launch(Range.of(8), x, x));
    }

    private static void refusesWrongArguments(Device device, ForeignModule module) {
        ForeignKernel add = module.kernel("add");
        Range one = Range.of(1);
        IntArray x = IntArray.allocate(device, 4);
        refuses("no kernel named Add, only [add, reverse, twice, values]", () -> module.kernel("Add"));
        refuses("add takes 3 arguments (int *x, int *y, int n), but was given 2", () -> add.launch(one, x, x));
        refuses(
                "argument y (FloatArray) does not fit int *y",
                () -> add.launch(one, x, FloatArray.allocate(device, 1), 1));
        refuses("argument x (int[]) does not fit int *x", () -> add.launch(one, new int[1], x, 1));
        refuses("cannot know a view's strides", () -> add.launch(one, x.view(2, 2), x, 1));
        refuses("argument n (Float 1.0) does not fit int n, which takes an integer", () -> add.launch(one, x, x, 1f));
        refuses("one that fits 32 bits", () -> add.launch(one, x, x, 1L << 32));
        refuses("argument n (IntArray)", () -> add.launch(one, x, x, x));
        isRefused(NullPointerException.class, "argument y is null", () -> add.launch(one, x, null, 1));
        try (Device other = Device.open("cpu")) {
            refuses("argument y is on another Device", () -> add.launch(one, x, IntArray.allocate(other, 1), 1));
            refuses("loaded for another Device", () -> add.launch(other.defaultQueue(), one, x, x, 1));
        }
        refuses(
                "int4 *x, which takes a slice that starts at a multiple of 16 bytes, not at 8",
                () -> module.kernel("twice").launch(one, counting(device, 8).slice(2, 6)));
        Object[] arguments = valueArguments(device);
        arguments[6] = new byte[18];
        refuses("takes 24 bytes, not 18", () -> module.kernel("values").launch(one, arguments));
        arguments[4] = 2.5;
        refuses("takes a Float, such as 2f", () -> module.kernel("values").launch(one, arguments));
        x.close();
        isRefused(IllegalStateException.class, "argument x is closed", () -> add.launch(one, x, x, 1));
    }

    private static void refuses(String phrase, Runnable launch) {
        isRefused(IllegalArgumentException.class, phrase, launch::run);
    }
}
