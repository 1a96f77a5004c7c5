package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.Num;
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
 * @param slots the room for points in the {@link Sheet}
 * @param readsAlong whether neighbouring items read along a line, not across the lines
 */
@DeviceCode
@SuppressWarnings("NarrowCalculation") // A line is short.
record Pass(
        long signals,
        long perSignal,
        long done,
        boolean signalsFirst,
        int shift,
        int slots,
        boolean readsAlong,
        boolean writesAlong) {

    /** An item's share of a full sheet. */
    private static final int BATCH_BYTES = 128;

    /** An item's share of a copy to or from the sheet: every {@code step}th point of one line. */
    private record Share(int line, int first, int step, long signal, long inSignal, boolean exists) {
        /** One of a batch. Its first is moved again in place of those past the end, so that no access is under a branch. */
        int point(int batchFirst, int index, int length) {
            int point = batchFirst + index * step;
            return point < length ? point : batchFirst;
        }
    }

    <R extends Real<R>> void load(GroupItem it, Port<R> in, Circle<R> circle, int length, Sheet<R> sheet) {
        Share own = share(it, readsAlong);
        long start = in.starts().locate(own.signal());
        if (in.isPaired() && done == 1) {
            loadPairs(own, Walk.of(start + own.inSignal() * in.stride(), perSignal * in.stride()), in, length, sheet);
            return;
        }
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
                            sheet.place(own.line(), point),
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
        if (out.isPaired()) {
            storePairs(own, Walk.of(start + first * out.stride(), done * out.stride()), sheet, stages, scale, out);
            return;
        }
        for (int k = own.first(); k < stages.length(); k += own.step()) {
            out.store(
                    start,
                    first + k * done,
                    sheet.get(sheet.place(own.line(), stages.places().get(k))).scaled(scale));
        }
    }

    /** Where a line's points are in a paired port, counted in pairs. */
    private record Walk(int first, int step) {
        static Walk of(long start, long stride) {
            return new Walk((int) (start >> 1), (int) (stride >> 1));
        }

        int at(int point) {
            return first + point * step;
        }
    }

    /** A batch is all read before any of it is used, so that its loads are in flight together. */
    private static <R extends Real<R>> void loadPairs(Share own, Walk walk, Port<R> in, int length, Sheet<R> sheet) {
        R zero = in.array().zero();
        int[] places = new int[batch(zero)];
        for (int next = own.first(); next < length; next += places.length * own.step()) {
            int first = next;
            Butterfly<R> points = Butterfly.of(
                    zero, places.length, i -> Complex.load(in.array(), walk.at(own.point(first, i, length))));
            sheet.places(own.line(), first, own.step(), places);
            for (@Unroll int i = 0; i < places.length; i++) {
                sheet.set(first + i * own.step() < length ? places[i] : places[0], in.conjugated(points.get(i)));
            }
        }
    }

    private static <R extends Real<R>> void storePairs(
            Share own, Walk walk, Sheet<R> sheet, Stages<R> stages, R scale, Port<R> out) {
        int[] points = new int[batch(scale)];
        R imaginaryScale = out.conjugates() ? scale.negate() : scale;
        for (int first = own.first(); first < stages.length(); first += points.length * own.step()) {
            for (@Unroll int i = 0; i < points.length; i++) {
                points[i] = stages.places().get(own.point(first, i, stages.length()));
            }
            for (@Unroll int i = 0; i < points.length; i++) {
                Complex<R> point = sheet.get(sheet.place(own.line(), points[i]));
                new Complex<>(point.re().times(scale), point.im().times(imaginaryScale))
                        .store(out.array(), walk.at(own.point(first, i, stages.length())));
            }
        }
    }

    private static int batch(Num<?> like) {
        return BATCH_BYTES / (2 * like.bytes());
    }

    /** A line past the end repeats the last, which is its own group's. */
    private Share share(GroupItem it, boolean along) {
        int step = it.groupSize() >> shift;
        int line =
                along ? it.localIndex() >> Integer.numberOfTrailingZeros(step) : it.localIndex() & ((1 << shift) - 1);
        int first = along ? it.localIndex() - line * step : it.localIndex() >> shift;
        long wanted = (it.groupIndex() << shift) + line;
        long index = Math.min(wanted, signals * perSignal - 1);
        long inner = signalsFirst ? signals : perSignal;
        long slow = perSignal == 1 ? 0 : index / inner;
        long fast = index - slow * inner;
        return new Share(line, first, step, signalsFirst ? fast : slow, signalsFirst ? slow : fast, index == wanted);
    }
}
