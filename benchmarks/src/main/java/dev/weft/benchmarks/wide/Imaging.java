package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.ByteView2;
import dev.weft.FloatArray;
import dev.weft.FloatMath;
import dev.weft.FloatView3;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import dev.weft.benchmarks.wide.Structs.Sample;
import dev.weft.benchmarks.wide.Structs.Vec3;

/** Magnetic resonance imaging, and motion in video. */
final class Imaging {
    private static final float TURN = (float) (2 * Math.PI);
    private static final int BLOCK = 8;
    private static final int SHIFTS = 17;

    private Imaging() {}

    /** The Fourier sum of scattered samples at each voxel. */
    @Kernel
    static void mriQ(
            WorkItem it, StructArray<Sample> samples, StructArray<Vec3> voxels, FloatArray real, FloatArray imaginary) {
        Vec3 voxel = voxels.get(it.index());
        float re = 0;
        float im = 0;
        for (int k = 0; k < samples.length(); k++) {
            Sample sample = samples.get(k);
            float phase = phase(sample, voxel);
            re += sample.weight() * FloatMath.cos(phase);
            im += sample.weight() * FloatMath.sin(phase);
        }
        real.set(it.index(), re);
        imaginary.set(it.index(), im);
    }

    private static float phase(Sample sample, Vec3 voxel) {
        return TURN * (sample.x() * voxel.x() + sample.y() * voxel.y() + sample.z() * voxel.z());
    }

    static Case mriQ(Sizes sizes) {
        int n = sizes.pick(150, 1 << 13, 1 << 18);
        int count = sizes.pick(20, 700, 700);
        float[] samples = RandomData.floats(1, 4 * count);
        float[] voxels = RandomData.floats(2, 3 * n);
        float[] real = new float[n];
        float[] imaginary = new float[n];
        return new Case(
                        Grid.items(n),
                        in(samples).structs(Sample.class),
                        in(voxels).structs(Vec3.class),
                        out(real),
                        out(imaginary))
                .twinAlsoTakes(count)
                .within(1e-5)
                .inJava(n, i -> {
                    float re = 0;
                    float im = 0;
                    for (int k = 0; k < count; k++) {
                        float phase = phase(Sample.at(samples, k), Vec3.at(voxels, i));
                        re += samples[4 * k + 3] * (float) Math.cos(phase);
                        im += samples[4 * k + 3] * (float) Math.sin(phase);
                    }
                    real[i] = re;
                    imaginary[i] = im;
                });
    }

    /** Spreads each sample over the points of a cubic grid that are within a radius of it. */
    @Kernel
    static void gridding(WorkItem it, float radius, StructArray<Sample> samples, FloatView3 grid) {
        Sample s = samples.get(it.index());
        int n = (int) grid.extent(0);
        for (int z = first(s.z(), radius); z <= last(s.z(), radius, n); z++) {
            for (int y = first(s.y(), radius); y <= last(s.y(), radius, n); y++) {
                for (int x = first(s.x(), radius); x <= last(s.x(), radius, n); x++) {
                    float window = 1 - s.squaredDistance(x, y, z) / (radius * radius);
                    if (window > 0) {
                        grid.atomicAdd(z, y, x, s.weight() * window * window);
                    }
                }
            }
        }
    }

    private static int first(float centre, float radius) {
        return Math.max((int) Math.ceil(centre - radius), 0);
    }

    private static int last(float centre, float radius, int n) {
        return Math.min((int) Math.floor(centre + radius), n - 1);
    }

    /** In Java, each thread owns some planes of the grid. */
    static Case gridding(Sizes sizes) {
        int count = sizes.pick(150, 1 << 16, 1 << 20);
        int n = sizes.pick(9, 64, 128);
        float radius = 2;
        float[] samples = RandomData.floats(1, 4 * count, 0, n);
        float[] grid = new float[n * n * n];
        return new Case(
                        Grid.items(count),
                        radius,
                        in(samples).structs(Sample.class),
                        out(grid).view(n, n, n))
                .twinAlsoTakes(n)
                .within(1e-5)
                .inJava(n, (from, to) -> {
                    for (int i = 0; i < count; i++) {
                        Sample s = Sample.at(samples, i);
                        for (int z = Math.max(from, first(s.z(), radius)); z <= last(s.z(), radius, to); z++) {
                            for (int y = first(s.y(), radius); y <= last(s.y(), radius, n); y++) {
                                for (int x = first(s.x(), radius); x <= last(s.x(), radius, n); x++) {
                                    float window = Math.max(1 - s.squaredDistance(x, y, z) / (radius * radius), 0);
                                    grid[(z * n + y) * n + x] += s.weight() * window * window;
                                }
                            }
                        }
                    }
                });
    }

    /** The sum of absolute differences between each block of a frame and each shift of it in the reference. */
    @Kernel
    static void sad(WorkItem it, ByteView2 frame, ByteView2 reference, IntArray sums) {
        int top = it.z() * BLOCK;
        int left = it.y() * BLOCK;
        int down = it.x() / SHIFTS;
        int across = it.x() % SHIFTS;
        int sum = 0;
        for (int y = top; y < top + BLOCK; y++) {
            for (int x = left; x < left + BLOCK; x++) {
                sum += Math.abs((frame.get(y, x) & 0xFF) - (reference.get(y + down, x + across) & 0xFF));
            }
        }
        sums.set(it.index(), sum);
    }

    static Case sad(Sizes sizes) {
        int columns = sizes.pick(3, 60, 240);
        int rows = sizes.pick(2, 34, 135);
        int width = columns * BLOCK;
        int padded = width + SHIFTS - 1;
        byte[] frame = RandomData.bytes(1, rows * BLOCK * width, 0, 256);
        byte[] reference = RandomData.bytes(2, (rows * BLOCK + SHIFTS - 1) * padded, 0, 256);
        int[] sums = new int[rows * columns * SHIFTS * SHIFTS];
        return new Case(
                        Grid.items(SHIFTS * SHIFTS, columns, rows),
                        in(frame).view(rows * BLOCK, width),
                        in(reference).view(rows * BLOCK + SHIFTS - 1, padded),
                        out(sums))
                .inJava(rows * columns, block -> {
                    for (int shift = 0; shift < SHIFTS * SHIFTS; shift++) {
                        int sum = 0;
                        for (int dy = 0; dy < BLOCK; dy++) {
                            int y = block / columns * BLOCK + dy;
                            int here = y * width + block % columns * BLOCK;
                            int there = (y + shift / SHIFTS) * padded + block % columns * BLOCK + shift % SHIFTS;
                            for (int dx = 0; dx < BLOCK; dx++) {
                                sum += Math.abs((frame[here + dx] & 0xFF) - (reference[there + dx] & 0xFF));
                            }
                        }
                        sums[block * SHIFTS * SHIFTS + shift] = sum;
                    }
                });
    }
}
