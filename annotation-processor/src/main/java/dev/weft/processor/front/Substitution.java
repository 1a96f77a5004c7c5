package dev.weft.processor.front;

import static dev.weft.processor.front.InvalidDeclaration.require;

import dev.weft.processor.model.ArrayClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** Types for some of a method's type parameters. */
record Substitution(Javac javac, ExecutableElement method, Map<Element, TypeMirror> arguments) {
    private static final int MOST_VARIABLES = 4;
    private static final int MOST_INSTANCES = 64;

    /** Each way to give number types to the type parameters that are {@code Num}s, within their bounds. */
    static List<Substitution> instances(Javac javac, ExecutableElement method) {
        List<? extends TypeParameterElement> variables = method.getTypeParameters().stream()
                .filter(variable -> isNum(javac, variable))
                .toList();
        String tooMany = "this is compiled for each combination of its type parameters, of which there may be "
                + MOST_INSTANCES + ", from at most " + MOST_VARIABLES
                + " parameters; share a parameter, or narrow its bound, as in"
                + " <F extends FloatLike<F>>";
        require(variables.size() <= MOST_VARIABLES, method, tooMany);
        Stream<Substitution> all = Stream.of(new Substitution(javac, method, Map.of()));
        for (TypeParameterElement variable : variables) {
            List<TypeMirror> numbers = ArrayClass.Content.numbers()
                    .map(content -> javac.findType(content.num().topLevel())
                            .orElseThrow()
                            .asType())
                    .toList();
            all = all.flatMap(partial -> numbers.stream().map(number -> partial.and(variable, number)));
        }
        List<Substitution> instances = all.filter(Substitution::keepsBounds).toList();
        require(instances.size() <= MOST_INSTANCES, method, tooMany);
        require(
                !instances.isEmpty(),
                method,
                "no number type is within all these bounds; write them as in <R extends Real<R>>");
        return instances;
    }

    private static boolean isNum(Javac javac, TypeParameterElement variable) {
        return variable.getBounds().stream()
                .flatMap(bound -> new TypeReader(javac).supertypes(javac.types.erasure(bound)).stream())
                .anyMatch(type -> type.getQualifiedName().contentEquals("dev.weft.Num"));
    }

    private Substitution and(Element variable, TypeMirror type) {
        Map<Element, TypeMirror> more = new HashMap<>(arguments);
        more.put(variable, type);
        return new Substitution(javac, method, more);
    }

    /** Bounds that mention a parameter with no type yet are not judged. */
    boolean keepsBounds() {
        return arguments.entrySet().stream()
                .allMatch(each -> ((TypeParameterElement) each.getKey())
                        .getBounds().stream()
                                .map(this::apply)
                                .allMatch(bound -> !isGround(bound) || javac.types.isSubtype(each.getValue(), bound)));
    }

    static boolean isGround(TypeMirror type) {
        return Javac.parts(type).noneMatch(part -> part.getKind() == TypeKind.TYPEVAR);
    }

    /** The parameters that have no type. */
    List<? extends TypeParameterElement> free() {
        return method.getTypeParameters().stream()
                .filter(variable -> !arguments.containsKey(variable))
                .toList();
    }

    /** The simple names of the number types, in the order of their parameters. */
    List<String> numberTypes() {
        return method.getTypeParameters().stream()
                .filter(variable -> isNum(javac, variable))
                .map(variable -> ((DeclaredType) apply(variable.asType()))
                        .asElement()
                        .getSimpleName()
                        .toString())
                .toList();
    }

    TypeMirror apply(TypeMirror type) {
        if (isGround(type)) {
            return type;
        }
        return switch (type.getKind()) {
            case TYPEVAR -> arguments.getOrDefault(((TypeVariable) type).asElement(), type);
            case ARRAY -> javac.types.getArrayType(apply(((ArrayType) type).getComponentType()));
            case WILDCARD -> {
                WildcardType wildcard = (WildcardType) type;
                yield javac.types.getWildcardType(
                        applyIfAny(wildcard.getExtendsBound()), applyIfAny(wildcard.getSuperBound()));
            }
            default ->
                javac.types.getDeclaredType(
                        (TypeElement) ((DeclaredType) type).asElement(),
                        ((DeclaredType) type)
                                .getTypeArguments().stream().map(this::apply).toArray(TypeMirror[]::new));
        };
    }

    private @Nullable TypeMirror applyIfAny(@Nullable TypeMirror type) {
        return type == null ? null : apply(type);
    }

    /** This, with what more it takes for the declared type to be the actual one. */
    Optional<Substitution> unify(TypeMirror declared, TypeMirror actual) {
        TypeMirror pattern = apply(declared);
        if (pattern.getKind() == TypeKind.TYPEVAR) {
            return Optional.of(and(((TypeVariable) pattern).asElement(), actual))
                    .filter(_ -> actual.getKind() != TypeKind.WILDCARD);
        }
        List<? extends TypeMirror> patterns = Javac.children(pattern);
        List<? extends TypeMirror> actuals = Javac.children(actual);
        if (!hasSameHead(pattern, actual) || patterns.size() != actuals.size()) {
            return Optional.empty();
        }
        Optional<Substitution> result = Optional.of(this);
        for (int i : IntStream.range(0, patterns.size()).toArray()) {
            result = result.flatMap(partial -> partial.unify(patterns.get(i), actuals.get(i)));
        }
        return result;
    }

    private static boolean hasSameHead(TypeMirror a, TypeMirror b) {
        return a.getKind() == b.getKind()
                && switch (a.getKind()) {
                    case DECLARED -> ((DeclaredType) a).asElement().equals(((DeclaredType) b).asElement());
                    case WILDCARD ->
                        Objects.isNull(((WildcardType) a).getSuperBound())
                                == Objects.isNull(((WildcardType) b).getSuperBound());
                    default -> true;
                };
    }
}
