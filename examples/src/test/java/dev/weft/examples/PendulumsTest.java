package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.examples.Pendulums.Pendulum;
import dev.weft.test.DeviceTest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PendulumsTest {
    private static final int STEPS = 10_000;

    @DeviceTest
    void everyDeviceEndsWithTheHostsBits(Device device) {
        assumeTrue(device.info().hasExactFloats(), "the device flushes subnormals");
        int steps = device.info().id().equals("reference") ? 200 : STEPS;
        Pendulum[] start = Pendulums.fannedOut();
        assertArrayEquals(Pendulums.inPlainJava(start, steps), Pendulums.run(device, start, steps));
    }

    @Test
    void oneBitAtTheStartChangesTheOutcome() {
        Pendulum[] nudged = Pendulums.fannedOut();
        nudged[50] = new Pendulum(Math.nextUp(nudged[50].angle()), 0);
        Pendulum[] one = Pendulums.inPlainJava(Pendulums.fannedOut(), STEPS);
        Pendulum[] other = Pendulums.inPlainJava(nudged, STEPS);
        long astray = IntStream.range(0, Pendulums.COUNT)
                .filter(i -> Math.abs(one[i].angle() - other[i].angle()) > 1)
                .count();
        assertTrue(astray > Pendulums.COUNT / 4, astray + " pendulums are a radian apart");
    }
}
