package dev.weft.processor.front;

import static dev.weft.processor.front.InvalidDeclaration.require;

import dev.weft.processor.ir.Limits;
import dev.weft.processor.model.ArrayClass;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Signature;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Reads and checks what a launch passes for a parameter of a kernel or of a {@code @Specialize} method. */
final class ParameterReader {
    private static final String NESTED = "a Java array among a kernel's arguments cannot be inside another, or inside a"
            + " case of a sealed interface; pass one flat array, as a parameter of its own";

    private final Javac javac;
    private final TypeReader types;

    ParameterReader(Javac javac) {
        this.javac = javac;
        types = new TypeReader(javac);
    }

    Signature.Parameter read(VariableElement declared, Substitution instance) {
        TypeMirror type = instance.apply(declared.asType());
        return variable(declared.getSimpleName().toString(), type, Layouts.lengthsOn(declared), declared, List.of());
    }

    private Signature.Parameter variable(
            String name, TypeMirror type, List<Integer> lengths, Element culprit, List<TypeMirror> outer) {
        if (!(type instanceof ArrayType array)) {
            return parameter(name, type, culprit, outer);
        }
        require(
                !isOpen(array.getComponentType(), List.of()),
                culprit,
                "an array cannot hold a caller's functions; take a record with a component for each, or one function"
                        + " that also takes the index");
        Signature.Parameter element = variable(name, array.getComponentType(), List.of(), culprit, outer);
        require(
                element.leaves().anyMatch(Signature.Array.class::isInstance),
                culprit,
                "a Java array stays on the host; take one of Weft's, such as FloatArray, and fill it with"
                        + " FloatArray.of(device, values)");
        require(!element.holdsJavaArray(), culprit, NESTED);
        require(
                lengths.isEmpty() || (lengths.size() == 1 && lengths.getFirst() > 0),
                culprit,
                "@Length takes one positive length here, as in @Length(8) FloatArray[] experts");
        return new Signature.Elements(
                name, element, lengths.isEmpty() ? Limits.ARRAYS_IN_AN_ARRAY : lengths.getFirst(), !lengths.isEmpty());
    }

    /** Whether the parameter makes its kernel a template. */
    boolean isOpen(VariableElement declared) {
        return Javac.hasAnnotation(declared, SignatureReader.SPECIALIZE) || isOpen(declared.asType(), List.of());
    }

    /** Of the JDK's interfaces only functions count, so that a list among the parameters is still an error. */
    private boolean isOpen(TypeMirror type, List<TypeMirror> outer) {
        if (type.getKind() != TypeKind.DECLARED || types.layouts.repeats(type, outer)) {
            return false;
        }
        DeclaredType declared = (DeclaredType) type;
        TypeElement element = (TypeElement) declared.asElement();
        if (element.getKind() == ElementKind.INTERFACE
                && !element.getModifiers().contains(Modifier.SEALED)) {
            return types.classRef(element).isJdk()
                    ? Javac.hasAnnotation(element, FunctionalInterface.class.getName())
                    : !types.classRef(element).isLibrary() || javac.elements.isFunctionalInterface(element);
        }
        List<TypeMirror> inside = Stream.concat(outer.stream(), Stream.of(type)).toList();
        return Stream.concat(
                        element.getRecordComponents().stream().map(each -> types.layouts.typeOf(each, declared)),
                        types.layouts.cases(declared).stream())
                .anyMatch(part -> isOpen(part, inside));
    }

    private Signature.Parameter parameter(String name, TypeMirror type, Element culprit, List<TypeMirror> outer) {
        require(
                !types.namesPrivateClass(type),
                culprit,
                "the launcher, which is in another class, cannot name the private type in " + type
                        + "; make it package-private");
        require(!types.layouts.repeats(type, outer), culprit, "a record cannot contain itself; use an index instead");
        List<TypeMirror> inside = Stream.concat(outer.stream(), Stream.of(type)).toList();
        Optional<ArrayClass> array = arrayClass(type);
        if (array.isPresent()) {
            return new Signature.Array(name, array.get(), struct(array.get(), type, culprit));
        }
        Optional<TypeMirror> offsetView = offsetView(type);
        if (offsetView.isPresent()) {
            return parameter(name, offsetView.get(), culprit, outer);
        }
        require(
                !isGenericArray(type) && !isNumFamily(type),
                culprit,
                "a kernel must know the element type in " + type + "; name it by a type parameter, as in"
                        + " <F extends FloatLike<F>> void scale(WorkItem it, F factor, FloatLikeArray<F> x)");
        Optional<Primitive> primitive = types.primitive(type);
        if (primitive.isPresent()) {
            return new Signature.Scalar(name, primitive.get(), !type.getKind().isPrimitive());
        }
        return switch (types.layouts.of(type)) {
            case TypeRef.OfEnum choice -> new Signature.Choice(name, choice);
            case TypeRef.OfRecord _, TypeRef.OfGenericRecord _ -> {
                TypeElement record = types.declared(type).orElseThrow();
                yield new Signature.Aggregate(
                        name,
                        types.classRef(record),
                        record.getRecordComponents().stream()
                                .map(each -> variable(
                                        each.getSimpleName().toString(),
                                        types.layouts.typeOf(each, (DeclaredType) type),
                                        Layouts.lengths(each),
                                        culprit,
                                        inside))
                                .toList());
            }
            case TypeRef.OfSealed sealed ->
                new Signature.Variants(
                        name,
                        sealed.name(),
                        types.layouts.cases((DeclaredType) type).stream()
                                .map(each -> variant(each, culprit, inside))
                                .toList());
            default ->
                throw new InvalidDeclaration(
                        culprit,
                        "a kernel takes primitives, enums, Weft's arrays and views, and records and sealed "
                                + "interfaces of those, not "
                                + type
                                + "; "
                                + advice(type));
        };
    }

    private Signature.Variant variant(DeclaredType type, Element culprit, List<TypeMirror> outer) {
        TypeElement element = (TypeElement) type.asElement();
        require(
                javac.elements.getPackageOf(element).equals(javac.elements.getPackageOf(culprit))
                        || Javac.enclosingTypes(element)
                                .allMatch(each -> each.getModifiers().contains(Modifier.PUBLIC)),
                culprit,
                "the launcher, which is in another package, must tell whether it has a " + element
                        + "; make that class public");
        Signature.Parameter value = parameter(element.getSimpleName().toString(), type, culprit, outer);
        require(!value.holdsJavaArray(), culprit, NESTED);
        return new Signature.Variant(types.classRef(element), type.toString(), value);
    }

    private @Nullable TypeRef struct(ArrayClass array, TypeMirror type, Element culprit) {
        if (array.content() != ArrayClass.Content.STRUCT || !Substitution.isGround(type)) {
            return null;
        }
        return Javac.children(type).stream()
                .map(types.layouts::of)
                .filter(layout -> layout.erased() instanceof TypeRef.OfRecord)
                .findFirst()
                .orElseThrow(() -> new InvalidDeclaration(
                        culprit,
                        "a kernel must know a StructArray's layout; name its record, as in StructArray<Body>"));
    }

    private Optional<ArrayClass> arrayClass(TypeMirror type) {
        return ArrayClass.named(name(type)).or(() -> genericArrayClass(name(type), type));
    }

    private Optional<ArrayClass> genericArrayClass(String name, TypeMirror type) {
        return Javac.children(type).stream()
                .flatMap(argument -> ArrayClass.Content.ofNum(name(argument)).stream())
                .flatMap(content -> ArrayClass.generic(name, content).stream())
                .findFirst();
    }

    /** The only record below a type such as {@code NumOffsetView2<F32>}. */
    private Optional<TypeMirror> offsetView(TypeMirror type) {
        return genericArrayClass(withoutOrigin(type), type)
                .flatMap(view -> javac.findType(view.withOrigin().topLevel()))
                .map(TypeElement::asType);
    }

    private String withoutOrigin(TypeMirror type) {
        return name(type).replace("OffsetView", "View");
    }

    private boolean isGenericArray(TypeMirror type) {
        return ArrayClass.generic(withoutOrigin(type), ArrayClass.Content.FLOAT).isPresent();
    }

    /** As a sealed argument it would have a case for every number type, and so need FP64. */
    private boolean isNumFamily(TypeMirror type) {
        return types.declared(type).filter(element -> element.getKind().isInterface()).stream()
                .flatMap(element -> types.supertypes(element.asType()).stream())
                .anyMatch(element -> element.getQualifiedName().contentEquals("dev.weft.Num"));
    }

    private String advice(TypeMirror type) {
        return switch (type.getKind()) {
            case DECLARED -> {
                if (name(type).equals("dev.weft.Specialized")) {
                    yield "take the type inside the brackets, since only the launcher takes a Specialized";
                }
                yield isOpen(type, List.of())
                        ? "call the method that makes it from this one, and take that method's parameters instead"
                        : "pass the values that it needs, or, to compile in an object of the caller's, put @Specialize on a kernel's parameter";
            }
            case TYPEVAR -> "have the @Specialize method take it, and the template's parameter give it";
            default -> "give the record exact type arguments";
        };
    }

    String name(TypeMirror type) {
        return types.declared(type)
                .map(element -> element.getQualifiedName().toString())
                .orElse("");
    }
}
