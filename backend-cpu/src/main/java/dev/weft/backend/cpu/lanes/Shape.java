package dev.weft.backend.cpu.lanes;

import java.util.OptionalLong;

/**
 * What all the values of a variable have in common.
 *
 * @param level of what is kept: the base, if there is a stride
 * @param zeros of that
 */
record Shape(Level level, long stride, int zeros, OptionalLong constant, boolean isCompact) {
    static final Shape UNIFORM = new Shape(Level.STRIP, 0, 0, OptionalLong.empty(), false);

    static Shape of(Node value) {
        Node base = value.base();
        OptionalLong constant = value.isConstant() ? OptionalLong.of(value.bits()) : OptionalLong.empty();
        return new Shape(base.level, value.stride(), base.zeros, constant, value.isCompact);
    }

    Shape join(Shape other) {
        boolean areCompact = isCompact && other.isCompact;
        return stride != other.stride || level == Level.ITEM || other.level == Level.ITEM
                ? new Shape(Level.ITEM, 0, 0, OptionalLong.empty(), areCompact)
                : new Shape(
                        level.finer(other.level),
                        stride,
                        Math.min(zeros, other.zeros),
                        constant.equals(other.constant) ? constant : OptionalLong.empty(),
                        areCompact);
    }
}
