package dev.weft.processor.model;

import java.util.List;

/** A declared type, where one is needed. Most code needs none: values carry their shapes through the compiler. */
public sealed interface TypeRef {
    /** The type without its layout, as formats before 3 have it. */
    default TypeRef erased() {
        return switch (this) {
            case OfGenericRecord record -> new OfRecord(record.name);
            case OfSealed sealed -> sealed.declared;
            case OfFixedArray array -> new OfArray(array.element.erased());
            case OfArray array -> new OfArray(array.element.erased());
            default -> this;
        };
    }

    record OfPrimitive(Primitive primitive) implements TypeRef {}

    record OfRecord(ClassRef name) implements TypeRef {}

    /** Lists the constants, so that an enum needs no {@code @DeviceCode} for its ordinals alone. */
    record OfEnum(ClassRef name, List<String> constants) implements TypeRef {}

    record OfArray(TypeRef element) implements TypeRef {}

    /** A record with type arguments, and the types that they give its components. */
    record OfGenericRecord(ClassRef name, List<TypeRef> components) implements TypeRef {}

    /** A sealed interface, and the records and enums below it, in order of their binary names. */
    record OfSealed(ClassRef name, Other declared, List<TypeRef> cases) implements TypeRef {}

    /** A record's component with {@code @Length}. */
    record OfFixedArray(TypeRef element, int length) implements TypeRef {}

    /** Any other type, by its name for messages. */
    record Other(String name) implements TypeRef {}
}
