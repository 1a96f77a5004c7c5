package dev.weft.algorithms.internal.element;

import dev.weft.DeviceCode;
import dev.weft.F32;
import dev.weft.FloatLike;
import dev.weft.I32;
import dev.weft.Integral;
import dev.weft.Num;
import dev.weft.Promoted;

/** Conversions between number types. */
@DeviceCode
public final class Numbers {
    private Numbers() {}

    /** Some number of the type that Java computes this one in. */
    public static Promoted<?> promoted(Num<?> number) {
        return switch (number) {
            case Promoted<?> same -> same;
            case FloatLike<?> _ -> new F32(0);
            default -> new I32(0);
        };
    }

    /** As a cast to the type of {@code like}. */
    public static <N extends Num<N>> N convert(Num<?> number, N like) {
        return switch (number) {
            case Integral<?> _ -> like.valueOf(number.longValue());
            case FloatLike<?> _ -> like.valueOf(number.floatValue());
            default -> like.valueOf(number.doubleValue());
        };
    }
}
