package dev.weft.internal.library;

import dev.weft.DeviceCode;

/**
 * An angle of any size, less the nearest whole number of quarter turns, by Payne and Hanek's method.
 *
 * @param quarters how many, modulo 4
 * @param radians what is left, in units of two to the {@code exponent}. It has 60 good bits or more
 */
@DeviceCode
record QuarterTurns(int quarters, long radians, int exponent) {
    /** Of a whole number times two to a power. Of 2/π, the bits before a window give whole turns, and those after it too little to count. */
    static QuarterTurns in(long significand, int power) {
        int start = power + Long.SIZE - 2;
        long second = window(start + Long.SIZE);
        long carried = Math.unsignedMultiplyHigh(significand, window(start + 2 * Long.SIZE));
        long low = significand * second + carried;
        long high = significand * window(start)
                + Math.unsignedMultiplyHigh(significand, second)
                + (Long.compareUnsigned(low, carried) < 0 ? 1 : 0);

        // The top two bits count quarters. Read with a sign, the rest is the way to the nearest.
        long sign = (high << 2) >> 63;
        long fraction = shiftIn(high, low, 2) ^ sign;
        int zeros = Long.numberOfLeadingZeros(fraction);
        long radians =
                Math.unsignedMultiplyHigh(shiftIn(fraction, (low << 2) ^ sign, zeros), PiDigits.QUARTER_PI) >>> 2;
        return new QuarterTurns((int) ((high >>> 62) - sign), (radians ^ sign) - sign, -61 - zeros);
    }

    private static long window(int bit) {
        return shiftIn(PiDigits.twoOverPi(bit >> 6), PiDigits.twoOverPi((bit >> 6) + 1), bit & 63);
    }

    /** The high word of two, once they are shifted left by less than 64. */
    private static long shiftIn(long high, long low, int count) {
        return (high << count) | (low >>> 1 >>> (63 - count));
    }
}
