package dev.weft.processor.ir;

import dev.weft.processor.model.Signature;
import java.util.List;

/** What an item can ask about its launch. The {@code Positions} pass derives most from the few that a target has. */
public enum Builtin {
    RANGE_SIZE_ON_AXIS(Type.LONG, Scope.GROUP),
    GROUP_SIZE_ON_AXIS(Type.INT, Scope.GROUP),
    GROUP_COUNT_ON_AXIS(Type.LONG, Scope.GROUP),
    GROUP_ON_AXIS(Type.LONG, Scope.GROUP),
    LOCAL_ON_AXIS(Type.INT, Scope.ITEM),
    ITEM_ON_AXIS(Type.LONG, Scope.ITEM),

    RANGE_SIZE(Type.LONG, Scope.GROUP),
    GROUP_SIZE(Type.INT, Scope.GROUP),
    GROUP_COUNT(Type.LONG, Scope.GROUP),
    GROUP_INDEX(Type.LONG, Scope.GROUP),
    LOCAL_INDEX(Type.INT, Scope.ITEM),
    ITEM_INDEX(Type.LONG, Scope.ITEM),
    IN_RANGE(Type.BOOLEAN, Scope.ITEM),

    /** Whether the device has {@link Op#QUICK_DIVIDE} and {@link Op#QUICK_SQRT}. */
    HAS_QUICK_ARITHMETIC(Type.BOOLEAN, Scope.GROUP),

    SUB_GROUP_SIZE(Type.INT, Scope.GROUP),
    SUB_GROUP_COUNT(Type.INT, Scope.GROUP),
    SUB_GROUP_INDEX(Type.INT, Scope.SUB_GROUP),
    LANE(Type.INT, Scope.ITEM);

    private final Type type;
    private final Scope uniformOver;

    Builtin(Type type, Scope uniformOver) {
        this.type = type;
        this.uniformOver = uniformOver;
    }

    public Type type() {
        return type;
    }

    public Scope uniformOver() {
        return uniformOver;
    }

    public boolean hasAxis() {
        return compareTo(ITEM_ON_AXIS) <= 0;
    }

    public boolean needsSubGroups() {
        return compareTo(SUB_GROUP_SIZE) >= 0;
    }

    /** Whether it is the same for every item of a launch, so that the host can work it out. */
    public boolean isKnownAtLaunch() {
        return uniformOver == Scope.GROUP
                && this != GROUP_ON_AXIS
                && this != GROUP_INDEX
                && this != HAS_QUICK_ARITHMETIC;
    }

    /** Asks for it, or gives the constant that the kernel's annotation fixes it to. */
    public Expr in(Signature.Options options, int axis) {
        List<Integer> shape = options.groupSize();
        if (this == GROUP_SIZE_ON_AXIS && !shape.isEmpty()) {
            return Exprs.ofInt(shape.get(axis));
        }
        if (this == GROUP_SIZE && !shape.isEmpty()) {
            return Exprs.ofInt(shape.get(0) * shape.get(1) * shape.get(2));
        }
        return this == SUB_GROUP_SIZE && options.subGroupSize() > 0 ? Exprs.ofInt(options.subGroupSize()) : on(axis);
    }

    public Expr query() {
        return on(0);
    }

    public Expr on(int axis) {
        return new Expr.Query(this, axis);
    }
}
