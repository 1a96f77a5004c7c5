package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.FaultSite;
import dev.weft.processor.ir.Refusal;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.TypeRef;
import java.lang.invoke.MethodType;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Boxes, and checks casts. The class of every object is known, so a cast costs nothing, or faults if it is reached. */
final class Casts {
    private final Lowering context;

    Casts(Lowering context) {
        this.context = context;
    }

    Value box(Primitive type, Value value) {
        return value instanceof Value.MaybeNull maybe
                ? maybe.holding(box(type, maybe.object()))
                : new Value.Box(type, context.scalar(value));
    }

    Value cast(TypeRef type, Value value) {
        Value object = Value.MaybeNull.objectOf(value);
        return switch (type) {
            case TypeRef.OfPrimitive(Primitive primitive) -> new Value.Scalar(context.scalar(toBox(primitive, value)));
            case TypeRef.OfRecord(ClassRef name) ->
                object instanceof Value.Struct record && record.type().equals(name)
                        ? value
                        : fail(value, name.shortName(), () -> context.shapes.of(type));
            case TypeRef.OfEnum choice ->
                object instanceof Value.Ordinal constant && constant.type().equals(choice)
                        ? value
                        : fail(value, choice.name().shortName(), () -> context.shapes.of(type));
            case TypeRef.Other(String name) ->
                Primitive.boxedBy(name).map(box -> toBox(box, value)).orElseGet(() -> toSupertype(name, value));
            case TypeRef.OfArray _ -> value;
        };
    }

    /** As a store does, since an array may be held as one of a wider type. */
    Value toElement(Shape shape, Value value) {
        return switch (shape) {
            case Shape.Box box -> toBox(box.element(), value);
            case Shape.Ordinal(TypeRef.OfEnum type) -> cast(type, value);
            case Shape.Struct struct -> cast(new TypeRef.OfRecord(struct.type()), value);
            default -> value;
        };
    }

    private Value toBox(Primitive type, Value value) {
        boolean fits = switch (Value.MaybeNull.objectOf(value)) {
            case Value.Box box -> box.type() == type;
            // Device code of format 1 does not say where it boxes.
            case Value.Scalar(Expr expr) -> expr.type().equals(Type.of(type));
            default -> false;
        };
        return fits ? value : fail(value, boxClass(type).getSimpleName(), () -> new Shape.Box(type));
    }

    /** The model does not list the interfaces of a record, an enum or a lambda, so only those of a box are checked. */
    private Value toSupertype(String name, Value value) {
        boolean fits = switch (Value.MaybeNull.objectOf(value)) {
            case Value.Box box ->
                supertypes(boxClass(box.type())).map(Class::getName).anyMatch(name::equals);
            case Value.Scalar _ -> true;
            default -> !name.equals(Number.class.getName());
        };
        return fits
                ? value
                : fail(value, name.substring(name.lastIndexOf('.') + 1), () -> new Shape.Box(Primitive.INT));
    }

    /** Gives a value for the code that follows, which only a null reaches. */
    private Value fail(Value value, String wanted, Supplier<Shape> shape) {
        String problem = className(Value.MaybeNull.objectOf(value)) + " cannot be cast to " + wanted;
        Optional<Shape> standIn = context.constants.isEvaluating() ? Optional.empty() : attempt(shape);
        Value zero = Shapes.zero(standIn.orElseThrow(
                () -> context.refuse(problem + ", so this fails whenever it runs; remove the cast or correct it")));
        if (value instanceof Value.MaybeNull maybe) {
            context.code.check(Exprs.not(maybe.isPresent()), FaultSite.Kind.ARGUMENT, problem);
            return maybe.holding(zero);
        }
        context.code.check(Exprs.FALSE, FaultSite.Kind.ARGUMENT, problem);
        return zero;
    }

    private static Optional<Shape> attempt(Supplier<Shape> shape) {
        try {
            return Optional.of(shape.get());
        } catch (Refusal _) {
            // A record that holds arrays or lambdas has no zero.
            return Optional.empty();
        }
    }

    private String className(Value object) {
        return switch (object) {
            case Value.Box box -> boxClass(box.type()).getSimpleName();
            case Value.Scalar(Expr expr) -> boxClass(expr.type().primitive()).getSimpleName();
            case Value.Struct record -> record.type().shortName();
            case Value.Ordinal constant -> constant.type().name().shortName();
            case ArrayValue _ -> "an array";
            case Value.Closure _ -> "a lambda";
            default -> throw context.unusable(object);
        };
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.<Class<?>>ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .flatMap(Casts::supertypes));
    }

    private static Class<?> boxClass(Primitive type) {
        return MethodType.methodType(Class.forPrimitiveName(type.keyword()))
                .wrap()
                .returnType();
    }
}
