package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Buffer.in;
import static dev.weft.benchmarks.wide.Buffer.out;

import dev.weft.ByteArray;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.benchmarks.RandomData;
import dev.weft.benchmarks.Sizes;
import dev.weft.benchmarks.wide.Structs.Vec3;
import java.util.Arrays;

/** Histograms. */
final class Tallies {
    private static final int BINS = 32;
    private static final int LEVELS = 256;

    private Tallies() {}

    /** The two-point angular correlation: a group for each star bins the cosines to all later stars. */
    @Kernel(groupSize = 256)
    static void pairAngles(GroupItem it, StructArray<Vec3> stars, FloatArray edges, LongArray counts) {
        IntArray own = it.localInts(BINS);
        if (it.localIndex() < BINS) {
            own.set(it.localIndex(), 0); // an unchecked kernel's local arrays start undefined
        }
        it.barrier();
        Vec3 star = stars.get(it.groupIndex());
        for (long j = it.groupIndex() + 1 + it.localIndex(); j < stars.length(); j += it.groupSize()) {
            float cosine = star.dot(stars.get(j));
            int low = 0;
            int high = BINS;
            while (high - low > 1) {
                int middle = (low + high) / 2;
                if (cosine >= edges.get(middle)) {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            own.atomicAdd(low, 1);
        }
        it.barrier();
        if (it.localIndex() < BINS) {
            counts.atomicAdd(it.localIndex(), own.get(it.localIndex()));
        }
    }

    /** Whole numbers keep the products exact, so that fused arithmetic picks the same bins. */
    static Case pairAngles(Sizes sizes) {
        int n = sizes.pick(30, 3000, 12_000);
        float[] stars = RandomData.wholeNumbers(1, 3 * n);
        float[] edges = new float[BINS];
        for (int bin = 1; bin < BINS; bin++) {
            edges[bin] = 800 * (bin - BINS / 2) + 0.5f;
        }
        edges[0] = -Float.MAX_VALUE;
        long[] counts = new long[BINS];
        return new Case(Grid.groups(n), in(stars).structs(Vec3.class), in(edges), out(counts)).inJava(n, i -> {
            int[] own = new int[BINS];
            for (int j = i + 1; j < n; j++) {
                own[-Arrays.binarySearch(edges, Vec3.at(stars, i).dot(Vec3.at(stars, j))) - 2]++;
            }
            synchronized (counts) {
                Arrays.setAll(counts, bin -> counts[bin] + own[bin]);
            }
        });
    }

    /** Counts the pairs of grey levels in two images, in more bins than local memory holds. */
    @Kernel
    static void jointHistogram(WorkItem it, ByteArray first, ByteArray second, IntArray counts) {
        long i = it.index();
        counts.atomicAdd(Byte.toUnsignedInt(first.get(i)) * LEVELS + Byte.toUnsignedInt(second.get(i)), 1);
    }

    static Case jointHistogram(Sizes sizes) {
        int n = sizes.pick(1001, 1 << 22, 1 << 25);
        byte[] first = RandomData.bytes(1, n, 0, LEVELS);
        byte[] second = RandomData.bytes(2, n, 0, LEVELS);
        int[] counts = new int[LEVELS * LEVELS];
        return new Case(Grid.items(n), in(first), in(second), out(counts)).inJava(n, (from, to) -> {
            int[] own = new int[counts.length];
            for (int i = from; i < to; i++) {
                own[Byte.toUnsignedInt(first[i]) * LEVELS + Byte.toUnsignedInt(second[i])]++;
            }
            synchronized (counts) {
                Arrays.setAll(counts, bin -> counts[bin] + own[bin]);
            }
        });
    }
}
