package dev.weft.test.conformance;

import dev.weft.DeviceCode;

/** The map {@code x -> scale * x + shift}. Composing maps is associative but not commutative, so it shows any reordering. */
@DeviceCode
record Affine(int scale, long shift) {
    static Affine identity() {
        return new Affine(1, 0);
    }

    static Affine of(int seed) {
        return new Affine(seed | 1, seed);
    }

    Affine then(Affine next) {
        return new Affine(scale * next.scale, (int) (shift * next.scale + next.shift));
    }

    long packed() {
        return (long) scale << 32 ^ shift;
    }
}
