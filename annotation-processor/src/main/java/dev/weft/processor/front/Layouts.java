package dev.weft.processor.front;

import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/**
 * Reads a type with all that decides how it lies in memory: type arguments, the cases of a sealed interface, and
 * lengths.
 */
final class Layouts {
    /** Type arguments can grow without end, as in {@code record R<T>(R<R<T>> next)}. */
    private static final int DEEPEST = 12;

    private final Javac javac;
    private final TypeReader types;

    Layouts(Javac javac, TypeReader types) {
        this.javac = javac;
        this.types = types;
    }

    TypeRef of(TypeMirror type) {
        return of(type, List.of());
    }

    /** Of a component, whose declaration may fix its length. */
    TypeRef of(RecordComponentElement component) {
        return withLengths(of(component.asType()), lengths(component));
    }

    private TypeRef of(TypeMirror type, List<TypeMirror> outer) {
        if (type instanceof ArrayType array) {
            return new TypeRef.OfArray(of(array.getComponentType(), outer));
        }
        TypeRef erased = types.typeRef(type);
        if (type.getKind() != TypeKind.DECLARED || repeats(type, outer)) {
            return erased;
        }
        DeclaredType declared = (DeclaredType) type;
        List<TypeMirror> path = Stream.concat(outer.stream(), Stream.of(type)).toList();
        if (erased instanceof TypeRef.OfRecord(ClassRef name)
                && !declared.getTypeArguments().isEmpty()) {
            return new TypeRef.OfGenericRecord(
                    name,
                    element(declared).getRecordComponents().stream()
                            .map(each -> withLengths(of(typeOf(each, declared), path), lengths(each)))
                            .toList());
        }
        List<DeclaredType> cases = cases(declared);
        return erased instanceof TypeRef.Other other && !cases.isEmpty()
                ? new TypeRef.OfSealed(
                        types.classRef(element(declared)),
                        other,
                        cases.stream().map(each -> of(each, path)).toList())
                : erased;
    }

    /** Whether a type that lies inside these would contain itself. */
    boolean repeats(TypeMirror type, List<TypeMirror> outer) {
        return outer.size() > DEEPEST || outer.stream().anyMatch(other -> javac.types.isSameType(other, type));
    }

    TypeMirror typeOf(RecordComponentElement component, DeclaredType record) {
        return record.getTypeArguments().isEmpty() || component.getAccessor() == null
                ? component.asType()
                : ((ExecutableType) javac.types.asMemberOf(record, component.getAccessor())).getReturnType();
    }

    /** As {@link TypeRef.OfSealed#cases}. Empty unless the type is a sealed interface with only those below it. */
    List<DeclaredType> cases(DeclaredType type) {
        if (!element(type).getKind().isInterface()) {
            return List.of();
        }
        Map<String, DeclaredType> cases = new TreeMap<>();
        for (TypeMirror permitted : element(type).getPermittedSubclasses()) {
            if (permitted.getKind() != TypeKind.DECLARED) {
                return List.of();
            }
            TypeElement heir = element((DeclaredType) permitted);
            DeclaredType exact = instantiate(heir, type);
            boolean isValue = heir.getKind() == ElementKind.RECORD || heir.getKind() == ElementKind.ENUM;
            List<DeclaredType> below = isValue ? List.of(exact) : cases(exact);
            if (below.isEmpty()) {
                return List.of();
            }
            below.forEach(each -> cases.put(types.classRef(element(each)).binaryName(), each));
        }
        return List.copyOf(cases.values());
    }

    /** Gives the heir the type arguments that it hands on to its parent. It is raw if it has others. */
    private DeclaredType instantiate(TypeElement heir, DeclaredType parent) {
        List<? extends TypeMirror> handedOn = heir.getInterfaces().stream()
                .filter(each -> types.declared(each).equals(types.declared(parent)))
                .flatMap(each -> ((DeclaredType) each).getTypeArguments().stream())
                .toList();
        List<TypeMirror> arguments = new ArrayList<>();
        for (TypeParameterElement parameter : heir.getTypeParameters()) {
            IntStream.range(
                            0,
                            Math.min(handedOn.size(), parent.getTypeArguments().size()))
                    .filter(i -> javac.types.isSameType(handedOn.get(i), parameter.asType()))
                    .findFirst()
                    .ifPresent(i -> arguments.add(parent.getTypeArguments().get(i)));
        }
        return arguments.size() == heir.getTypeParameters().size()
                ? javac.types.getDeclaredType(heir, arguments.toArray(TypeMirror[]::new))
                : javac.types.getDeclaredType(heir);
    }

    private static TypeRef withLengths(TypeRef type, List<Integer> lengths) {
        return type instanceof TypeRef.OfArray(TypeRef element) && !lengths.isEmpty()
                ? new TypeRef.OfFixedArray(withLengths(element, lengths.subList(1, lengths.size())), lengths.getFirst())
                : type;
    }

    /** The annotation is on the field that javac makes of the component. */
    static List<Integer> lengths(RecordComponentElement component) {
        return ElementFilter.fieldsIn(Javac.owner(component).getEnclosedElements()).stream()
                .filter(field -> field.getSimpleName().equals(component.getSimpleName()))
                .flatMap(field -> lengthsOn(field).stream())
                .toList();
    }

    static List<Integer> lengthsOn(Element variable) {
        return Javac.listedBy(variable, "dev.weft.Length")
                .map(length -> length instanceof Integer number ? number : 0)
                .toList();
    }

    private static TypeElement element(DeclaredType type) {
        return (TypeElement) type.asElement();
    }
}
