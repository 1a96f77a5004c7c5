package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Limits;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the {@link Shape} of what an array is to hold, or refuses it. */
final class Shapes {
    private static final String RULE =
            "an array in a kernel holds primitives, enums, and records and sealed interfaces of those";

    private final Lowering context;

    Shapes(Lowering context) {
        this.context = context;
    }

    /** For any content but records. */
    static Shape of(ArrayClass.Content content) {
        return switch (content) {
            case HALF -> Shape.Packed.HALF;
            case BFLOAT16 -> Shape.Packed.BFLOAT16;
            default -> new Shape.Plain(Primitive.valueOf(content.name()));
        };
    }

    /** Of a {@code StructArray}'s element, which is copied in and out, and so may hold arrays. */
    Shape ofStored(TypeRef type) {
        return of(type, true, List.of());
    }

    /** Of a Java array's element. */
    Shape ofElement(TypeRef type) {
        return of(type, false, List.of());
    }

    private Shape of(TypeRef type, boolean isStored, List<TypeRef> outer) {
        if (outer.contains(type)) {
            throw context.refuse("a record in an array cannot contain itself; link the elements by index");
        }
        List<TypeRef> path = Stream.concat(outer.stream(), Stream.of(type)).toList();
        Function<List<TypeRef>, List<Shape>> parts = types -> types.stream()
                .map(part -> context.nested(() -> of(part, isStored, path)))
                .toList();
        return switch (type) {
            case TypeRef.OfPrimitive(Primitive primitive) -> new Shape.Plain(primitive);
            case TypeRef.OfEnum choice -> new Shape.Ordinal(context.classes.use(choice));
            case TypeRef.OfRecord(ClassRef name) -> record(name, parts.apply(context.classes.layout(name)));
            case TypeRef.OfGenericRecord(ClassRef name, List<TypeRef> components) -> {
                context.classes.layout(name);
                yield record(name, parts.apply(components));
            }
            case TypeRef.OfSealed sealed -> {
                context.classes.useCases(
                        sealed.name(),
                        sealed.cases().stream().map(Shapes::classOf).toList());
                yield Shape.Union.of(parts.apply(sealed.cases()));
            }
            case TypeRef.OfFixedArray array when isStored -> fixedArray(array, List.of(), path);
            case TypeRef.OfArray _, TypeRef.OfFixedArray _ ->
                throw context.refuse(RULE + ", not other arrays; "
                        + (isStored && !outer.isEmpty()
                                ? "fix the component's length, as in @Length(4) float[] values"
                                : "keep their elements in a private array with one more dimension"));
            case TypeRef.Other(String name) ->
                Primitive.boxedBy(name)
                        .map(Shape.Box::new)
                        .orElseThrow(
                                () -> context.refuse(RULE + ", not " + name + "; keep each in a variable of its own"));
        };
    }

    private Shape record(ClassRef name, List<Shape> fields) {
        List<String> names = context.classes.get(name).fields().stream()
                .map(ClassModel.Field::name)
                .toList();
        return new Shape.Struct(name, names, Shape.Layout.of(fields));
    }

    private Shape fixedArray(TypeRef type, List<Integer> extents, List<TypeRef> path) {
        if (type instanceof TypeRef.OfFixedArray(TypeRef element, int length)) {
            return fixedArray(
                    element, Stream.concat(extents.stream(), Stream.of(length)).toList(), path);
        }
        if (type instanceof TypeRef.OfArray || extents.stream().anyMatch(length -> length <= 0)) {
            throw context.refuse(
                    "@Length takes a positive length for each dimension, as in @Length({3, 3}) float[][] matrix");
        }
        Shape content = of(type, false, path);
        if (extents.stream().mapToDouble(Integer::doubleValue).reduce(content.bytes(), (a, b) -> a * b)
                > Limits.PRIVATE_BYTES) {
            throw context.refuse(Limits.TOO_MUCH_PRIVATE);
        }
        return new Shape.FixedArray(content, extents);
    }

    private static ClassRef classOf(TypeRef sealedCase) {
        return sealedCase instanceof TypeRef.OfEnum choice
                ? choice.name()
                : ((TypeRef.OfRecord) sealedCase.erased()).name();
    }

    /** The value whose bytes are all zero. Not for a shape that holds arrays. */
    static Value zero(Shape shape) {
        return switch (shape) {
            case Shape.Plain(Primitive type) -> new Value.Scalar(Exprs.zero(Type.of(type)));
            case Shape.Box(Primitive type) -> new Value.Box(type, Exprs.zero(Type.of(type)));
            case Shape.Packed _ -> new Value.Scalar(Exprs.zero(Type.FLOAT));
            case Shape.Ordinal(TypeRef.OfEnum type) -> new Value.Ordinal(type, Exprs.ofInt(0));
            case Shape.Struct struct ->
                new Value.Struct(
                        struct.type(),
                        struct.names(),
                        struct.layout().parts().stream().map(Shapes::zero).toList());
            case Shape.Union union -> zero(union.cases().getFirst());
            case Shape.FixedArray _ -> throw new IllegalArgumentException("an array has no zero");
        };
    }

    /** A shape in which items can exchange this value. */
    Shape of(Value value) {
        if (value.cases().contains(Value.Null.LITERAL)) {
            throw context.refuse(
                    "items cannot exchange what may be null; pass it through Objects.requireNonNull, or give a "
                            + "sealed interface a case for none");
        }
        return switch (Value.Box.unwrap(value.narrowedTo(each -> !each.isNull()))) {
            case Value.Scalar(Expr expr) -> new Shape.Plain(expr.type().primitive());
            case Value.Ordinal ordinal -> new Shape.Ordinal(ordinal.type());
            case Value.Struct struct ->
                new Shape.Struct(struct.type(), struct.names(), Shape.Layout.of(fieldsOf(struct)));
            case Value.Union union ->
                Shape.Union.of(union.cases().stream().map(this::boxOrShapeOf).toList());
            default ->
                throw context.refuse(
                        "items can exchange only primitives, enums, and records of those; pass an index instead "
                                + "of an array, an object or a lambda");
        };
    }

    private List<Shape> fieldsOf(Value.Struct record) {
        return record.fields().stream().map(this::boxOrShapeOf).toList();
    }

    private Shape boxOrShapeOf(Value value) {
        return value instanceof Value.Box box ? new Shape.Box(box.type()) : of(value);
    }
}
