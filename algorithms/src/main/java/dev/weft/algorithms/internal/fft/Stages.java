package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.Unroll;
import java.util.ArrayList;
import java.util.List;

/**
 * A forward transform of lines that fit in local memory, by decimation in frequency. A butterfly writes the places that it
 * read, so a stage needs one barrier and no second buffer.
 *
 * @param radices one for each stage, of {@link #RADIX_BITS} bits, from the low end
 * @param twiddles for each stage, each {@link #BUNDLE} of a block's butterflies and each result but the first, their factors
 * @param places where each frequency ends up
 */
@DeviceCode
record Stages<R extends Real<R>>(int length, long radices, NumArray<R> twiddles, IntArray places) {
    private static final int RADIX_BITS = 5;
    private static final int MOST_HALVINGS = 4;

    /** Neighbouring items read neighbouring twiddles, and an item's own are a constant apart. */
    private static final int BUNDLE = 16;

    /** Enough to divide one number below 2^12 by another exactly. */
    private static final int RECIPROCAL_BITS = 24;

    /** The length must be {@linkplain Lengths#isSmooth smooth}. */
    static <R extends Real<R>> Stages<R> of(Constants<R> constants, int length) {
        List<Integer> radices = radices(length);
        List<Root> twiddles = new ArrayList<>();
        int[] places = new int[length];
        long packed = 0;
        int block = length;
        for (int stage = 0; stage < radices.size(); stage++) {
            int radix = radices.get(stage);
            int span = block / radix;
            for (int entry = 0; entry < entries(radix, span); entry++) {
                int butterfly = entry / (BUNDLE * (radix - 1)) * BUNDLE + entry % BUNDLE;
                twiddles.add(Root.of((long) (entry / BUNDLE % (radix - 1) + 1) * butterfly, block));
            }
            for (int k = 0; k < length; k++) {
                places[k] += k / (length / block) % radix * span;
            }
            packed |= (long) radix << (stage * RADIX_BITS);
            block = span;
        }
        return new Stages<>(
                length, packed, constants.roots(twiddles.size(), i -> twiddles.get((int) i)), constants.ints(places));
    }

    /** The twos are shared out evenly among as few stages as can take them. They come last, so their spans are powers of two. */
    private static List<Integer> radices(int length) {
        List<Integer> radices = new ArrayList<>(Lengths.smallFactors(length >> Integer.numberOfTrailingZeros(length)));
        int twos = Integer.numberOfTrailingZeros(length);
        for (int stages = Math.ceilDiv(twos, MOST_HALVINGS); stages > 0; stages--) {
            int share = Math.ceilDiv(twos, stages);
            radices.add(1 << share);
            twos -= share;
        }
        return radices;
    }

    /** Starts and ends with a barrier. */
    void run(GroupItem it, Sheet<R> sheet) {
        it.barrier();
        int table = 0;
        int block = length;
        for (long rest = radices; rest != 0; rest >>>= RADIX_BITS) {
            int radix = (int) rest & ((1 << RADIX_BITS) - 1);
            switch (radix) {
                case 2 -> stage(it, sheet, block, table, 2);
                case 3 -> stage(it, sheet, block, table, 3);
                case 4 -> stage(it, sheet, block, table, 4);
                case 5 -> stage(it, sheet, block, table, 5);
                case 7 -> stage(it, sheet, block, table, 7);
                case 8 -> stage(it, sheet, block, table, 8);
                default -> stage(it, sheet, block, table, 16);
            }
            block /= radix;
            table += entries(radix, block);
            it.barrier();
        }
    }

    @SuppressWarnings("NarrowCalculation") // A line is short.
    private void stage(GroupItem it, Sheet<R> sheet, int block, int table, int radix) {
        int span = block / radix;
        int reciprocal = ((1 << RECIPROCAL_BITS) + span - 1) / span;
        int line = it.localIndex() & ((1 << sheet.shift()) - 1);
        for (int index = it.localIndex() >> sheet.shift();
                index < length / radix;
                index += it.groupSize() >> sheet.shift()) {
            int inBlock = radix % 2 == 0
                    ? index & (span - 1)
                    : index - (int) (((long) index * reciprocal) >>> RECIPROCAL_BITS) * span;
            int first = (index - inBlock) * radix + inBlock;
            int[] own = new int[radix];
            if (radix % 2 == 0) {
                sheet.places(line, first, span, own);
            } else {
                for (@Unroll int i = 0; i < radix; i++) {
                    own[i] = sheet.place(line, first + i * span);
                }
            }
            Butterfly<R> points = Butterfly.of(twiddles.zero(), radix, i -> sheet.get(own[i]));
            points.transform();
            if (span > 1) {
                int factors = table + (inBlock & -BUNDLE) * (radix - 1) + (inBlock & (BUNDLE - 1));
                points.turn(k -> Complex.load(twiddles, (long) factors + (k - 1) * BUNDLE));
            }
            for (@Unroll int k = 0; k < radix; k++) {
                sheet.set(own[k], points.result(k));
            }
        }
    }

    /** Of a stage's twiddles. */
    private static int entries(int radix, int span) {
        return ((span + BUNDLE - 1) & -BUNDLE) * (radix - 1);
    }
}
