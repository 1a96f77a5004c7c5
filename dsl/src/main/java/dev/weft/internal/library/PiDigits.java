package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** Bits for reducing large angles. {@code TermsGenerator} writes this file. */
@DeviceCode
final class PiDigits {
    /** π / 4, times 2^64. */
    static final long QUARTER_PI = 0xC90FDAA22168C234L;

    private PiDigits() {}

    /** 2 / π, 64 bits at a time. Word 0 is before the point. */
    static long twoOverPi(int word) {
        return switch (word) {
            case 1 -> 0xA2F9836E4E441529L;
            case 2 -> 0xFC2757D1F534DDC0L;
            case 3 -> 0xDB6295993C439041L;
            case 4 -> 0xFE5163ABDEBBC561L;
            case 5 -> 0xB7246E3A424DD2E0L;
            case 6 -> 0x06492EEA09D1921CL;
            case 7 -> 0xFE1DEB1CB129A73EL;
            case 8 -> 0xE88235F52EBB4484L;
            case 9 -> 0xE99C7026B45F7E41L;
            case 10 -> 0x3991D639835339F4L;
            case 11 -> 0x9C845F8BBDF9283BL;
            case 12 -> 0x1FF897FFDE05980FL;
            case 13 -> 0xEF2F118B5A0A6D1FL;
            case 14 -> 0x6D367ECF27CB09B7L;
            case 15 -> 0x4F463F669E5FEA2DL;
            case 16 -> 0x7527BAC7EBE5F17BL;
            case 17 -> 0x3D0739F78A5292EAL;
            case 18 -> 0x6BFB5FB11F8D5D08L;
            case 19 -> 0x56033046FC7B6BABL;
            case 20 -> 0xF0CFBC209AF4361DL;
            default -> 0;
        };
    }
}
