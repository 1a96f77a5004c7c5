package dev.weft.processor.ir;

/** A set of items, from the narrowest: those that an operation joins, or that are known to agree on a value. */
public enum Scope {
    ITEM,
    SUB_GROUP,
    GROUP;

    public boolean covers(Scope other) {
        return compareTo(other) >= 0;
    }

    public Scope narrower(Scope other) {
        return covers(other) ? other : this;
    }
}
