package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.TypeRef;
import java.util.List;

/** Finds the {@link Shape} of what an array is to hold, or refuses it. */
final class Shapes {
    private static final String RULE = "an array in a kernel holds primitives, enums, or records of those";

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

    Shape of(TypeRef type) {
        return switch (type) {
            case TypeRef.OfPrimitive(Primitive primitive) -> new Shape.Plain(primitive);
            case TypeRef.OfEnum choice -> new Shape.Ordinal(context.classes.use(choice));
            case TypeRef.OfRecord(ClassRef name) -> context.nested(() -> record(name));
            case TypeRef.OfArray _ -> throw context.refuse(RULE + ", not other arrays; flatten them into one");
            case TypeRef.Other(String name) ->
                throw context.refuse(RULE + ", not " + name + "; keep each in a variable of its own");
        };
    }

    private Shape record(ClassRef name) {
        List<ClassModel.Field> fields = context.classes.get(name).fields();
        return Shape.Struct.of(
                name,
                fields.stream().map(ClassModel.Field::name).toList(),
                fields.stream().map(field -> of(field.type())).toList());
    }

    /** The value whose bytes are all zero. */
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
                        struct.fields().stream().map(Shapes::zero).toList());
        };
    }

    /** A shape that can hold this value. */
    Shape of(Value value) {
        return switch (Value.Box.unwrap(Value.MaybeNull.objectOf(value))) {
            case Value.Scalar(Expr expr) -> new Shape.Plain(expr.type().primitive());
            case Value.Ordinal ordinal -> new Shape.Ordinal(ordinal.type());
            case Value.Struct struct ->
                Shape.Struct.of(
                        struct.type(),
                        struct.names(),
                        struct.fields().stream().map(this::of).toList());
            default ->
                throw context.refuse("items can exchange only primitives, enums, and records of those;"
                        + " pass an index instead of an array or a lambda");
        };
    }
}
