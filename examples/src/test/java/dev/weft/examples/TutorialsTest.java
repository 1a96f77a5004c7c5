package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.IntArray;
import dev.weft.test.DeviceTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The programs that only the tutorials use, and all of the tutorials' pictures. */
class TutorialsTest {
    @ParameterizedTest
    @FieldSource("dev.weft.examples.Tutorials#NAMES")
    void theManualShowsWhatTheProgramDraws(String name) throws IOException {
        Path png = Path.of(Files.exists(Path.of("docs")) ? "." : "..", "docs", "tutorials", name + ".png");
        try (Device cpu = Device.open("cpu")) {
            assertArrayEquals(
                    Image.read(png.toUri().toURL()).pixels(),
                    Tutorials.draw(cpu, name).pixels());
        }
    }

    @DeviceTest
    void newtonFindsTheNearbyRoot(Device device) {
        for (int n : List.of(3, 5)) {
            Complex[] roots = IntStream.range(0, n)
                    .mapToDouble(k -> 2 * Math.PI * k / n)
                    .mapToObj(angle -> new Complex((float) Math.cos(angle), (float) Math.sin(angle)))
                    .toArray(Complex[]::new);
            Complex[] guesses =
                    Arrays.stream(roots).map(z -> z.times(1.5f).plus(0.1f)).toArray(Complex[]::new);
            Complex[] found = Newton.solve(device, BasinsKernels.rootsOfOne(n), guesses);
            for (int k = 0; k < n; k++) {
                assertEquals(roots[k].re(), found[k].re(), 1e-5f);
                assertEquals(roots[k].im(), found[k].im(), 1e-5f);
            }
        }
    }

    @DeviceTest
    void aDotPlotCountsTheLettersThatAgree(Device device) {
        Random random = new Random(7);
        String first = DotPlot.randomSequence(random, 90);
        String second = first.substring(50) + DotPlot.randomSequence(random, 7) + first.substring(0, 55);
        int columns = DotPlot.windows(second);
        float[] expected = new float[DotPlot.windows(first) * columns];
        for (int at = 0; at < expected.length; at++) {
            int agreed = 0;
            for (int i = 0; i < DotPlot.WINDOW; i++) {
                agreed += first.charAt(at / columns + i) == second.charAt(at % columns + i) ? 1 : 0;
            }
            expected[at] = Math.max(agreed - DotPlot.CHANCE, 0);
        }
        assertArrayEquals(expected, DotPlot.run(device, first, second));
    }

    @DeviceTest
    void replayedRipplesAreThoseOfSingleLaunches(Device device) {
        int side = 21;
        FloatArray even = FloatArray.allocate(device, (long) side * side);
        FloatArray odd = FloatArray.allocate(device, (long) side * side);
        for (int round = 0; round < 3; round++) {
            IntArray clock = IntArray.of(device, new int[] {round * Ripples.STEPS_A_ROUND});
            Ripples.round(device.defaultQueue(), clock, even.view(side, side), odd.view(side, side));
        }
        assertTrue(Math.abs(even.get(5 * side + 10)) > 0.01f, "the waves have spread");
        assertArrayEquals(even.toArray(), Ripples.run(device, side, 3));
    }
}
