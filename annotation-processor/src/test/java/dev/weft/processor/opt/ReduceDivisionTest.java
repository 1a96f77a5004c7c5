package dev.weft.processor.opt;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.processor.ir.Exprs;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ReduceDivisionTest {
    /** On constants the expression folds, so it is its own result. */
    @Test
    void multiplyingGivesJavasQuotient() {
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < 50_000; trial++) {
            long divisor = awkward(random);
            // Errors show first just beside the multiples that are furthest from zero.
            long wide = random.nextBoolean() || divisor == 0
                    ? awkward(random)
                    : awkward(random) / divisor * divisor + random.nextInt(-1, 2);
            if (divisor != 0) {
                assertEquals(
                        Exprs.ofLong(wide / divisor),
                        ReduceDivision.quotient(Exprs.ofLong(wide), divisor),
                        () -> wide + " / " + divisor);
            }
            int by = (int) divisor;
            if (by != 0) {
                int narrow =
                        random.nextBoolean() ? (int) wide : (int) awkward(random) / by * by + random.nextInt(-1, 2);
                assertEquals(
                        Exprs.ofInt(narrow / by),
                        ReduceDivision.quotient(Exprs.ofInt(narrow), by),
                        () -> narrow + " / " + by);
            }
        }
    }

    private static long awkward(SplittableRandom random) {
        long value = random.nextBoolean()
                ? (1L << random.nextInt(Long.SIZE)) + random.nextInt(-1, 2)
                : random.nextLong() >> random.nextInt(Long.SIZE);
        return random.nextBoolean() ? value : -value;
    }
}
