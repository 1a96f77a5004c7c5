package dev.weft.processor.front;

import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Lineage;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.TypeRef;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Turns javac's types and elements into the model's names for them. */
final class TypeReader {
    private final Javac javac;
    final Layouts layouts;

    TypeReader(Javac javac) {
        this.javac = javac;
        layouts = new Layouts(javac, this);
    }

    /** The primitive that the type is, or boxes. */
    Optional<Primitive> primitive(TypeMirror type) {
        return type.getKind().isPrimitive()
                ? Optional.of(Primitive.valueOf(type.getKind().name()))
                : declared(type)
                        .flatMap(element ->
                                Primitive.boxedBy(element.getQualifiedName().toString()));
    }

    /** The class of the type's erasure. */
    Optional<TypeElement> declared(TypeMirror type) {
        return (type.getKind() == TypeKind.DECLARED || type.getKind() == TypeKind.TYPEVAR)
                        && javac.types.erasure(type) instanceof DeclaredType erased
                ? Optional.of((TypeElement) erased.asElement())
                : Optional.empty();
    }

    /** Whether generated code, which is in another class, could not write the type. */
    boolean namesPrivateClass(TypeMirror type) {
        return Javac.parts(type).flatMap(part -> declared(part).stream()).anyMatch(Javac::isPrivate);
    }

    TypeRef typeRef(TypeMirror type) {
        if (type.getKind().isPrimitive()) {
            return new TypeRef.OfPrimitive(primitive(type).orElseThrow());
        }
        if (type instanceof ArrayType array) {
            return new TypeRef.OfArray(typeRef(array.getComponentType()));
        }
        if (type instanceof DeclaredType declared && declared.asElement() instanceof TypeElement element) {
            if (element.getKind() == ElementKind.ENUM) {
                return enumRef(element);
            }
            if (element.getKind() == ElementKind.RECORD) {
                return new TypeRef.OfRecord(classRef(element));
            }
        }
        return new TypeRef.Other(type.toString());
    }

    /** As the JVM tests it, with no type arguments or annotations. */
    TypeRef erasure(TypeMirror type) {
        return typeRef(javac.types.erasure(declared(type).map(Element::asType).orElse(type)));
    }

    TypeRef.OfEnum enumRef(TypeElement type) {
        return new TypeRef.OfEnum(
                classRef(type),
                type.getEnclosedElements().stream()
                        .filter(member -> member.getKind() == ElementKind.ENUM_CONSTANT)
                        .map(constant -> constant.getSimpleName().toString())
                        .toList());
    }

    ClassRef classRef(TypeElement type) {
        return new ClassRef(
                javac.elements.getBinaryName(type).toString(),
                Javac.enclosingTypes(type).toList().getLast().getQualifiedName().toString());
    }

    ClassRef owner(Element member) {
        return classRef(Javac.owner(member));
    }

    MethodRef methodRef(ExecutableElement method) {
        return new MethodRef(
                owner(method),
                method.getSimpleName().toString(),
                method.getParameters().stream()
                        .map(parameter -> erasedName(parameter.asType()))
                        .collect(Collectors.joining(",")));
    }

    /** As {@link Lineage#canonical}. */
    String canonical(TypeElement record) {
        return record.getRecordComponents().stream()
                .map(component -> erasedName(component.asType()))
                .collect(Collectors.joining(","));
    }

    /** Not {@code toString}, which shows type annotations. */
    private String erasedName(TypeMirror type) {
        if (type instanceof ArrayType array) {
            return erasedName(array.getComponentType()) + "[]";
        }
        return declared(type)
                .map(element -> javac.elements.getBinaryName(element).toString())
                .orElseGet(() -> type.getKind().name().toLowerCase(Locale.ROOT));
    }

    /** The type's class and all those above it. */
    List<TypeElement> supertypes(TypeMirror type) {
        return Stream.concat(
                        declared(type).stream(),
                        javac.types.directSupertypes(type).stream().flatMap(parent -> supertypes(parent).stream()))
                .distinct()
                .toList();
    }

    List<ClassRef> supertypeRefs(TypeElement type) {
        return supertypes(type.asType()).stream().map(this::classRef).toList();
    }

    /** The components of a record, with their layouts. */
    List<ClassModel.Field> components(TypeElement record) {
        return record.getRecordComponents().stream()
                .map(component -> new ClassModel.Field(component.getSimpleName().toString(), layouts.of(component)))
                .toList();
    }

    /** Those that the type and its supertypes declare. */
    List<ExecutableElement> methods(TypeMirror type) {
        return supertypes(type).stream()
                .flatMap(parent -> ElementFilter.methodsIn(parent.getEnclosedElements()).stream())
                .toList();
    }

    /** The keys of the methods that this one overrides. */
    List<String> overridden(ExecutableElement method) {
        TypeElement owner = Javac.owner(method);
        return methods(owner.asType()).stream()
                .filter(other -> javac.elements.overrides(method, other, owner))
                .map(other -> methodRef(other).key())
                .distinct()
                .toList();
    }

    /** As {@link ClassModel#defaults}. */
    List<ClassRef> defaults(TypeMirror type) {
        return supertypes(type).stream()
                .filter(parent -> ElementFilter.methodsIn(parent.getEnclosedElements()).stream()
                        .anyMatch(ExecutableElement::isDefault))
                .sorted(Comparator.comparingInt(
                        parent -> -supertypes(parent.asType()).size()))
                .map(this::classRef)
                .filter(parent -> !parent.isJdk())
                .toList();
    }
}
