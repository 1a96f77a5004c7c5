package dev.weft.processor.model;

/**
 * Names a method or constructor.
 *
 * @param parameters the erased parameter types, separated by commas
 */
public record MethodRef(ClassRef owner, String name, String parameters) {
    public static final String CONSTRUCTOR = "<init>";

    /** Tells this method from the other members of its class. */
    public String key() {
        return name + "(" + parameters + ")";
    }

    @Override
    public String toString() {
        return name.equals(CONSTRUCTOR) ? "new " + owner.shortName() : owner.shortName() + "." + name;
    }
}
