package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.NumArray;
import dev.weft.Real;

/** A group's lines in local memory. There are 2^{@code shift} of them, and they are interleaved. */
@DeviceCode
record Sheet<R extends Real<R>>(NumArray<R> re, NumArray<R> im, int shift) {
    /** Places are shuffled within blocks of this many, so the arrays' length must be a multiple of it. */
    static final int BANKS = 32;

    Complex<R> get(int line, int point) {
        int place = place(line, point);
        return new Complex<>(re.load(place), im.load(place));
    }

    void set(int line, int point, Complex<R> value) {
        int place = place(line, point);
        re.store(place, value.re());
        im.store(place, value.im());
    }

    /** Spreads strides that are powers of two over the banks. Padding would too, but the longest line leaves no room. */
    private int place(int line, int point) {
        int plain = (point << shift) + line;
        return plain ^ (((plain >> 4) ^ (plain >> 7)) & (BANKS - 1));
    }
}
