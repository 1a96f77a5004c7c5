package dev.weft.test.foreign;

import static dev.weft.test.foreign.Sources.isRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.FloatArray;
import dev.weft.ForeignKernel;
import dev.weft.ForeignModule;
import dev.weft.HostEvent;
import dev.weft.IntArray;
import dev.weft.LaunchGraph;
import dev.weft.LocalBytes;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.test.DeviceTest;
import dev.weft.test.cuda.CudaTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** The same kernels behave alike as PTX and as a cubin. */
class PtxTest {
    private static final String HEADER = ".version 7.0\n.target sm_75\n.address_size 64\n";
    private static final String SCALE = "_Z5scalePff";

    private static final String PTX = "// Laid out as nvcc does. .entry nothing() {\n" + HEADER + """
            .extern .shared .align 16 .b8 shared[];
            .global .align 4 .u32 tickets;
            /* .visible .entry hidden(.param .u32 n) { ret; } */

            .visible .entry _Z5scalePff(
                .param .u64 _Z5scalePff_param_0, // x }
                .param .f32 _Z5scalePff_param_1
            )
            .maxntid 64, 1, 1
            {
                .reg .b32 %r<4>; .reg .b64 %rd<3>; .reg .f32 %f<3>;
                ld.param.u64 %rd1, [_Z5scalePff_param_0];
                ld.param.f32 %f1, [_Z5scalePff_param_1];
                mov.u32 %r1, %ctaid.x; mov.u32 %r2, %ntid.x; mov.u32 %r3, %tid.x;
                mad.lo.s32 %r1, %r1, %r2, %r3;
                mad.wide.u32 %rd1, %r1, 4, %rd1;
                ld.global.f32 %f2, [%rd1]; mul.f32 %f2, %f2, %f1; st.global.f32 [%rd1], %f2;
                ret;
            }

            .entry values(.param .u64 .ptr.global.align 8 out, .param .s8 b, .param .align 8 .b8 pair[16], .param .u64 l)
            {
                .reg .b64 %out, %value;
                ld.param.u64 %out, [out];
                ld.param.s8 %value, [b]; st.global.u64 [%out], %value;
                ld.param.u64 %value, [pair+8]; st.global.u64 [%out+8], %value;
                ld.param.u64 %value, [l]; st.global.u64 [%out+16], %value;
                ret;
            }

            .visible .entry reverse(.param .u64 x) .reqntid 4
            {
                .reg .b32 %item, %value, %place, %start, %bytes; .reg .b64 %x;
                mov.u32 %item, %tid.x;
                ld.param.u64 %x, [x]; mad.wide.u32 %x, %item, 4, %x;
                mov.u32 %start, shared; mov.u32 %bytes, %dynamic_smem_size;
                add.u32 %start, %start, %bytes;
                ld.global.u32 %value, [%x];
                mad.lo.s32 %place, %item, 4, %start; st.shared.u32 [%place+-16], %value;
                bar.sync 0;
                mad.lo.s32 %place, %item, -4, %start; ld.shared.u32 %value, [%place+-4];
                add.u32 %value, %value, %bytes; st.global.u32 [%x], %value;
                ret;
            }

            .visible .entry take()
            {
                .shared .u32 unread;
                st.shared.u32 [unread], 0;
                red.global.add.u32 [tickets], 1;
                ret;
            }

            .visible .entry taken(.param .u64 out)
            {
                .reg .b32 %count; .reg .b64 %out;
                ld.param.u64 %out, [out]; ld.global.u32 %count, [tickets]; st.global.u32 [%out], %count;
                ret;
            }
            """;

    record Pair(int first, long second) {}

    record Small(int only) {}

    @TempDir
    Path folder;

    @DeviceTest
    void ptx(Device device) throws IOException {
        CudaTools.assumeCuda(device);
        Path file = Files.writeString(folder.resolve("k.ptx"), "\uFEFF// café\r\n" + PTX.replace("\n", "\r\n"));
        behaves(device, ForeignModule.loadPtx(device, file));

        ForeignModule module = ForeignModule.loadPtx(device, PTX + "\0");
        FloatArray x = FloatArray.allocate(device, 4);
        refuses("which takes a Float", () -> module.kernel(SCALE).launch(Range.of(1), x, 2));
        refuses("takes a DeviceArray, or an integer", () -> module.kernel(SCALE).launch(Range.of(1), 2.0, 2f));
        refuses(
                "takes 2 arguments (long x, local void *dynamic_shared), but was given 1",
                () -> module.kernel("reverse").launch(Range.of(4), x));
        refuses(
                "starts at a multiple of 8 bytes",
                () -> module.kernel("values").launch(Range.of(1), x.slice(1, 4), 0, new Pair(0, 0), 0));
    }

    @DeviceTest
    void cubin(Device device) throws IOException {
        CudaTools.assumeCuda(device);
        Path old = assembled("75");
        String advice = assertThrows(UnsupportedKernelException.class, () -> ForeignModule.loadCubin(device, old))
                .getMessage();
        Path file = assembled(advice.replaceFirst(".*for another GPU. Compile it with -arch=sm_(\\d+).*", "$1"));
        behaves(device, ForeignModule.loadCubin(device, file));

        byte[] bytes = Files.readAllBytes(file);
        ForeignKernel scale = ForeignModule.loadCubin(device, bytes).kernel(SCALE);
        FloatArray x = FloatArray.allocate(device, 4);
        refuses("(Double 2.0) does not fit byte[4], which takes a number", () -> scale.launch(Range.of(1), x, 2.0));
        refuses(
                "(Integer 1) does not fit byte[8], which takes a DeviceArray, or",
                () -> scale.launch(Range.of(1), 1, 2f));
        for (int length : new int[] {30, 64, 1000}) {
            refuses("it is truncated", () -> ForeignModule.loadCubin(device, Arrays.copyOf(bytes, length)));
        }
        refuses("it is not PTX", () -> ForeignModule.loadPtx(device, new String(bytes, UTF_8)));
    }

    /** A GPU's driver stops reading where the ELF ends, and the test driver starts there. */
    private Path assembled(String capability) throws IOException {
        Files.writeString(folder.resolve("k.ptx"), PTX);
        Path cubin = folder.resolve(capability + ".cubin");
        CudaTools.PTXAS.run(folder, "-arch=sm_" + capability, "-o", cubin.toString(), "k.ptx");
        return Files.writeString(cubin, "\177ELF weft sm_" + capability + " " + PTX, APPEND);
    }

    private static void behaves(Device device, ForeignModule module) {
        assertEquals(List.of(SCALE, "reverse", "take", "taken", "values"), module.kernelNames());
        scalesSlicesAloneAndInAGraph(device, module.kernel(SCALE));
        keepsToItsLimits(device, module.kernel(SCALE));
        takesValues(device, module.kernel("values"));
        keepsItsGroupsAndSharedMemory(device, module.kernel("reverse"));

        IntArray count = IntArray.allocate(device, 1);
        module.kernel("take").launch(Range.of(15, 7));
        module.kernel("taken").launch(Range.of(1), count);
        assertEquals(105, count.get(0), "kernels share their module's variables");
    }

    /** The read would overtake the launch if the array did not count as written. */
    private static void scalesSlicesAloneAndInAGraph(Device device, ForeignKernel scale) {
        FloatArray x = FloatArray.of(device, new float[] {1, 2, 3, 4, 5});
        CommandQueue late = device.newQueue();
        HostEvent start = device.newHostEvent();
        late.waitFor(start);
        scale.launch(late, Range.of(3), x.slice(1, 4), 2f);
        FloatArray copy = FloatArray.allocate(device, 5);
        x.copyTo(copy);
        start.signal();
        assertArrayEquals(new float[] {1, 4, 6, 8, 5}, copy.toArray());
        try (LaunchGraph graph = LaunchGraph.record(device, queue -> {
            scale.launch(queue, Range.of(2), x, 3f);
            scale.launch(queue, Range.of(1), x.slice(4, 5), 2f);
        })) {
            late.replay(graph);
            late.replay(graph);
        }
        assertArrayEquals(new float[] {9, 36, 6, 8, 20}, x.toArray());
    }

    private static void keepsToItsLimits(Device device, ForeignKernel scale) {
        FloatArray x = FloatArray.allocate(device, 128);
        assertEquals(64, scale.plan(Range.of(1024)).groupSize());
        refuses("is 64 items", () -> scale.launch(Range.of(128).groupSize(128), x, 1f));
        refuses(
                "it has 65536 groups along y, and this kernel's limit",
                () -> scale.launch(Range.ofGroups(1, 65_536), x, 1f));
        refuses("and an optional LocalBytes, but was given 1", () -> scale.launch(Range.of(1), x));
        refuses("which takes LocalBytes", () -> scale.launch(Range.of(1), x, 1f, 16));
        refuses("at index 1 (FloatArray) does not fit", () -> scale.launch(Range.of(1), x, x));
    }

    private static void takesValues(Device device, ForeignKernel values) {
        LongArray out = LongArray.allocate(device, 3);
        values.launch(Range.of(1), out, (byte) -5, new Pair(1, 1L << 40), Long.MIN_VALUE);
        assertArrayEquals(new long[] {-5, 1L << 40, Long.MIN_VALUE}, out.toArray());
        refuses("a record of 16 bytes, not 4", () -> values.launch(Range.of(1), out, (byte) 0, new Small(0), 0L));
    }

    /** The kernel works at the end of its memory, and adds the size of that. */
    private static void keepsItsGroupsAndSharedMemory(Device device, ForeignKernel reverse) {
        for (int bytes : new int[] {20, 60_000}) {
            IntArray x = IntArray.of(device, new int[] {0, 1, 2, 3});
            reverse.launch(Range.of(4), x, new LocalBytes(bytes));
            assertArrayEquals(new int[] {bytes + 3, bytes + 2, bytes + 1, bytes}, x.toArray());
        }
        IntArray x = IntArray.allocate(device, 4);
        refuses("4 does not divide 2", () -> reverse.launch(Range.of(2), x, new LocalBytes(16)));
        refuses("bytes of local memory", () -> reverse.launch(Range.of(4), x, new LocalBytes(1 << 30)));
    }

    @DeviceTest
    void whatCannotBeLoadedIsRefusedWithTheCause(Device device) {
        if (!CudaTools.isCuda(device)) {
            isRefused(
                    UnsupportedKernelException.class,
                    "takes no PTX. Open a cuda",
                    () -> ForeignModule.loadPtx(device, PTX));
            isRefused(
                    UnsupportedKernelException.class,
                    "takes no cubin",
                    () -> ForeignModule.loadCubin(device, new byte[1]));
            return;
        }
        refuses("it is not PTX", () -> ForeignModule.loadPtx(device, "__global__ void k() {}"));
        refuses("it is not PTX", () -> ForeignModule.loadPtx(device, ""));
        refuses("it has no kernel", () -> ForeignModule.loadPtx(device, HEADER));
        refuses("lacks .address_size 64", () -> ForeignModule.loadPtx(device, PTX.replace("size 64", "size 32")));
        refuses("it is truncated", () -> ForeignModule.loadPtx(device, PTX.substring(0, PTX.length() - 9)));
        refuses("it is not a cubin", () -> ForeignModule.loadCubin(device, PTX.getBytes(UTF_8)));
        isRefused(
                DeviceException.class,
                "%nonsense",
                () -> ForeignModule.loadPtx(device, PTX.replace("%ntid.x", "%nonsense")));
        isRefused(
                UnsupportedKernelException.class,
                "takes no SPIR-V",
                () -> ForeignModule.loadSpirv(device, new byte[20]));
    }

    private static void refuses(String phrase, Runnable action) {
        isRefused(IllegalArgumentException.class, phrase, action::run);
    }
}
