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

    private static final String OWN_VARIABLE = "; keep each in a variable of its own";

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
        return of(type, true, this::refuseClass, List.of());
    }

    /** As {@link #ofStored}, for a class literal, which has no type arguments. */
    Shape ofStoredClass(TypeRef type) {
        return of(
                type,
                true,
                name -> {
                    throw context.refuse(
                            RULE + ", not " + name + "; if that is a type parameter, pass an example in the place"
                                    + " of the class, as in localStructs(new Pair<>(0f, 0L), n)");
                },
                List.of());
    }

    /** As {@link #ofStored}, for a record whose type arguments are those that this value shows. */
    Shape ofStoredLike(Value example) {
        if (example.cases().size() > 1 || example.isNull()) {
            throw context.refuse("the example for a local array must show one class for each type argument; wrap a"
                    + " sealed interface in a record that names it, as in record Surface(Material material)");
        }
        if (!(example instanceof Value.Struct value) || ArgumentArrays.is(value)) {
            return ofLeaf(example);
        }
        Shape.Struct declared =
                (Shape.Struct) of(new TypeRef.OfRecord(value.type()), true, _ -> Shape.Union.EMPTY, List.of());
        List<Shape> parts = declared.layout().parts();
        return declared.withParts(
                i -> parts.get(i).isOpen() ? ofStoredLike(value.fields().get(i)) : parts.get(i));
    }

    /** Of a Java array's element. */
    Shape ofElement(TypeRef type) {
        return of(type, false, this::refuseClass, List.of());
    }

    /** As {@link #ofElement}, but it may be {@linkplain Shape#isOpen open}. */
    Shape ofOpenElement(TypeRef type) {
        return of(
                type,
                false,
                name -> ArrayClass.named(name).isPresent() ? refuseClass(name) : Shape.Union.EMPTY,
                List.of());
    }

    /** Of a value that has one class, and is no record. */
    Shape ofLeaf(Value value) {
        return switch (value) {
            case Value.Box box -> new Shape.Box(box.type());
            case Value.Scalar(Expr expr) -> new Shape.Plain(expr.type().primitive());
            case Value.Ordinal constant -> new Shape.Ordinal(constant.type());
            default -> throw context.refuse(RULE + ", not " + Casts.className(value) + OWN_VARIABLE);
        };
    }

    private Shape refuseClass(String name) {
        throw context.refuse(RULE + ", not " + name + OWN_VARIABLE);
    }

    /** {@code others} gives the shape of a class or a type variable, by its name. */
    private Shape of(TypeRef type, boolean isStored, Function<String, Shape> others, List<TypeRef> outer) {
        if (outer.contains(type)) {
            throw context.refuse("a record in an array cannot contain itself; link the elements by index");
        }
        List<TypeRef> path = Stream.concat(outer.stream(), Stream.of(type)).toList();
        Function<List<TypeRef>, List<Shape>> parts = types -> types.stream()
                .map(part -> context.nested(() -> of(part, isStored, others, path)))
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
            case TypeRef.OfFixedArray array when isStored -> fixedArray(array, List.of(), others, path);
            case TypeRef.OfArray _, TypeRef.OfFixedArray _ ->
                throw context.refuse(RULE + ", not other arrays; "
                        + (isStored && !outer.isEmpty()
                                ? "fix the component's length, as in @Length(4) float[] values"
                                : "keep their elements in a private array with one more dimension"));
            case TypeRef.Other(String name) ->
                Primitive.boxedBy(name).<Shape>map(Shape.Box::new).orElseGet(() -> others.apply(name));
        };
    }

    private Shape record(ClassRef name, List<Shape> fields) {
        List<String> names = context.classes.get(name).fields().stream()
                .map(ClassModel.Field::name)
                .toList();
        return new Shape.Struct(name, names, Shape.Layout.of(fields));
    }

    private Shape fixedArray(TypeRef type, List<Integer> extents, Function<String, Shape> others, List<TypeRef> path) {
        if (type instanceof TypeRef.OfFixedArray(TypeRef element, int length)) {
            return fixedArray(
                    element, Stream.concat(extents.stream(), Stream.of(length)).toList(), others, path);
        }
        if (type instanceof TypeRef.OfArray || extents.stream().anyMatch(length -> length <= 0)) {
            throw context.refuse(
                    "@Length takes a positive length for each dimension, as in @Length({3, 3}) float[][] matrix");
        }
        Shape content = of(type, false, others, path);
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
