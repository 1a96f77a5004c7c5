package dev.weft.backend.cpu.lanes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** On a clock that only the contenders move. */
class RaceTest {
    private static final long SCALAR_PACE = 1000;
    private static final int CHUNK = 500;

    private long now;
    private long next;
    private long inLanes;
    private final Race race = new Race(
            () -> {
                throw new AssertionError("no program is borrowed");
            },
            false,
            () -> now);

    /** Returns the time over what scalar code alone would take. Lanes have a pace for each count of units that they have run. */
    private double run(int chunks, LongUnaryOperator lanesPace) {
        long start = now;
        for (int chunk = 0; chunk < chunks; chunk++) {
            long end = next + CHUNK;
            race.run(
                    next,
                    end,
                    64,
                    (from, to) -> {
                        advance(from, to, lanesPace.applyAsLong(inLanes));
                        inLanes += to - from;
                    },
                    (from, to) -> advance(from, to, SCALAR_PACE));
            assertEquals(end, next);
        }
        return (now - start) / ((double) chunks * CHUNK * SCALAR_PACE);
    }

    private void advance(long from, long to, long pace) {
        assertEquals(next, from, "each unit runs once, in order");
        next = to;
        now += (to - from) * pace;
    }

    @Test
    void lanesThatStartSlowAreWarmedUpAndThenTakeOver() {
        LongUnaryOperator compiledLate = done -> done < 4000 ? 100 * SCALAR_PACE : SCALAR_PACE / 5;
        assertTrue(run(2000, compiledLate) < 1.5);
        assertEquals(0.2, run(2000, compiledLate), 0.01);
    }

    @Test
    void lanesThatNeverGainSoonCostLittle() {
        run(20_000, _ -> 3 * SCALAR_PACE);
        assertEquals(1, run(20_000, _ -> 3 * SCALAR_PACE), 0.05);
    }

    @Test
    void lanesThatBecomeSlowLoseTheLead() {
        run(2000, _ -> SCALAR_PACE / 5);
        run(2000, _ -> 4 * SCALAR_PACE);
        assertTrue(run(2000, _ -> 4 * SCALAR_PACE) < 1.5);
    }
}
