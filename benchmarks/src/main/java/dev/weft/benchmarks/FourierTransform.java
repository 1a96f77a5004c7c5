package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.F32;
import dev.weft.FloatArray;
import dev.weft.NumView;
import dev.weft.algorithms.Fft;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** {@link Fft#forward} of complex floats, out of place: a batch of signals, or one cube. */
final class FourierTransform implements Problem {
    /** Of each signal. */
    final int[] lengths;

    final float[] values;
    private final int batch;

    private FourierTransform(int batch, int... lengths) {
        this.batch = batch;
        this.lengths = lengths;
        values = RandomData.floats(34, IntStream.of(lengths).reduce(2 * batch, Math::multiplyExact));
    }

    static List<Problem> all(Sizes sizes) {
        int side = sizes.pick(8, 64, 256);
        return List.of(
                new FourierTransform(sizes.pick(2, 256, 16_384), 4096),
                new FourierTransform(1, side, side, side),
                new FourierTransform(sizes.pick(3, 1024, 65_536), 1000));
    }

    @Override
    public Work work() {
        return Work.moving(2L * values.length);
    }

    @Override
    public Expected expected() {
        double[] data = new double[values.length];
        Arrays.parallelSetAll(data, i -> values[i]);
        PlainFft.transform(data, -1, lengths);
        return Expected.within(1e-5, Element.toFloats(data));
    }

    @Override
    public List<Contender> onWeft(Device device) {
        FloatArray in = FloatArray.of(device, values);
        FloatArray out = FloatArray.allocate(device, values.length);
        Fft<F32> fft =
                Fft.plan(device, in.zero(), IntStream.of(lengths).asLongStream().toArray());
        NumView<F32> signals = shaped(in);
        NumView<F32> spectra = shaped(out);
        String name = "FFT, " + (lengths.length == 1 ? batch + " × " + lengths[0] : lengths[0] + "³");
        return List.of(Contender.weft(name, device, () -> fft.forward(signals, spectra), Output.of(out)));
    }

    private NumView<F32> shaped(FloatArray array) {
        return lengths.length == 1
                ? array.view(batch, lengths[0], 2)
                : array.view(lengths[0], lengths[1], lengths[2], 2);
    }
}
