package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LaunchGraph;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.math.BigInteger;
import java.util.Random;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Constants that only the JVM can compute have the values that it gave them. */
@SuppressWarnings("ArrayRecordComponent")
class ComputedConstantsTest {
    enum Mode {
        SLOW,
        FAST
    }

    sealed interface Stage {}

    record Gain(float factor) implements Stage {}

    record Bypass() implements Stage {}

    record Filter(char[] taps, long seed, Mode mode) {}

    private static final float[] WAVE = new float[64];
    private static final boolean[][] COPRIME = new boolean[5][7];
    private static final int[] SHUFFLED = new Random(1).ints(5000).toArray();
    private static final Stage[] STAGES = {new Gain(2), new Bypass()};
    private static final Filter FILTER = new Filter("weft".toCharArray(), System.nanoTime(), Mode.valueOf("FAST"));
    private static final byte BIAS;

    static {
        BIAS = Byte.parseByte("-3");
        for (int i = 0; i < WAVE.length; i++) {
            WAVE[i] = (float) Math.cos(Math.PI * i / 32);
        }
        for (int i = 0; i < 35; i++) {
            COPRIME[i / 7][i % 7] =
                    BigInteger.valueOf(i / 7).gcd(BigInteger.valueOf(i % 7)).intValue() == 1;
        }
    }

    /** Only primitives pass in and out, but it cannot be a function apart from the kernel, which has the argument. */
    private static int biased(int value) {
        return value + BIAS + WAVE.length;
    }

    private static void read(int a, int b, LongConsumer out) {
        out.accept(bits(WAVE[a * b & 63]));
        out.accept(bits(COPRIME[Math.floorMod(a, COPRIME.length)][Math.floorMod(b, COPRIME[0].length)]));
        out.accept(SHUFFLED[SHUFFLED.length - 1 - (a & 7)] + biased(b));
        out.accept(STAGES[a & 1] instanceof Gain(float factor) ? bits(factor) : -1);
        out.accept(FILTER.mode() == Mode.FAST ? FILTER.taps()[b & 3] + FILTER.seed() : 0);
        float[] own = new float[2];
        System.arraycopy(WAVE, b & 31, own, 0, 2);
        out.accept(bits((a > b ? own : WAVE)[1]));
    }

    @Kernel
    static void probe(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, ComputedConstantsTest::read);
    }

    @DeviceTest
    void tablesAndNumbers(Device device) {
        Jvm.agreesOnInts(device, ComputedConstantsTestKernels::probe, ComputedConstantsTest::read, Edges.smallInts());
    }

    private static final int[] SQUARES = IntStream.range(0, 4).map(i -> i * i).toArray();

    @Kernel
    static void square(WorkItem it, IntArray x) {
        x.set(it.index(), SQUARES[x.get(it.index())]);
    }

    @DeviceTest
    void theFirstLaunchMayBeRecordedAndABadIndexFaults(Device device) {
        IntArray x = IntArray.of(device, new int[] {2});
        try (LaunchGraph graph =
                LaunchGraph.record(device, queue -> ComputedConstantsTestKernels.square(queue, Range.of(1), x))) {
            device.defaultQueue().replay(graph);
        }
        assertEquals(4, x.get(0));
        ComputedConstantsTestKernels.square(device, Range.of(1), x);
        Faults.assertIndex(Faults.next(device, "past the table"), 4, 4);
    }
}
