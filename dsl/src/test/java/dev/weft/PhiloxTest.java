package dev.weft;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PhiloxTest {
    private static final int SAMPLES = 100_000;

    /** The three answers published with the Random123 library. */
    @Test
    void givesTheKnownAnswers() {
        assertEquals(new Int4(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8), Philox.block(0, 0, 0));
        assertEquals(new Int4(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd), Philox.block(-1, -1, -1));
        assertEquals(
                new Int4(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1),
                Philox.block(0x299f31d0_a4093822L, 0x03707344_13198a2eL, 0x85a308d3_243f6a88L));
    }

    @Test
    void uniformValuesAreTheFirstBitsOfTheBlock() {
        assertEquals(0x6627e8d5, Philox.uniformInt(0, 0));
        assertEquals(0xe169c58d_6627e8d5L, Philox.uniformLong(0, 0));
        assertEquals(0x0.6627e8p0f, Philox.uniformFloat(0, 0));
        assertEquals(0x0.e169c58d6627e8p0, Philox.uniformDouble(0, 0));
    }

    @Test
    void normalValuesMatchBoxMullerInDoublePrecision() {
        for (int counter = 0; counter < SAMPLES; counter++) {
            Int4 bits = Philox.block(7, 0, counter);
            double radius = Math.sqrt(-2 * Math.log(((float) (bits.x() >>> 1) + 0.5f) * 0x1p-31));
            double expected = radius * Math.sin((bits.y() | 1) * 0x1p-32 * Math.PI);
            assertEquals(expected, Philox.normalFloat(7, counter), 4e-7 * Math.abs(expected));
        }
    }

    /** Kolmogorov and Smirnov's test, at the 1% level. */
    @Test
    void normalValuesHaveTheNormalDistribution() {
        double[] sorted = IntStream.range(0, SAMPLES)
                .mapToDouble(counter -> Philox.normalFloat(42, counter))
                .toArray();
        Arrays.sort(sorted);
        double distance = 0;
        for (int i = 0; i < SAMPLES; i++) {
            double cumulative = FloatMath.erfc((float) (-sorted[i] / Math.sqrt(2))) / 2.0;
            distance = Math.max(distance, Math.abs(cumulative - (i + 0.5) / SAMPLES));
        }
        assertTrue(distance * Math.sqrt(SAMPLES) < 1.63, "distance " + distance);
    }
}
