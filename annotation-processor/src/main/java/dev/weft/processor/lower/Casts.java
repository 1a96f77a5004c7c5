package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Boxes, and tests and checks classes. The class of each case of a value is known, so only its guards are asked at run
 * time.
 */
final class Casts {
    private final Lowering context;

    /** Whether an object is of a type. */
    private enum Verdict {
        YES,
        NO,
        /** A cast passes, and a pattern is refused. */
        UNKNOWN;

        static Verdict of(boolean isInstance) {
            return isInstance ? YES : NO;
        }
    }

    Casts(Lowering context) {
        this.context = context;
    }

    /** What is an object already stays as it is, even if it has another class than a type argument says. */
    Value box(Primitive type, Value value) {
        return value.mapCases(each -> each instanceof Value.Scalar(Expr expr) ? new Value.Box(type, expr) : each);
    }

    Value toBox(Primitive type, Value value) {
        return box(type, checked(new TypeRef.OfPrimitive(type), value));
    }

    Value cast(TypeRef type, Value value) {
        Value object = checked(type.erased(), value);
        return type instanceof TypeRef.OfPrimitive ? new Value.Scalar(context.scalar(object)) : object;
    }

    /** As a store does, since an array may be held as one of a wider type. */
    Value toElement(ArrayValue element, Value value) {
        TypeRef declared = context.inferred.declared(element).orElse(null);
        if (declared != null) {
            // The name is as javac prints it, with annotations and type arguments.
            return checked(
                    declared.erased() instanceof TypeRef.Other(String name)
                            ? new TypeRef.Other(name.replaceAll("@\\S+ |<.*", ""))
                            : declared.erased(),
                    value);
        }
        return switch (element.shape()) {
            case Shape.Box box -> checked(new TypeRef.OfPrimitive(box.element()), value);
            case Shape.Ordinal(TypeRef.OfEnum type) -> checked(type, value);
            case Shape.Struct struct -> checked(new TypeRef.OfRecord(struct.type()), value);
            default -> value;
        };
    }

    Value match(Term.Match match) {
        Value value = context.terms.evaluate(match.operand());
        context.at(match.position());
        TypeRef type = match.type();
        if (type != null) {
            context.references.noteTest(value);
        }
        Predicate<Value> matches = each -> type == null || (!each.isNull() && isInstance(each, type));
        if (value.cases().stream().anyMatch(matches)) {
            // The variable may be one that the guards read.
            value = context.code.stabilise(value);
            context.assignments.bind(match.binding(), value.narrowedTo(matches));
        }
        return new Value.Scalar(value.holds(matches));
    }

    private boolean isInstance(Value object, TypeRef type) {
        Verdict verdict = verdict(object, type);
        if (verdict == Verdict.UNKNOWN) {
            throw context.refuse("a kernel cannot tell whether " + className(object) + " is a " + nameOf(type)
                    + "; wrap each kind in a record, and test for that");
        }
        return verdict == Verdict.YES;
    }

    private Value checked(TypeRef type, Value value) {
        return context.code.excluding(
                value,
                each -> each.isNull() || verdict(each, type) != Verdict.NO
                        ? Optional.empty()
                        : Optional.of(className(each) + " cannot be cast to " + nameOf(type)));
    }

    /** A primitive type stands for its box. */
    private Verdict verdict(Value object, TypeRef type) {
        return switch (type) {
            case TypeRef.OfPrimitive(Primitive primitive) ->
                Verdict.of(
                        object instanceof Value.Box box
                                ? box.type() == primitive
                                // Device code of format 1 does not say where it boxes.
                                : object instanceof Value.Scalar(Expr expr)
                                        && expr.type().equals(Type.of(primitive)));
            case TypeRef.OfRecord(ClassRef name) ->
                Verdict.of(
                        object instanceof Value.Struct record && record.type().equals(name));
            case TypeRef.OfEnum choice ->
                Verdict.of(object instanceof Value.Ordinal constant
                        && constant.type().equals(choice));
            case TypeRef.Other(String name) ->
                Primitive.boxedBy(name)
                        .map(box -> verdict(object, new TypeRef.OfPrimitive(box)))
                        .orElseGet(() -> verdict(object, name));
            default ->
                object instanceof Value.Token || ArgumentArrays.is(object)
                        ? Verdict.UNKNOWN
                        : object instanceof ArrayValue array ? verdict(array, type, 0) : Verdict.NO;
        };
    }

    private Verdict verdict(Value object, String name) {
        if (name.equals(Object.class.getName())) {
            return Verdict.YES;
        }
        return switch (object) {
            case Value.Box box -> verdict(boxClass(box.type()), name);
            case Value.Scalar(Expr expr) -> verdict(boxClass(expr.type().primitive()), name);
            case Value.Struct record -> verdict(List.of(record.type()), name);
            case Value.Ordinal constant -> verdict(List.of(constant.type().name()), name);
            case Value.Instance instance -> verdict(List.of(instance.type()), name);
            case Value.Closure closure -> verdict(closure.lambda().interfaces(), name);
            case ArrayValue array -> verdict(array, name);
            default -> Verdict.UNKNOWN;
        };
    }

    private Verdict verdict(List<ClassRef> types, String name) {
        List<ClassRef> supertypes = types.stream()
                .flatMap(type -> context.classes.supertypes(type).stream())
                .toList();
        return supertypes.isEmpty()
                ? Verdict.UNKNOWN
                : Verdict.of(supertypes.stream().anyMatch(type -> type.isPrintedAs(name)));
    }

    private static Verdict verdict(Class<?> box, String name) {
        return Verdict.of(supertypes(box).map(Class::getName).anyMatch(name::equals));
    }

    private Verdict verdict(ArrayValue array, String name) {
        return array.kind() == ArrayValue.Kind.JAVA
                ? Verdict.of(name.equals("java.lang.Cloneable") || name.equals("java.io.Serializable"))
                : verdict(List.of(array.type().name()), name);
    }

    private static Verdict verdict(ArrayValue array, TypeRef type, int rank) {
        if (array.kind() != ArrayValue.Kind.JAVA) {
            return Verdict.NO;
        }
        return switch (type) {
            case TypeRef.OfArray(TypeRef element) -> verdict(array, element, rank + 1);
            case TypeRef.OfPrimitive(Primitive element) ->
                Verdict.of(rank == array.axes().size() && array.shape().equals(new Shape.Plain(element)));
            default -> Verdict.UNKNOWN;
        };
    }

    private static String nameOf(TypeRef type) {
        return switch (type) {
            case TypeRef.OfPrimitive(Primitive primitive) -> boxClass(primitive).getSimpleName();
            case TypeRef.OfRecord(ClassRef name) -> name.shortName();
            case TypeRef.OfEnum choice -> choice.name().shortName();
            case TypeRef.Other(String name) -> name.substring(name.lastIndexOf('.') + 1);
            default -> "Java array of that type";
        };
    }

    static String className(Value object) {
        return switch (object) {
            case Value.Box box -> boxClass(box.type()).getSimpleName();
            case Value.Scalar(Expr expr) -> boxClass(expr.type().primitive()).getSimpleName();
            case Value.Struct record -> record.type().shortName();
            case Value.Ordinal constant -> constant.type().name().shortName();
            case Value.Instance instance -> instance.type().shortName();
            case ArrayValue _ -> "an array";
            case Value.Closure _ -> "a lambda";
            case Value.Text _ -> "a string";
            default -> "this value";
        };
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.<Class<?>>ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .flatMap(Casts::supertypes));
    }

    static Class<?> boxClass(Primitive type) {
        return MethodType.methodType(Class.forPrimitiveName(type.keyword()))
                .wrap()
                .returnType();
    }
}
