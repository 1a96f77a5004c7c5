package dev.weft.processor.lower;

import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How an array's element lies in memory. Records have C's layout. */
sealed interface Shape {
    /** The one type that it is stored as; null for a record. */
    @Nullable
    Primitive element();

    default int bytes() {
        return Objects.requireNonNull(element()).bytes();
    }

    default int alignment() {
        return bytes();
    }

    /** Whether a Java array of these holds references. */
    default boolean isObject() {
        return this instanceof Box || this instanceof Ordinal || this instanceof Struct;
    }

    record Plain(Primitive element) implements Shape {}

    record Box(Primitive element) implements Shape {}

    /** A {@code float} in 16 bits, converted by two methods of the library. */
    record Packed(MethodRef decode, MethodRef encode) implements Shape {
        static final Packed HALF = of("FloatMethods", "float16ToFloat", "floatToFloat16");
        static final Packed BFLOAT16 = of("BFloat16", "toFloat", "fromFloat");

        private static Packed of(String owner, String decode, String encode) {
            ClassRef type = Calls.libraryClass(owner);
            return new Packed(new MethodRef(type, decode, "short"), new MethodRef(type, encode, "float"));
        }

        @Override
        public Primitive element() {
            return Primitive.SHORT;
        }
    }

    record Ordinal(TypeRef.OfEnum type) implements Shape {
        @Override
        public Primitive element() {
            return Primitive.INT;
        }
    }

    record Struct(
            ClassRef type, List<String> names, List<Shape> fields, List<Integer> offsets, int bytes, int alignment)
            implements Shape {
        static Struct of(ClassRef type, List<String> names, List<Shape> fields) {
            List<Integer> offsets = new ArrayList<>();
            int end = 0;
            int alignment = 1;
            for (Shape field : fields) {
                offsets.add(Math.ceilDiv(end, field.alignment()) * field.alignment());
                end = offsets.getLast() + field.bytes();
                alignment = Math.max(alignment, field.alignment());
            }
            return new Struct(
                    type, names, fields, offsets, Math.max(1, Math.ceilDiv(end, alignment)) * alignment, alignment);
        }

        @Override
        public @Nullable Primitive element() {
            return null;
        }
    }
}
