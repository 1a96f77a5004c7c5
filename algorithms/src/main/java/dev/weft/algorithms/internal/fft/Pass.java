package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.Real;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.element.Quad;

/**
 * One pass of Stockham's algorithm over global memory, whose radix is a whole line in local memory. A signal that fits
 * there is one line, and needs one pass.
 *
 * @param perSignal how many lines a signal has
 * @param done the product of the lengths of the earlier passes' lines
 * @param signalsFirst whether neighbouring lines are of neighbouring signals, not of one
 * @param shift a group has 2^{@code shift} lines
 * @param slots the length of each array of the {@link Sheet}
 * @param readsAlong whether neighbouring items read along a line, not across the lines
 */
@DeviceCode
record Pass(
        long signals,
        long perSignal,
        long done,
        boolean signalsFirst,
        int shift,
        int slots,
        boolean readsAlong,
        boolean writesAlong) {

    /** An item's share of a copy to or from the sheet: every {@code step}th point of one line. */
    private record Share(int line, int first, int step, long signal, long inSignal, boolean exists) {}

    <R extends Real<R>> void load(GroupItem it, Port<R> in, Circle<R> circle, int length, Sheet<R> sheet) {
        Share own = share(it, readsAlong);
        long start = in.starts().locate(own.signal());
        long turn = done == 1 ? 0 : own.inSignal() % done * (perSignal / done);
        // Four points are read before any is used, so that their loads are in flight together.
        for (int first = own.first(); first < length; first += 4 * own.step()) {
            int from = first;
            Quad<Integer> points = Quad.of(i -> Math.min(from + i * own.step(), length - 1));
            Quad<Complex<R>> values = in.load(start, points.map(point -> own.inSignal() + point * perSignal));
            for (@Unroll int i = 0; i < 4; i++) {
                int point = first + i * own.step();
                if (point < length) {
                    sheet.set(
                            own.line(),
                            point,
                            done == 1 ? values.get(i) : values.get(i).times(circle.root(turn * point)));
                }
            }
        }
    }

    <R extends Real<R>> void store(GroupItem it, Sheet<R> sheet, Stages<R> stages, R scale, Port<R> out) {
        Share own = share(it, writesAlong);
        if (!own.exists()) {
            return;
        }
        long start = out.starts().locate(own.signal());
        long inBlock = done == 1 ? 0 : own.inSignal() % done;
        long first = (own.inSignal() - inBlock) * stages.length() + inBlock;
        for (int k = own.first(); k < stages.length(); k += own.step()) {
            out.store(
                    start,
                    first + k * done,
                    sheet.get(own.line(), stages.places().get(k)).scaled(scale));
        }
    }

    /** A line past the end repeats the last, which is its own group's. */
    private Share share(GroupItem it, boolean along) {
        int step = it.groupSize() >> shift;
        int line = along ? it.localIndex() / step : it.localIndex() & ((1 << shift) - 1);
        int first = along ? it.localIndex() - line * step : it.localIndex() >> shift;
        long wanted = (it.groupIndex() << shift) + line;
        long index = Math.min(wanted, signals * perSignal - 1);
        long inner = signalsFirst ? signals : perSignal;
        long slow = perSignal == 1 ? 0 : index / inner;
        long fast = index - slow * inner;
        return new Share(line, first, step, signalsFirst ? fast : slow, signalsFirst ? slow : fast, index == wanted);
    }
}
