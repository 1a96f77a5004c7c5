package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How an array's element lies in memory. Records have C's layout. */
sealed interface Shape {
    /** The one type that it is stored as; null if it has parts. */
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
        return this instanceof Box || this instanceof Ordinal || this instanceof Struct || this instanceof Union;
    }

    /** Whether it has a part that is {@link Union#EMPTY}. */
    default boolean isOpen() {
        return switch (this) {
            case Composite whole ->
                equals(Union.EMPTY) || whole.layout().parts().stream().anyMatch(Shape::isOpen);
            case FixedArray array -> array.content().isOpen();
            default -> false;
        };
    }

    /** Whether this is the shape of the value's class. */
    default boolean describes(Value value) {
        return switch (this) {
            case Struct struct ->
                value instanceof Value.Struct record && record.type().equals(struct.type());
            case Ordinal(TypeRef.OfEnum type) ->
                value instanceof Value.Ordinal constant && constant.type().equals(type);
            case FixedArray fixed ->
                value instanceof ArrayValue array
                        && array.axes().size() == fixed.extents().size();
            case Union union -> union.cases().stream().anyMatch(each -> each.describes(value));
            case Packed _ -> true;
            case Box(Primitive type) when value instanceof Value.Box box -> box.type() == type;
            default ->
                Value.Box.unwrap(value) instanceof Value.Scalar(Expr expr)
                        && expr.type().equals(Type.of(Objects.requireNonNull(element())));
        };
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

    /** Parts one after another, as in a C struct. */
    record Layout(List<Shape> parts, List<Integer> offsets, int bytes, int alignment) {
        static Layout of(List<Shape> parts) {
            List<Integer> offsets = new ArrayList<>();
            long end = 0;
            int alignment = 1;
            for (Shape part : parts) {
                offsets.add(roundUp(end, part.alignment()));
                end = (long) offsets.getLast() + part.bytes();
                alignment = Math.max(alignment, part.alignment());
            }
            return new Layout(parts, offsets, roundUp(end, alignment), alignment);
        }

        private static int roundUp(long size, int alignment) {
            return Math.toIntExact(Math.ceilDiv(size, alignment) * alignment);
        }
    }

    sealed interface Composite extends Shape {
        Layout layout();

        @Override
        default @Nullable Primitive element() {
            return null;
        }

        @Override
        default int bytes() {
            return layout().bytes();
        }

        @Override
        default int alignment() {
            return layout().alignment();
        }
    }

    record Struct(ClassRef type, List<String> names, Layout layout) implements Composite {
        /** The same record, with a shape for each component by its number. */
        Struct withParts(IntFunction<Shape> part) {
            return new Struct(
                    type,
                    names,
                    Layout.of(IntStream.range(0, names.size()).mapToObj(part).toList()));
        }
    }

    /** A tag, and then each case. They do not overlap, so no memory is read as another type than it was written as. */
    record Union(Layout layout) implements Composite {
        static final Shape TAG = new Plain(Primitive.INT);

        /** It has no room for any object. It stands for a part whose declared type does not say what that is. */
        static final Shape EMPTY = of(List.of());

        static Union of(List<Shape> cases) {
            return new Union(
                    Layout.of(Stream.concat(Stream.of(TAG), cases.stream()).toList()));
        }

        List<Shape> cases() {
            return layout.parts().subList(1, layout.parts().size());
        }

        int offsetOf(int number) {
            return layout.offsets().get(number + 1);
        }
    }

    /** A Java array that lies inside a record. */
    record FixedArray(Shape content, List<Integer> extents) implements Shape {
        @Override
        public @Nullable Primitive element() {
            return null;
        }

        @Override
        public int bytes() {
            return extents.stream().reduce(content.bytes(), Math::multiplyExact);
        }

        @Override
        public int alignment() {
            return content.alignment();
        }
    }
}
