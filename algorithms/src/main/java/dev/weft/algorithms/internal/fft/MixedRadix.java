package dev.weft.algorithms.internal.fft;

import dev.weft.CommandQueue;
import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.ArrayList;
import java.util.List;

/** A transform of a smooth length, in as many passes as it needs. */
record MixedRadix<R extends Real<R>>(long length, List<Stages<R>> passes, Circle<R> circle, NumArray<R> none)
        implements Transform<R> {
    /** With more, too few items would be left to read along each line. */
    private static final int MOST_LINES = 32;

    static <R extends Real<R>> MixedRadix<R> of(Constants<R> constants, long length) {
        NumArray<R> none = constants.none();
        List<Stages<R>> passes = Lengths.passes(length, none.zero()).stream()
                .map(line -> Stages.of(constants, line))
                .toList();
        Circle<R> circle = passes.size() > 1 ? Circle.of(constants, length) : new Circle<>(none, none, 0);
        return new MixedRadix<>(length, passes, circle, none);
    }

    @Override
    public void run(CommandQueue queue, Signals<R> in, Signals<R> out, boolean inverse) {
        forward(queue, in.adjusted(inverse, null), out.adjusted(inverse, null), inverse ? length : 1);
    }

    void forward(CommandQueue queue, Signals<R> in, Signals<R> out, long divisor) {
        try (Scratch scratch = new Scratch(queue)) {
            List<Signals<R>> spares = new ArrayList<>();
            while (spares.size() < Math.min(passes.size() - 1, 2)) {
                spares.add(out.temporary(scratch, length));
            }
            Signals<R> from = in;
            long done = 1;
            for (int pass = 0; pass < passes.size(); pass++) {
                boolean last = pass == passes.size() - 1;
                Signals<R> to = last ? out : spares.get(pass % 2);
                launch(queue, passes.get(pass), done, from, to, last ? divisor : 1);
                done *= passes.get(pass).length();
                from = to;
            }
        }
    }

    private void launch(CommandQueue queue, Stages<R> stages, long done, Signals<R> in, Signals<R> out, long divisor) {
        DeviceProfile device = DeviceProfile.of(queue);
        long signals = in.starts().size();
        long perSignal = length / stages.length();
        int fit = Math.min(Lengths.capacity(none.zero()) / stages.length(), Math.min(MOST_LINES, device.groupSize()));
        // A small batch is spread over the device instead.
        int lines = Integer.highestOneBit(Math.clamp(signals * perSignal / device.computeUnits(), 1, fit));
        boolean signalsFirst = perSignal == 1 || out.liesAcross();
        Pass pass = new Pass(
                signals,
                perSignal,
                done,
                signalsFirst,
                Integer.numberOfTrailingZeros(lines),
                (int) DeviceProfile.roundUp((long) lines * stages.length(), Sheet.BANKS),
                perSignal == 1 && !in.liesAcross(),
                done == 1 && !out.liesAcross());
        FourierKernels.pass(
                queue,
                device.range(Math.ceilDiv(signals * perSignal, lines)),
                pass,
                stages,
                circle,
                none.zero().valueOf(1.0 / (double) divisor),
                in.forKernel(none),
                out.forKernel(none));
    }
}
