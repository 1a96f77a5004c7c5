package dev.weft.test.foreign;

import static dev.weft.test.foreign.Sources.isRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.ForeignKernel;
import dev.weft.ForeignModule;
import dev.weft.IntArray;
import dev.weft.LaunchGraph;
import dev.weft.LocalBytes;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.DeviceTest;
import dev.weft.test.cuda.CudaTools;
import java.util.stream.IntStream;

/** What OpenCL's driver does for a kernel, and Weft must do when CUDA launches it. On a GPU, these test NVIDIA's PTX. */
class OpenClCOnCudaTest {
    private static final String SOURCE = """
            kernel void place(global int *out, int x, int y, int z) {
                if (get_global_id(0) != x || get_global_id(1) != y || get_global_id(2) != z) return;
                for (int axis = 0; axis < 3; axis++) {
                    out[axis] = get_group_id(axis);
                    out[3 + axis] = get_num_groups(axis);
                    out[6 + axis] = get_global_size(axis);
                    out[9] += get_global_offset(axis);
                }
                out[10] += 1;
            }

            kernel void rank(global int *out) { *out = get_work_dim(); }

            __attribute__((noinline)) int row(int scale) { return scale * get_global_id(1) + get_num_groups(1); }
            kernel void rows(global int *out, int scale) { out[get_global_id(1)] = row(scale); }

            constant int SQUARES[4] = {0, 1, 4, 9};
            kernel void pick(global int *out, constant int *given) {
                constant int *table = get_global_id(0) % 2 ? SQUARES : given;
                out[get_global_id(0)] = table[get_global_id(0)];
            }

            kernel void locals(global int *out, local char *small, local int16 *wide) {
                local int own[4];
                int i = get_local_id(0);
                small[i] = i; wide[i].s7 = 10 * i; own[i] = 100 * i;
                barrier(CLK_LOCAL_MEM_FENCE);
                out[i] = small[3 - i] + wide[3 - i].s7 + own[3 - i];
            }

            kernel void unknown(global int *out) { int word; asm("mov.u32 %0, %%envreg20;" : "=r"(word)); *out = word; }
            """;

    private static ForeignModule compiled(Device device) {
        CudaTools.assumeCuda(device);
        return Sources.compiled(device, SOURCE, "-cl-nv-maxrregcount=64");
    }

    private static int[] place(Device device, ForeignModule module, Range range, int x, int y, int z) {
        IntArray out = IntArray.allocate(device, 11);
        module.kernel("place").launch(range, out, x, y, z);
        return out.toArray();
    }

    @DeviceTest
    void itemsKnowTheirPlaceEvenPastTheLimitsOfAGrid(Device device) {
        ForeignModule module = compiled(device);
        assertArrayEquals(
                new int[] {2, 1, 3, 3, 5, 7, 12, 10, 14, 0, 1},
                place(device, module, Range.of(12, 10, 14).groupSize(4, 2, 2), 9, 3, 6));
        assertArrayEquals(
                new int[] {0, 65_540, 0, 1, 66_000, 1, 1, 132_000, 1, 0, 1},
                place(device, module, Range.of(1, 132_000).groupSize(1, 2), 0, 131_081, 0));
        assertArrayEquals(
                new int[] {0, 0, 65_535, 1, 1, 65_536, 1, 1, 65_536, 0, 1},
                place(device, module, Range.of(1, 1, 65_536).groupSize(1, 1, 1), 0, 0, 65_535));

        IntArray out = IntArray.allocate(device, 66_000);
        try (LaunchGraph graph = LaunchGraph.record(
                device,
                queue -> module.kernel("rows").launch(queue, Range.of(1, 66_000).groupSize(1, 1), out, 3))) {
            device.defaultQueue().replay(graph);
        }
        assertArrayEquals(IntStream.range(0, 66_000).map(y -> 3 * y + 66_000).toArray(), out.toArray());
    }

    @DeviceTest
    void itemsKnowTheRank(Device device) {
        ForeignModule module = compiled(device);
        IntArray out = IntArray.allocate(device, 1);
        int rank = 0;
        for (Range range : new Range[] {Range.of(2), Range.of(2, 2), Range.of(2, 2, 2)}) {
            module.kernel("rank").launch(range, out);
            assertEquals(++rank, out.get(0));
        }
    }

    @DeviceTest
    void constantAndLocalPointersReachTheirOwnMemory(Device device) {
        ForeignModule module = compiled(device);
        IntArray out = IntArray.allocate(device, 4);
        module.kernel("pick").launch(Range.of(4), out, IntArray.of(device, new int[] {-1, -2, -3, -4}));
        assertArrayEquals(new int[] {-1, 1, -3, 9}, out.toArray());
        module.kernel("locals").launch(Range.of(4).groupSize(4), out, new LocalBytes(4), new LocalBytes(256));
        assertArrayEquals(new int[] {333, 222, 111, 0}, out.toArray());
    }

    /** The macro spoils the question that Weft asks about the typedef. */
    @DeviceTest
    void aValueOfUnknownTypeMustHaveTheRightSize(Device device) {
        CudaTools.assumeCuda(device);
        String source =
                "typedef long number;\nkernel void k(global int *x, number n) { *x = n; }\n#define __typeof__ ?";
        ForeignKernel k = Sources.compiled(device, source, "").kernel("k");
        IntArray x = IntArray.allocate(device, 1);
        k.launch(Range.of(1), x, 7L);
        assertEquals(7, x.get(0));
        isRefused(
                IllegalArgumentException.class,
                "n has 4 bytes, but its parameter has 8",
                () -> k.launch(Range.of(1), x, 7));
    }

    @DeviceTest
    void aRegisterWithNoCounterpartIsRefusedByName(Device device) {
        ForeignModule module = compiled(device);
        isRefused(
                UnsupportedKernelException.class,
                "has %envreg20, for which",
                () -> module.kernel("unknown").plan(Range.of(1)));
    }
}
