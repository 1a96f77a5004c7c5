package dev.weft;

/** The {@code float} counterpart of {@link java.util.function.DoubleUnaryOperator}. */
@FunctionalInterface
public interface FloatUnaryOperator {
    /** Maps one value. */
    float applyAsFloat(float operand);
}
