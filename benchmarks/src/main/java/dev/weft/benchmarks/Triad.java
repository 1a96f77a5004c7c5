package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.Float4;
import dev.weft.FloatArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import java.util.List;

/** STREAM's triad, {@code a = b + s * c}: memory bandwidth and nothing else. */
final class Triad {
    private static final float S = 1.7f;

    /** Only the hand-written side is told a group size; Weft picks its own. */
    private static final int GROUP = 256;

    private Triad() {}

    @Kernel
    static void triad(WorkItem it, float s, FloatArray b, FloatArray c, FloatArray a) {
        long i = it.index();
        a.set(i, b.get(i) + s * c.get(i));
    }

    @Kernel
    static void triad4(WorkItem it, float s, FloatArray b, FloatArray c, FloatArray a) {
        long i = 4 * it.index();
        Float4 p = b.getFloat4(i);
        Float4 q = c.getFloat4(i);
        a.setFloat4(i, new Float4(p.x() + s * q.x(), p.y() + s * q.y(), p.z() + s * q.z(), p.w() + s * q.w()));
    }

    static Workload scalar(Device device, RawOpenCl openCl, Sizes sizes) {
        return prepare(device, openCl, sizes.floats(), "triad", "triad", 1, TriadKernels::triad);
    }

    static Workload vector(Device device, RawOpenCl openCl, Sizes sizes) {
        return prepare(device, openCl, sizes.floats(), "triad, 16-byte", "triad4", 4, TriadKernels::triad4);
    }

    private interface Launcher {
        void launch(Device device, Range range, float s, FloatArray b, FloatArray c, FloatArray a);
    }

    private static Workload prepare(
            Device device, RawOpenCl openCl, int n, String name, String entryPoint, int lanes, Launcher launcher) {
        float[] hostB = RandomData.floats(1, n);
        float[] hostC = RandomData.floats(2, n);
        float[] expected = new float[n];
        for (int i = 0; i < n; i++) {
            expected[i] = hostB[i] + S * hostC[i];
        }
        int items = n / lanes;

        RawOpenCl.Buffer rawA = openCl.allocate(n);
        Runnable raw = openCl.kernel("triad.cl", entryPoint, items, S, openCl.upload(hostB), openCl.upload(hostC), rawA)
                .over(items / GROUP, 1, GROUP, 1);

        FloatArray a = FloatArray.allocate(device, n);
        FloatArray b = FloatArray.of(device, hostB);
        FloatArray c = FloatArray.of(device, hostC);
        Range range = Range.of(items);

        return new Workload(
                3e-9 * Float.BYTES * n,
                "GB/s",
                expected,
                Contender.handWritten(openCl, rawA, raw),
                List.of(Contender.weft(name, device, a, () -> launcher.launch(device, range, S, b, c, a))));
    }
}
