package dev.weft.processor.version;

import dev.weft.processor.ir.Expr;
import java.util.Optional;

/**
 * The least and the greatest value of an integer expression in one launch, as {@code long}s that the host can work out.
 *
 * @param asInt the expression itself, in {@code int} arithmetic that does not wrap
 * @param demands what the host must find true for any of this to hold, among it that both ends fit an {@code int}
 */
record Bounds(Expr low, Expr high, Expr asInt, Preconditions demands) {
    /** Whether all items see one value, which the host knows. */
    boolean isPoint() {
        return low.equals(high);
    }

    Bounds between(Expr otherLow, Expr otherHigh) {
        return new Bounds(otherLow, otherHigh, asInt, demands);
    }

    Bounds computedAs(Expr other) {
        return new Bounds(low, high, other, demands);
    }

    Bounds given(Preconditions more) {
        return new Bounds(low, high, asInt, demands.and(more));
    }

    /** Empty if no launch could meet the demands. */
    Optional<Bounds> ifPossible() {
        return demands.arePossible() ? Optional.of(this) : Optional.empty();
    }
}
