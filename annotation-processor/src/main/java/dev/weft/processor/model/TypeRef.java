package dev.weft.processor.model;

import java.util.List;

/** A declared type, where one is needed. Most code needs none: values carry their shapes through the compiler. */
public sealed interface TypeRef {
    record OfPrimitive(Primitive primitive) implements TypeRef {}

    record OfRecord(ClassRef name) implements TypeRef {}

    /** Lists the constants, so that an enum needs no {@code @DeviceCode} for its ordinals alone. */
    record OfEnum(ClassRef name, List<String> constants) implements TypeRef {}

    record OfArray(TypeRef element) implements TypeRef {}

    /** Any other type, by its name for messages. */
    record Other(String name) implements TypeRef {}
}
