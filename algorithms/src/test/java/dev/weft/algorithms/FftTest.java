package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.DoubleArray;
import dev.weft.F32;
import dev.weft.F64;
import dev.weft.FloatArray;
import dev.weft.Fp64;
import dev.weft.LaunchGraph;
import dev.weft.NumArray;
import dev.weft.NumView2;
import dev.weft.NumView3;
import dev.weft.Real;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Fourier transforms against their definition. Tests hold a complex signal as its parts, side by side. */
class FftTest {
    private static final F32 FLOAT = new F32(0);
    private static final F64 DOUBLE = new F64(0);

    /** Each radix alone and with others, full sheets, and primes. */
    private static final int[] SHORT = {1, 2, 3, 4, 5, 7, 8, 11, 16, 30, 49, 97, 128, 143, 1000};

    /** The longest of one pass, two passes, and a prime whose padding takes two. */
    private static final int[] LONG = {4096, 4200, 2053};

    private static double[] noise(int count) {
        float[] values = MapsTest.noise(count);
        return IntStream.range(0, count).mapToDouble(i -> values[i]).toArray();
    }

    @SuppressWarnings("unchecked") // The element is R's.
    private static <R extends Real<R>> NumArray<R> upload(Device device, R like, double[] values) {
        return (NumArray<R>) (like.bytes() == Float.BYTES ? Element.FLOAT : Element.DOUBLE).upload(device, values, 1);
    }

    /** The transform along one axis of a dense field, whose later axes have {@code inner} points. */
    private static double[] dft(double[] x, int n, int inner) {
        double[] cos = new double[n];
        double[] sin = new double[n];
        Arrays.setAll(cos, k -> Math.cos(2 * Math.PI * k / n));
        Arrays.setAll(sin, k -> -Math.sin(2 * Math.PI * k / n));
        double[] out = new double[x.length];
        for (int point = 0; point < x.length / 2; point++) {
            int k = point / inner % n;
            for (int j = 0, turn = 0; j < n; j++, turn = (turn + k) % n) {
                int at = 2 * (point + (j - k) * inner);
                out[2 * point] += x[at] * cos[turn] - x[at + 1] * sin[turn];
                out[2 * point + 1] += x[at] * sin[turn] + x[at + 1] * cos[turn];
            }
        }
        return out;
    }

    private static double[] complex(double[] reals) {
        return IntStream.range(0, 2 * reals.length)
                .mapToDouble(i -> i % 2 == 0 ? reals[i / 2] : 0)
                .toArray();
    }

    /** The first half of each row of {@code n} points. */
    private static double[] halves(double[] x, int n) {
        return IntStream.range(0, x.length)
                .filter(i -> i / 2 % n <= n / 2)
                .mapToDouble(i -> x[i])
                .toArray();
    }

    /** The bound for doubles allows for the rounding in {@link #dft}. */
    private static void assertClose(double[] expected, NumArray<?> actual, String what) {
        double[] values = Element.read(actual);
        assertEquals(expected.length, values.length, what);
        double size =
                Math.sqrt(Arrays.stream(expected).map(x -> x * x).average().orElse(0));
        assertArrayEquals(expected, values, size * (actual instanceof FloatArray ? 2e-6 : 3e-14), what);
    }

    private static <R extends Real<R>> void checkComplex(Device device, R like, int batch, int n) {
        double[] values = noise(2 * batch * n);
        NumArray<R> x = upload(device, like, values);
        NumArray<R> y = upload(device, like, new double[values.length]);
        try (Fft<R> fft = Fft.plan(device, like, n)) {
            fft.forward(x.view(batch, n, 2), y.view(batch, n, 2));
            assertClose(dft(values, n, 1), y, "forward " + n);
            assertArrayEquals(values, Element.read(x));
            fft.inverse(y.view(batch, n, 2), y.view(batch, n, 2));
            assertClose(values, y, "inverse " + n);
        }
    }

    private static <R extends Real<R>> void checkReal(Device device, R like, int batch, int n) {
        double[] values = noise(batch * n);
        NumArray<R> x = upload(device, like, values);
        NumArray<R> y = upload(device, like, new double[2 * batch * (n / 2 + 1)]);
        NumView3<R> spectrum = y.view(batch, n / 2 + 1, 2);
        try (Fft<R> fft = Fft.plan(device, like, n)) {
            fft.forwardReal(x.view(batch, n), spectrum);
            assertClose(halves(dft(complex(values), n, 1), n), y, "forwardReal " + n);
            x.fill(like);
            spectrum.array().store(1, like.valueOf(Float.NaN));
            fft.inverseReal(spectrum, x.view(batch, n));
            assertClose(values, x, "inverseReal " + n);
        }
    }

    @DeviceTest
    void shortSignals(Device device) {
        Trials.onEachRoute(device, () -> {
            for (int n : SHORT) {
                checkComplex(device, FLOAT, 3, n);
                checkReal(device, FLOAT, 2, n);
            }
        });
    }

    @DeviceTest
    void longSignals(Device device) {
        Trials.onEachRoute(device, () -> {
            for (int n : LONG) {
                checkComplex(device, FLOAT, Trials.isReference(device) ? 1 : 2, n);
            }
            checkReal(device, FLOAT, 1, 4200);
        });
    }

    /** Enough that groups have several lines, and the last has spare ones. */
    @DeviceTest
    void largeBatches(Device device) {
        int batch = 4 * device.info().computeUnits() + 3;
        Trials.onEachRoute(device, () -> {
            checkComplex(device, FLOAT, batch, 12);
            checkReal(device, FLOAT, batch, 13);
        });
    }

    @DeviceTest
    void doubles(Device device) {
        assumeTrue(device.info().fp64() != Fp64.NONE);
        for (int n : new int[] {1, 97, 1680, 2100}) {
            checkComplex(device, DOUBLE, 1, n);
        }
        checkReal(device, DOUBLE, 2, 22);
    }

    @Test
    void everyLengthUpTo200() {
        try (Device device = Device.open("cpu")) {
            for (int n = 1; n <= 200; n++) {
                checkComplex(device, DOUBLE, 2, n);
                checkReal(device, DOUBLE, 2, n);
            }
        }
    }

    /** The spectrum of an impulse is known without the definition's sums. */
    @Test
    void signalsOfThreePasses() {
        try (Device device = Device.open("cpu")) {
            for (int n : new int[] {3 * 5 * 7 * 2048, 100_003}) {
                int at = 77_777;
                DoubleArray x = DoubleArray.allocate(device, 2L * n);
                x.set(2L * at, 1);
                try (Fft<F64> fft = Fft.plan(device, DOUBLE, n)) {
                    fft.forward(x.view(n, 2), x.view(n, 2));
                }
                double[] expected = new double[2 * n];
                Arrays.setAll(
                        expected, i -> Math.cos(2 * Math.PI * ((long) (i / 2) * at % n) / n + i % 2 * Math.PI / 2));
                assertClose(expected, x, "length " + n);
            }
        }
    }

    @DeviceTest
    void threeDimensions(Device device) {
        Trials.onEachRoute(device, () -> {
            double[] values = noise(4 * 11 * 6);
            double[] spectrum = dft(dft(dft(complex(values), 6, 1), 11, 6), 4, 66);
            NumArray<F32> whole = upload(device, FLOAT, complex(values));
            NumArray<F32> reals = upload(device, FLOAT, values);
            NumArray<F32> half = upload(device, FLOAT, new double[4 * 11 * 4 * 2]);
            try (Fft<F32> fft = Fft.plan(device, FLOAT, 4, 11, 6)) {
                fft.forward(whole.view(4, 11, 6, 2), whole.view(4, 11, 6, 2));
                assertClose(spectrum, whole, "forward");
                fft.inverse(whole.view(4, 11, 6, 2), whole.view(4, 11, 6, 2));
                assertClose(complex(values), whole, "inverse");
                fft.forwardReal(reals.view(4, 11, 6), half.view(4, 11, 4, 2));
                reals.fill(FLOAT);
                fft.inverseReal(half.view(4, 11, 4, 2), reals.view(4, 11, 6));
                assertClose(halves(spectrum, 6), half, "forwardReal");
                assertClose(values, reals, "inverseReal");
            }
        });
    }

    /** The input has its parts in two planes, and the output has gaps. */
    @DeviceTest
    void alongTheFirstAxisOfStridedViews(Device device) {
        Trials.onEachRoute(device, () -> {
            for (int n : new int[] {20, 17, 4200}) {
                double[] planes = noise(2 * n * 3);
                double[] pairs = new double[planes.length];
                Arrays.setAll(pairs, i -> planes[i % 2 * 3 * n + i / 2]);
                double[] spectrum = dft(pairs, n, 3);
                double[] expected = new double[2 * pairs.length];
                Arrays.setAll(expected, i -> i / 2 % 2 == 0 ? 0 : spectrum[i / 4 * 2 + i % 2]);
                NumArray<F32> out = upload(device, FLOAT, new double[expected.length]);
                try (Fft<F32> fft = Fft.plan(device, FLOAT, n)) {
                    fft.forward(
                            upload(device, FLOAT, planes).view(2, n, 3).permuted(2, 1, 0),
                            out.view(n, 6, 2).slice(1, 1, 6, 2).permuted(1, 0, 2));
                }
                assertClose(expected, out, "length " + n);
            }
        });
    }

    @DeviceTest
    void viewsMayOverlap(Device device) {
        double[] values = noise(9 * 10);
        NumArray<F32> x = upload(device, FLOAT, Arrays.copyOf(values, 9 * 12));
        NumView2<F32> reals = x.slice(0, 90).view(9, 10);
        try (Fft<F32> fft = Fft.plan(device, FLOAT, 10)) {
            fft.forwardReal(reals, x.view(9, 6, 2));
            assertClose(halves(dft(complex(values), 10, 1), 10), x, "forwardReal");
            fft.inverseReal(x.view(9, 6, 2), reals);
            assertClose(values, reals.array(), "inverseReal");
        }
    }

    @DeviceTest
    void aReplayHasTheBitsOfADirectCallOnTheCpu(Device device) {
        try (Device cpu = Device.open("cpu")) {
            for (int n : new int[] {840, 101, 4200}) {
                NumArray<F32> expected = upload(cpu, FLOAT, noise(2 * n));
                try (Fft<F32> fft = Fft.plan(cpu, FLOAT, n)) {
                    fft.forward(expected.view(n, 2), expected.view(n, 2));
                }
                Trials.onEachRoute(device, () -> {
                    NumArray<F32> x = NumArray.allocate(device, FLOAT, 2L * n);
                    try (Fft<F32> fft = Fft.plan(device, FLOAT, n);
                            LaunchGraph graph =
                                    LaunchGraph.record(device, on -> fft.forward(on, x.view(n, 2), x.view(n, 2)))) {
                        for (int round = 0; round < 2; round++) {
                            x.copyFrom(upload(device, FLOAT, noise(2 * n)));
                            device.defaultQueue().replay(graph);
                            assertArrayEquals(Element.read(expected), Element.read(x), "length " + n);
                        }
                    }
                });
            }
        }
    }

    @Test
    void badArgumentsAreRefused() {
        try (Device device = Device.open("cpu");
                Device other = Device.open("cpu")) {
            NumArray<F32> x = upload(device, FLOAT, noise(24));
            NumArray<F32> foreign = upload(other, FLOAT, noise(24));
            Fft<F32> fft = Fft.plan(device, FLOAT, 4);
            for (Executable call : List.<Executable>of(
                    () -> Fft.plan(device, FLOAT),
                    () -> Fft.plan(device, FLOAT, 4, 0),
                    () -> Fft.plan(device, FLOAT, 2, 2, 2, 2),
                    () -> fft.forward(x.view(24), x.view(24)),
                    () -> fft.forward(x.view(6, 4), x.view(6, 4)),
                    () -> fft.inverse(x.view(3, 4, 2), x.view(1, 3, 4, 2)),
                    () -> fft.forwardReal(x.view(6, 4), x.view(4, 3, 2)),
                    () -> fft.inverseReal(x.view(3, 4, 2), x.slice(0, 12).view(3, 4)),
                    () -> fft.forward(foreign.view(3, 4, 2), foreign.view(3, 4, 2)))) {
                assertThrows(IllegalArgumentException.class, call);
            }
            fft.forward(x.slice(0, 0).view(0, 4, 2), x.slice(0, 0).view(0, 4, 2));
            fft.close();
            assertThrows(IllegalStateException.class, () -> fft.forward(x.view(3, 4, 2), x.view(3, 4, 2)));
            assertArrayEquals(noise(24), Element.read(x));
        }
    }
}
