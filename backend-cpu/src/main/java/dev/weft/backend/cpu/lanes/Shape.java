package dev.weft.backend.cpu.lanes;

import java.util.OptionalLong;

/**
 * What all the values of a variable have in common.
 *
 * @param level of what is kept: the base, if there is a stride
 * @param zeros of that
 */
record Shape(Level level, long stride, int zeros, OptionalLong constant) {
    static final Shape UNIFORM = new Shape(Level.STRIP, 0, 0, OptionalLong.empty());
    private static final Shape VARYING = new Shape(Level.ITEM, 0, 0, OptionalLong.empty());

    static Shape of(Node value) {
        Node base = value.base();
        return new Shape(
                base.level, value.stride(), base.zeros, value.isConstant() ? OptionalLong.of(value.bits()) : OptionalLong.empty());
    }

    Shape join(Shape other) {
        return stride != other.stride || level == Level.ITEM || other.level == Level.ITEM
                ? VARYING
                : new Shape(
                        level.finer(other.level),
                        stride,
                        Math.min(zeros, other.zeros),
                        constant.equals(other.constant) ? constant : OptionalLong.empty());
    }
}
