package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.FloatArray;
import java.util.Arrays;
import java.util.function.Supplier;

/** One side of a comparison. Both sides are checked and timed by this same code. */
record Contender(String name, Runnable launch, Runnable finish, Runnable clearOutput, Supplier<float[]> readOutput) {
    static Contender weft(String name, Device device, FloatArray output, Runnable launch) {
        return new Contender(name, launch, device::synchronize, () -> output.fill(0f), output::toArray);
    }

    static Contender handWritten(RawOpenCl openCl, RawOpenCl.Buffer output, Runnable launch) {
        return new Contender(
                "hand-written", launch, openCl::finish, () -> openCl.clear(output), () -> openCl.read(output));
    }

    void check(float[] expected) {
        clearOutput.run();
        launch.run();
        float[] actual = readOutput.get();
        int wrong = Arrays.mismatch(expected, actual);
        if (wrong >= 0) {
            throw new IllegalStateException(
                    name + ": element " + wrong + " is " + actual[wrong] + ", but should be " + expected[wrong]);
        }
    }

    /** Wall-clock time from the first of several launches to the end of the last, divided among them. */
    double secondsPerLaunch(int launches) {
        long start = System.nanoTime();
        for (int i = 0; i < launches; i++) {
            launch.run();
        }
        finish.run();
        return (System.nanoTime() - start) * 1e-9 / launches;
    }
}
