package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** The exact methods of {@link StrictMath} that promise more than {@link Math}'s: a NaN's sign counts as positive. */
@DeviceCode
public final class StrictMathMethods {
    private StrictMathMethods() {}

    public static float copySign(float magnitude, float sign) {
        return Binary32.copySign(magnitude, Float.isNaN(sign) ? 1 : sign);
    }

    public static double copySign(double magnitude, double sign) {
        return Binary64.copySign(magnitude, Double.isNaN(sign) ? 1 : sign);
    }
}
