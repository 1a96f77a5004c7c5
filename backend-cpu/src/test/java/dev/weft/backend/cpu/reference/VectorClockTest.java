package dev.weft.backend.cpu.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class VectorClockTest {
    private static final int KEYS = 70;

    @Test
    void behavesAsAnArrayOfTimes() {
        SplittableRandom random = new SplittableRandom(1);
        List<VectorClock> clocks = new ArrayList<>(List.of(VectorClock.EMPTY));
        List<long[]> models = new ArrayList<>(List.of(new long[KEYS]));
        for (int step = 0; step < 2000; step++) {
            int left = random.nextInt(clocks.size());
            int right = random.nextInt(clocks.size());
            int raised = random.nextInt(1, KEYS);
            long time = random.nextInt(50);
            VectorClock clock = clocks.get(left).join(clocks.get(right)).raise(raised, time);
            long[] model = new long[KEYS];
            for (int key = 1; key < KEYS; key++) {
                model[key] =
                        Math.max(Math.max(models.get(left)[key], models.get(right)[key]), key == raised ? time : 0);
                assertEquals(model[key], clock.get(key));
            }
            clocks.add(clock);
            models.add(model);
        }
    }

    @Test
    void learningNothingNewAllocatesNothing() {
        VectorClock older = VectorClock.EMPTY.raise(1L << 40, 5);
        VectorClock newer = older.raise(9, 1);
        assertSame(newer, newer.raise(9, 1));
        assertSame(newer, older.join(newer));
        assertSame(newer, newer.join(older));
    }
}
