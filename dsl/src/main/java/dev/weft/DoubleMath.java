package dev.weft;

import dev.weft.internal.library.Transcendentals;

/** The functions that {@link Math} lacks. Each gives the same bits on the host and on every device, within two ulps of the truth. */
public final class DoubleMath {
    private DoubleMath() {}

    /** The error function. */
    public static double erf(double x) {
        return Transcendentals.erf(x);
    }

    /** {@code 1 - erf(x)}, accurate even where that is tiny. */
    public static double erfc(double x) {
        return Transcendentals.erfc(x);
    }
}
