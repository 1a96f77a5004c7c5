package dev.weft.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Races between contenders whose results and times are given. */
class RaceTest {
    private static final Work WORK = new Work(8, "GB/s");
    private static final Expected ONE_AND_ZERO = Expected.exactly(new float[] {1, 0});

    private static Contender giving(String name, double secondsPerLaunch, float... output) {
        var outputs = List.of(new Output(() -> {}, () -> MemorySegment.ofArray(output)));
        return new Contender(name, false, launches -> launches * secondsPerLaunch, outputs);
    }

    private static String refusal(Contender weft, Contender peer) {
        return assertThrows(
                        IllegalStateException.class,
                        () -> Race.run(WORK, ONE_AND_ZERO, List.of(weft), List.of(peer), 1))
                .getMessage();
    }

    @Test
    void aWrongBitOnEitherSideStopsTheRace() {
        Contender right = giving("right", 1, 1, 0);
        Contender wrong = giving("wrong", 1, 1, -0f);
        assertEquals("wrong: element 1 of output 0 is -0.0, but should be 0.0", refusal(wrong, right));
        assertEquals("wrong: element 1 of output 0 is -0.0, but should be 0.0", refusal(right, wrong));
    }

    @Test
    void onlyLooseArithmeticMayHaveOutliersAndOnlySoMany() {
        var expected = new Expected(ONE_AND_ZERO.outputs(), 0, 0, 0.5);
        expected.check(giving("one", 1, 1, 7).loosely());
        assertThrows(IllegalStateException.class, () -> expected.check(giving("strict", 1, 1, 7)));
        assertThrows(
                IllegalStateException.class,
                () -> expected.check(giving("two", 1, 7, 7).loosely()));
    }

    @Test
    void looseArithmeticMayBeCloseButNotFarOrNaN() {
        Contender close = giving("close", 1, 1, 1e-5f).loosely();
        assertEquals(
                "far: element 1 of output 0 is 0.01, but should be 0.0",
                refusal(close, giving("far", 1, 1, 0.01f).loosely()));
        assertEquals(
                "NaN: element 0 of output 0 is NaN, but should be 1.0",
                refusal(close, giving("NaN", 1, Float.NaN, 0).loosely()));
    }

    @Test
    void looseArithmeticIsNeverMeasuredAgainstExact() {
        var weft = List.of(giving("exact", 4, 1, 0), giving("fast", 1, 1, 0).loosely());
        var peers = List.of(giving("strict", 2, 1, 0), giving("lax", 8, 1, 0).loosely());
        assertEquals(
                List.of(
                        "| exact | strict | 2.00 GB/s | 4.00 GB/s | 0.500 | 0.500 to 0.500 |",
                        "| exact | lax | 2.00 GB/s | 1.00 GB/s | 2.000 | 2.000 to 2.000 |",
                        "| fast | lax | 8.00 GB/s | 1.00 GB/s | 8.000 | 8.000 to 8.000 |"),
                Race.run(WORK, ONE_AND_ZERO, weft, peers, 3).stream()
                        .map(Result::row)
                        .toList());
    }

    @Test
    void ratesAreMediansAndTheSpreadIsOfSingleRounds() {
        assertEquals(
                new Result("weft", "peer", "GB/s", 2, 4, 0.02, 2),
                Race.summarize("weft", "peer", WORK, new double[] {4, 100, 2}, new double[] {1, 2, 4}));
    }
}
