package dev.weft.examples.ocean;

import dev.weft.DeviceCode;
import dev.weft.Real;
import java.util.function.IntFunction;

/**
 * How the momentum that crosses a face is estimated from the values around it.
 *
 * @param reach how many values the scheme reads on each side of the face, which is the width of the halo
 */
@DeviceCode
public record Advection<R extends Real<R>>(int reach, Scheme<R> scheme) {
    public interface Scheme<R> {
        /** The face lies between {@code values.apply(-1)} and {@code values.apply(0)}, and is crossed at that speed. */
        R atFace(R speed, IntFunction<R> values);
    }

    /** Of second order. It keeps the energy, so viscosity alone must smooth what the grid cannot hold. */
    public static <R extends Real<R>> Advection<R> centered() {
        return new Advection<>(1, (_, q) -> q.apply(-1).plus(q.apply(0)).times(0.5));
    }

    /** Of third order, leaning upstream. It damps the shortest waves. */
    public static <R extends Real<R>> Advection<R> upwind() {
        return new Advection<>(2, (speed, q) -> {
            R even = q.apply(0).plus(q.apply(-1)).times(7).minus(q.apply(1).plus(q.apply(-2)));
            R odd = q.apply(1)
                    .minus(q.apply(-2))
                    .minus(q.apply(0).minus(q.apply(-1)).times(3));
            return even.plus(speed.greaterThan(0) ? odd : odd.negate()).times(1.0 / 12);
        });
    }
}
