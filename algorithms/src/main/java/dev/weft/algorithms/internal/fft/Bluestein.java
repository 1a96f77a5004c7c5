package dev.weft.algorithms.internal.fft;

import dev.weft.CommandQueue;
import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.List;

/**
 * A transform of any length, as a convolution with a chirp. That takes two transforms of a smooth length, whose ports do
 * the padding and all the products.
 */
record Bluestein<R extends Real<R>>(long length, MixedRadix<R> padded, Chirp<R> forwards, Chirp<R> backwards)
        implements Transform<R> {
    /**
     * The tables of one direction.
     *
     * @param filter the conjugate of the spectrum of the conjugate chirp, over the padded length
     */
    record Chirp<R extends Real<R>>(NumArray<R> factors, NumArray<R> filter) {}

    static <R extends Real<R>> Bluestein<R> of(Constants<R> constants, long length) {
        MixedRadix<R> padded = MixedRadix.of(constants, Lengths.padded(2 * length - 1));
        return new Bluestein<>(
                length, padded, chirp(constants, length, padded, 1), chirp(constants, length, padded, -1));
    }

    private static <R extends Real<R>> Chirp<R> chirp(
            Constants<R> constants, long length, MixedRadix<R> padded, int sign) {
        long room = padded.length();
        NumArray<R> filter = constants.roots(room, i -> {
            long k = Math.min(i, room - i);
            return k < length ? Root.of(Math.multiplyExact(-sign * k, k), 2 * length) : new Root(0, 0);
        });
        Signals<R> signal = new Signals<>(filter, new Layout(0, List.of()), 2, 1, room, Form.COMPLEX, false, null);
        padded.forward(filter.device().defaultQueue(), signal, signal.adjusted(true, null), room);
        return new Chirp<>(constants.roots(length, k -> Root.of(sign * k * k, 2 * length)), filter);
    }

    @Override
    public void run(CommandQueue queue, Signals<R> in, Signals<R> out, boolean inverse) {
        Chirp<R> chirp = inverse ? backwards : forwards;
        try (Scratch scratch = new Scratch(queue)) {
            Signals<R> spectrum = out.temporary(scratch, padded.length());
            // The second transform is an inverse, since it lies between two conjugations.
            padded.forward(queue, in.adjusted(false, chirp.factors()), spectrum.adjusted(true, chirp.filter()), 1);
            padded.forward(queue, spectrum, out.adjusted(true, chirp.factors()), inverse ? length : 1);
        }
    }
}
