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
 * @param twiddles for each stage and each result but the first, the factors of a block's butterflies
 * @param places where each frequency ends up
 */
@DeviceCode
record Stages<R extends Real<R>>(int length, long radices, NumArray<R> twiddles, IntArray places) {
    private static final int RADIX_BITS = 5;
    private static final int MOST_HALVINGS = 4;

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
            for (int entry = span; entry < block; entry++) {
                twiddles.add(Root.of((long) (entry / span) * (entry % span), block));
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

    /** The twos are shared out evenly among as few stages as can take them. */
    private static List<Integer> radices(int length) {
        List<Integer> radices = new ArrayList<>();
        int twos = Integer.numberOfTrailingZeros(length);
        for (int stages = Math.ceilDiv(twos, MOST_HALVINGS); stages > 0; stages--) {
            int share = Math.ceilDiv(twos, stages);
            radices.add(1 << share);
            twos -= share;
        }
        Lengths.smallFactors(length).stream().filter(factor -> factor != 2).forEach(radices::add);
        return radices;
    }

    /** Starts and ends with a barrier. */
    void run(GroupItem it, Sheet<R> sheet) {
        it.barrier();
        int block = length;
        for (long rest = radices; rest != 0; rest >>>= RADIX_BITS) {
            int radix = (int) rest & ((1 << RADIX_BITS) - 1);
            switch (radix) {
                case 2 -> stage(it, sheet, block, 2);
                case 3 -> stage(it, sheet, block, 3);
                case 4 -> stage(it, sheet, block, 4);
                case 5 -> stage(it, sheet, block, 5);
                case 7 -> stage(it, sheet, block, 7);
                case 8 -> stage(it, sheet, block, 8);
                default -> stage(it, sheet, block, 16);
            }
            block /= radix;
            it.barrier();
        }
    }

    private void stage(GroupItem it, Sheet<R> sheet, int block, int radix) {
        int span = block / radix;
        int line = it.localIndex() & ((1 << sheet.shift()) - 1);
        for (int index = it.localIndex() >> sheet.shift();
                index < length / radix;
                index += it.groupSize() >> sheet.shift()) {
            int inBlock = index % span;
            int first = (index - inBlock) * radix + inBlock;
            Butterfly<R> points = Butterfly.of(twiddles.zero(), radix, i -> sheet.get(line, first + i * span));
            points.transform();
            sheet.set(line, first, points.result(0));
            for (@Unroll int k = 1; k < radix; k++) {
                Complex<R> result = points.result(k);
                if (span > 1) {
                    result = result.times(Complex.load(twiddles, length - block + (k - 1) * span + inBlock));
                }
                sheet.set(line, first + k * span, result);
            }
        }
    }
}
