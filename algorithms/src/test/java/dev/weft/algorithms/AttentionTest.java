package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.BF16;
import dev.weft.BFloat16View4;
import dev.weft.Device;
import dev.weft.F16;
import dev.weft.FloatLike;
import dev.weft.FloatLikeArray;
import dev.weft.FloatLikeView4;
import dev.weft.HalfArray;
import dev.weft.HalfView4;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Attention, against its definition in doubles. */
class AttentionTest {
    private record Case(int batch, int heads, int sharedHeads, int queries, int keys, int size, boolean isCausal) {}

    /** With positions before heads in memory, as a projection leaves them. */
    private static <F extends FloatLike<F>> FloatLikeView4<F> noise(
            Device device, F like, long seed, Case shape, int heads, int length) {
        FloatLikeArray<F> array =
                FloatLikeArray.allocate(device, like, (long) shape.batch * heads * length * shape.size);
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[(int) array.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat(-2, 2);
        }
        array.copyFrom(values);
        return array.view(shape.batch, length, heads, shape.size).permuted(0, 2, 1, 3);
    }

    /** @param unit the spacing of the type's numbers below 1 */
    private static <F extends FloatLike<F>> void check(Device device, F like, double unit, Case shape) {
        FloatLikeView4<F> q = noise(device, like, 1, shape, shape.heads, shape.queries);
        FloatLikeView4<F> k = noise(device, like, 2, shape, shape.sharedHeads, shape.keys);
        FloatLikeView4<F> v = noise(device, like, 3, shape, shape.sharedHeads, shape.keys);
        FloatLikeView4<F> out = noise(device, like, 4, shape, shape.heads, shape.queries);
        if (out instanceof HalfView4 halves) {
            Algorithms.attention((HalfView4) q, (HalfView4) k, (HalfView4) v, shape.isCausal, halves);
        } else {
            Algorithms.attention(
                    (BFloat16View4) q, (BFloat16View4) k, (BFloat16View4) v, shape.isCausal, (BFloat16View4) out);
        }
        float[] queries = q.array().toArray();
        float[] keys = k.array().toArray();
        float[] values = v.array().toArray();
        float[] actual = out.array().toArray();
        for (int row = 0; row < actual.length / shape.size; row++) {
            int position = row / shape.heads % shape.queries;
            int sequence = row / shape.heads / shape.queries;
            int shared = row % shape.heads / (shape.heads / shape.sharedHeads);
            int seen = shape.isCausal ? position + 1 + shape.keys - shape.queries : shape.keys;
            double total = 0;
            double[] sums = new double[shape.size];
            double[] magnitudes = new double[shape.size];
            for (int key = 0; key < seen; key++) {
                int start = ((sequence * shape.keys + key) * shape.sharedHeads + shared) * shape.size;
                double score = 0;
                for (int i = 0; i < shape.size; i++) {
                    score += (double) queries[row * shape.size + i] * keys[start + i];
                }
                double weight = Math.exp(score / Math.sqrt(shape.size));
                total += weight;
                for (int i = 0; i < shape.size; i++) {
                    sums[i] += weight * values[start + i];
                    magnitudes[i] += weight * Math.abs(values[start + i]);
                }
            }
            for (int i = 0; i < shape.size; i++) {
                // The weights are rounded to the type, and so is the result.
                assertEquals(
                        sums[i] / total,
                        actual[row * shape.size + i],
                        2 * unit * magnitudes[i] / total,
                        shape + ", row " + row);
            }
        }
    }

    @DeviceTest
    void matchesTheDefinition(Device device) {
        Trials.onEachTileRoute(device, routed -> {
            check(routed, BF16.of(0), 0x1p-8, new Case(1, 2, 1, 150, 150, 128, true));
            check(routed, BF16.of(0), 0x1p-8, new Case(2, 1, 1, 5, 261, 100, false));
            check(routed, BF16.of(0), 0x1p-8, new Case(0, 1, 1, 5, 5, 128, true));
            if (!Trials.isSlowToBuild(device)) {
                check(routed, BF16.of(0), 0x1p-8, new Case(1, 1, 1, 1, 1, 1, true));
                check(routed, F16.of(0), 0x1p-11, new Case(2, 6, 2, 33, 140, 64, true));
                check(routed, F16.of(0), 0x1p-11, new Case(1, 1, 1, 129, 128, 128, false));
            }
        });
    }

    @DeviceTest
    void equalScoresOfAnySizeGiveTheMean(Device device) {
        assumeFalse(Trials.isSlowToBuild(device));
        HalfView4 large = zeros(device, 1, 2, 50);
        large.array().fill(60_000);
        HalfView4 v = zeros(device, 1, 2, 50);
        v.array().slice(0, 50).fill(3);
        HalfView4 out = zeros(device, 1, 2, 50);
        Algorithms.attention(large, large, v, false, out);
        float[] expected = new float[100];
        Arrays.fill(expected, 1.5f);
        assertArrayEquals(expected, out.toArray(), 0x1p-9f);
    }

    @Test
    void badShapesAreRefused() {
        try (Device device = Device.open("cpu")) {
            HalfView4 q = zeros(device, 3, 4, 8);
            HalfView4 out = zeros(device, 3, 4, 8);
            out.array().fill(7);
            assertRefused("k and v batch x shared heads x keys x size.", q, zeros(device, 3, 4, 16), false, out);
            assertRefused("the heads of q must be a multiple of those of k.", q, zeros(device, 2, 4, 8), false, out);
            assertRefused("the first query then sees no key.", q, zeros(device, 1, 3, 8), true, out);
            assertRefused("the first query then sees no key.", q, zeros(device, 1, 0, 8), false, out);
            assertRefused("out must not overlap q, k or v.", q, out, false, out);
            HalfView4 wide = zeros(device, 1, 1, 129);
            assertRefused("a head's size is at most 128", wide, wide, false, zeros(device, 1, 1, 129));
            assertEquals(7f * out.size(), Algorithms.sum(out.array()));
        }
    }

    private static HalfView4 zeros(Device device, long heads, long length, long size) {
        return HalfArray.allocate(device, heads * length * size).view(1, heads, length, size);
    }

    private static void assertRefused(String reason, HalfView4 q, HalfView4 k, boolean isCausal, HalfView4 out) {
        String message = assertThrows(
                        IllegalArgumentException.class, () -> Algorithms.attention(q, k, k, isCausal, out))
                .getMessage();
        assertTrue(message.startsWith("attention: ") && message.contains(reason), message);
    }
}
