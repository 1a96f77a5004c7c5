package dev.weft.algorithms.internal.fft;

import dev.weft.DeviceCode;
import dev.weft.F32;
import dev.weft.GroupItem;
import dev.weft.Long2;
import dev.weft.LongArray;
import dev.weft.Real;
import dev.weft.Unroll;

/** A group's lines in local memory, as the bits of their points. There are 2^{@code shift} of them, and they are interleaved. */
@DeviceCode
record Sheet<R extends Real<R>>(LongArray words, R like, int shift) {
    /** Places are shuffled within blocks of this many, so the room for points must be a multiple of it. */
    static final int BANKS = 16;

    static <R extends Real<R>> Sheet<R> of(GroupItem it, R like, int room, int shift) {
        return new Sheet<>(it.localLongs(room * (2 * like.bytes() / Long.BYTES)), like, shift);
    }

    /**
     * Where a point is. Strides that are powers of two are spread over the banks. Padding would do that too, but the longest
     * line leaves no room. For two points that have no bit in common, the place of their sum is the exclusive or of theirs.
     */
    int place(int line, int point) {
        int plain = (point << shift) + line;
        return plain ^ (((plain >> 4) ^ (plain >> 8)) & (BANKS - 1));
    }

    Complex<R> get(int place) {
        if (like instanceof F32) {
            return Complex.unpack(like, words.get(place));
        }
        Long2 parts = words.getLong2(place << 1);
        return new Complex<>(like.fromBits(parts.x()), like.fromBits(parts.y()));
    }

    void set(int place, Complex<R> value) {
        if (like instanceof F32) {
            words.set(place, value.packed());
        } else {
            words.setLong2(place << 1, new Long2(value.re().toBits(), value.im().toBits()));
        }
    }

    /** The places of a power of two of points in a line, which lie a power of two apart, from one whose bits they leave alone. */
    void places(int line, int first, int apart, int[] places) {
        places[0] = place(line, first);
        for (@Unroll int i = 1; i < places.length; i++) {
            places[i] = places[i & (i - 1)] ^ place(0, (i & -i) * apart);
        }
    }
}
