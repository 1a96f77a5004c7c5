package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.BFloat16Array;
import dev.weft.BFloat16View1;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.HalfArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Atomic addition to halves and bfloat16s. */
class HalfAtomicsTest {
    @Kernel
    static void tally(WorkItem it, HalfArray halves, BFloat16View1 bfloats, IntArray seen) {
        long bin = it.index() % halves.length();
        seen.atomicAdd((int) halves.atomicAdd(bin, 1), 1);
        bfloats.atomicAdd(bin, -0.5f);
    }

    @DeviceTest
    void neighboursContendAtOddStartsAndEnds(Device device) {
        for (int start = 0; start < 3; start++) {
            HalfArray halves = HalfArray.allocate(device, start + 3);
            BFloat16Array bfloats = BFloat16Array.allocate(device, 5);
            IntArray seen = IntArray.allocate(device, 200);
            HalfAtomicsTestKernels.tally(
                    device,
                    Range.of(600),
                    halves.slice(start, start + 3),
                    bfloats.view(5).slice(0, 4, -1, -2),
                    seen);
            float[] expected = new float[start + 3];
            Arrays.fill(expected, start, start + 3, 200);
            assertArrayEquals(expected, halves.toArray());
            assertArrayEquals(new float[] {-100, 0, -100, 0, -100}, bfloats.toArray());
            assertArrayEquals(Ints.repeat(3, 200), seen.toArray());
        }
    }

    @Kernel(groupSize = 32)
    static void besideStores(GroupItem it, int length, HalfArray out) {
        HalfArray fixed = it.localHalves(3);
        HalfArray sized = it.localHalves(length);
        (it.localIndex() < 8 ? fixed : sized).atomicAdd(2, 1);
        it.barrier();
        out.atomicAdd(2L * it.localIndex(), fixed.get(2) + 2 * sized.get(2) + fixed.get(1));
        if (it.groupIndex() == it.localIndex() % 16) {
            out.set(2L * it.localIndex() + 1, -7);
        }
    }

    @DeviceTest
    void localArraysAndPlainStoresToTheOtherHalfOfAWord(Device device) {
        HalfArray out = HalfArray.allocate(device, 64);
        HalfAtomicsTestKernels.besideStores(device, Range.ofGroups(16), 3, out);
        assertArrayEquals(
                Edges.toFloats(IntStream.range(0, 64)
                        .mapToDouble(i -> i % 2 == 0 ? 16 * 56 : -7)
                        .toArray()),
                out.toArray());
    }

    @Kernel
    static void add(WorkItem it, FloatArray addends, HalfArray halves, BFloat16Array bfloats) {
        halves.atomicAdd(it.index(), addends.get(it.index()));
        bfloats.atomicAdd(it.index(), addends.get(it.index()));
    }

    /** A sum that is first rounded to a {@code float} lands on the tie in the cases that are just off one. */
    @DeviceTest
    void theExactSumIsRoundedOnce(Device device) {
        Needs.exactFloats(device);
        float infinity = Float.POSITIVE_INFINITY;
        float[][] cases = {
            // The element, the addend, and the sums as a half and as a bfloat16.
            {1, 0x1p-11f, 1, 1},
            {1, 0x1.000002p-11f, 0x1.004p0f, 1},
            {1, 0x1.7ffffep-10f, 0x1.004p0f, 1},
            {1, 0x1.8p-10f, 0x1.008p0f, 1},
            {1, 0x1p-8f, 0x1.01p0f, 1},
            {-1, -0x1.000002p-8f, -0x1.01p0f, -0x1.02p0f},
            {1, -0x1.000002p-12f, 0x1.ffcp-1f, 1},
            {0x1p-24f, 0x1.002p10f, 0x1.004p10f, 0x1p10f},
            {-0x1p-24f, 65520, 65504, 65536},
            {0, 65520, infinity, 65536},
            {0, 0x1.000002p-25f, 0x1p-24f, 0x1p-25f},
            {0, 0x1.8p-133f, 0, 0x1p-132f},
            {1, Float.MAX_VALUE, infinity, infinity},
            {-0f, -0f, -0f, -0f},
            {2, -2, 0, 0},
            {-infinity, 1, -infinity, -infinity},
            {infinity, -infinity, Float.NaN, Float.NaN},
            {Float.NaN, 1, Float.NaN, Float.NaN}
        };
        float[][] columns = new float[4][cases.length];
        IntStream.range(0, 4 * cases.length).forEach(i -> columns[i % 4][i / 4] = cases[i / 4][i % 4]);
        for (boolean onHost : new boolean[] {false, true}) {
            HalfArray halves = HalfArray.of(device, columns[0]);
            BFloat16Array bfloats = BFloat16Array.of(device, columns[0]);
            if (onHost) {
                for (int i = 0; i < cases.length; i++) {
                    assertEquals(columns[0][i], halves.atomicAdd(i, columns[1][i]));
                    bfloats.atomicAdd(i, columns[1][i]);
                }
            } else {
                HalfAtomicsTestKernels.add(
                        device, Range.over(halves), FloatArray.of(device, columns[1]), halves, bfloats);
            }
            assertArrayEquals(columns[2], halves.toArray());
            assertArrayEquals(columns[3], bfloats.toArray());
        }
    }

    @DeviceTest
    void aBadIndexFaults(Device device) {
        HalfAtomicsTestKernels.add(
                device,
                Range.of(4),
                FloatArray.allocate(device, 4),
                HalfArray.allocate(device, 3),
                BFloat16Array.allocate(device, 4));
        Faults.assertIndex(Faults.next(device, "the spare half of the last word"), 3, 3);
    }
}
