package dev.weft.processor.ir;

/**
 * A scalar of one item, compared by identity. The IR has no declarations. Instead, no value is carried into the
 * innermost statement list that holds all mentions of a variable, so an emitter may declare it there.
 */
public final class Variable {
    /** How a variable gets its value. */
    public enum Kind {
        PARAMETER,
        /** Assigned in one place, which every read follows. */
        VALUE,
        /** As {@link #VALUE}, with a name that is not the user's and so not worth keeping. */
        TEMPORARY,
        MUTABLE
    }

    private final String name;
    private final Type type;
    private final Kind kind;
    private final boolean faultFlag;

    public Variable(String name, Type type, Kind kind) {
        this(name, type, kind, false);
    }

    private Variable(String name, Type type, Kind kind, boolean faultFlag) {
        this.name = name;
        this.type = type;
        this.kind = kind;
        this.faultFlag = faultFlag;
    }

    public static Variable value(String name, Type type) {
        return new Variable(name, type, Kind.VALUE);
    }

    public static Variable mutable(String name, Type type) {
        return new Variable(name, type, Kind.MUTABLE);
    }

    /** The flag that an item tests on both sides of its barriers, which some drivers must not optimise across them. */
    public static Variable faultFlag() {
        return new Variable("ok", Type.BOOLEAN, Kind.MUTABLE, true);
    }

    /** A new variable, like this one. */
    public Variable another() {
        return new Variable(name, type, kind);
    }

    public boolean isFaultFlag() {
        return faultFlag;
    }

    /** A suggestion: emitters make names legal and distinct. */
    public String name() {
        return name;
    }

    public Type type() {
        return type;
    }

    public Kind kind() {
        return kind;
    }

    public boolean isMutable() {
        return kind == Kind.MUTABLE;
    }

    public boolean isParameter() {
        return kind == Kind.PARAMETER;
    }

    public Expr read() {
        return new Expr.Read(this);
    }
}
