package dev.weft.processor.ir;

import dev.weft.processor.model.Signature;
import java.util.List;
import java.util.Set;

/** What an item can ask about its launch. The {@code Positions} pass derives most from the few that a target has. */
public enum Builtin {
    RANGE_SIZE_ON_AXIS(Type.LONG, Scope.GROUP, Trait.PER_AXIS, Trait.KNOWN_AT_LAUNCH),
    GROUP_SIZE_ON_AXIS(Type.INT, Scope.GROUP, Trait.PER_AXIS, Trait.KNOWN_AT_LAUNCH),
    GROUP_COUNT_ON_AXIS(Type.LONG, Scope.GROUP, Trait.PER_AXIS, Trait.KNOWN_AT_LAUNCH),
    GROUP_ON_AXIS(Type.LONG, Scope.GROUP, Trait.PER_AXIS),
    LOCAL_ON_AXIS(Type.INT, Scope.ITEM, Trait.PER_AXIS),
    ITEM_ON_AXIS(Type.LONG, Scope.ITEM, Trait.PER_AXIS),

    RANGE_SIZE(Type.LONG, Scope.GROUP, Trait.KNOWN_AT_LAUNCH),
    GROUP_SIZE(Type.INT, Scope.GROUP, Trait.KNOWN_AT_LAUNCH),
    GROUP_COUNT(Type.LONG, Scope.GROUP, Trait.KNOWN_AT_LAUNCH),
    GROUP_INDEX(Type.LONG, Scope.GROUP),
    LOCAL_INDEX(Type.INT, Scope.ITEM),
    ITEM_INDEX(Type.LONG, Scope.ITEM),
    IN_RANGE(Type.BOOLEAN, Scope.ITEM),

    SUB_GROUP_SIZE(Type.INT, Scope.GROUP, Trait.OF_SUB_GROUPS, Trait.KNOWN_AT_LAUNCH),
    SUB_GROUP_COUNT(Type.INT, Scope.GROUP, Trait.OF_SUB_GROUPS, Trait.KNOWN_AT_LAUNCH),
    SUB_GROUP_INDEX(Type.INT, Scope.SUB_GROUP, Trait.OF_SUB_GROUPS),
    LANE(Type.INT, Scope.ITEM, Trait.OF_SUB_GROUPS),

    /** Which record of the fault buffer is the launch's. */
    FAULT_SLOT(Type.LONG, Scope.GROUP),
    /** In words. */
    PRINT_CAPACITY(Type.LONG, Scope.GROUP);

    /** What passes and printers may ask of one. */
    public enum Trait {
        PER_AXIS,
        OF_SUB_GROUPS,
        /** The same for every item of a launch, so that the host can work it out. */
        KNOWN_AT_LAUNCH
    }

    @SuppressWarnings("ImmutableEnumChecker") // Types are immutable.
    private final Type type;

    private final Scope uniformOver;

    @SuppressWarnings("ImmutableEnumChecker") // So is Set.of.
    private final Set<Trait> traits;

    Builtin(Type type, Scope uniformOver, Trait... traits) {
        this.type = type;
        this.uniformOver = uniformOver;
        this.traits = Set.of(traits);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public Type type() {
        return type;
    }

    public Scope uniformOver() {
        return uniformOver;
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
        if (this == SUB_GROUP_COUNT && !shape.isEmpty() && options.subGroupSize() > 0) {
            return Exprs.ofInt(Math.ceilDiv(shape.get(0) * shape.get(1) * shape.get(2), options.subGroupSize()));
        }
        return this == SUB_GROUP_SIZE && options.subGroupSize() > 0 ? Exprs.ofInt(options.subGroupSize()) : on(axis);
    }

    /** The number of a place in a grid, in which x counts fastest. */
    public static Expr flatten(Builtin id, Builtin size) {
        return id.on(0).plus(size.on(0).times(id.on(1).plus(size.on(1).times(id.on(2)))));
    }

    public Expr query() {
        return on(0);
    }

    public Expr on(int axis) {
        return new Expr.Query(this, axis);
    }
}
