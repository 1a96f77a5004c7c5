package dev.weft.processor.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What kind of class one is, and what it inherits.
 *
 * @param supertypes itself and all above it
 * @param superclass null if that is the JDK's own for its kind
 * @param fields the instance fields that an ordinary class declares
 * @param bodies the classes of those constants of an enum that have their own
 * @param canonical for a record, the {@link MethodRef#parameters} of its canonical constructor
 */
public record Lineage(
        Kind kind,
        List<ClassRef> supertypes,
        @Nullable ClassRef superclass,
        List<InstanceField> fields,
        List<Body> bodies,
        String canonical) {
    /** Only a {@code CLASS} has objects with an identity. */
    public enum Kind {
        CLASS,
        RECORD,
        OTHER
    }

    /** A field is {@code reassigned} unless it is final, and each constructor sets it in one place. */
    public record InstanceField(String name, TypeRef type, boolean reassigned) {}

    public record Body(String constant, ClassRef type) {}
}
