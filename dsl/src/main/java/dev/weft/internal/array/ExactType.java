package dev.weft.internal.array;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A type with no variables or wildcards in it.
 *
 * @param arguments for an array, its component
 */
record ExactType(Class<?> raw, List<ExactType> arguments) {
    static ExactType of(Type type) {
        return of(type, Map.of());
    }

    private static ExactType of(Type type, Map<Type, ExactType> variables) {
        return switch (type) {
            case Class<?> plain ->
                new ExactType(plain, plain.isArray() ? List.of(of(plain.componentType())) : List.of());
            case ParameterizedType generic ->
                new ExactType(
                        (Class<?>) generic.getRawType(),
                        Stream.of(generic.getActualTypeArguments())
                                .map(each -> of(each, variables))
                                .toList());
            case GenericArrayType array -> {
                ExactType component = of(array.getGenericComponentType(), variables);
                yield new ExactType(component.raw.arrayType(), List.of(component));
            }
            default ->
                Optional.ofNullable(variables.get(type))
                        .orElseThrow(() -> new IllegalArgumentException(
                                "A StructArray must know its layout, but not what " + type.getTypeName()
                                        + " is. Give it every type argument, as in"
                                        + " StructArray.allocate(device, new StructType<Pair<Float, "
                                        + "Long>>() {}, length)"));
        };
    }

    /** A type that is written in this class's declaration. */
    ExactType resolve(Type member) {
        Map<Type, ExactType> variables = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            variables.put(raw.getTypeParameters()[i], arguments.get(i));
        }
        return of(member, variables);
    }

    /** The classes at the bottom of a sealed interface, in order of their names. */
    List<ExactType> cases() {
        if (!raw.isInterface() || !raw.isSealed()) {
            return List.of(this);
        }
        return Stream.of(raw.getPermittedSubclasses())
                .flatMap(heir -> instantiate(heir).cases().stream())
                .distinct()
                .sorted(Comparator.comparing(each -> each.raw.getName()))
                .toList();
    }

    /** Gives the heir the type arguments that it hands on to this. It is raw if it has others. */
    private ExactType instantiate(Class<?> heir) {
        List<Type> handedOn = Stream.of(heir.getGenericInterfaces())
                .flatMap(each -> each instanceof ParameterizedType parent
                                && parent.getRawType().equals(raw)
                        ? Stream.of(parent.getActualTypeArguments())
                        : Stream.empty())
                .toList();
        List<Type> parameters = List.<Type>of(heir.getTypeParameters());
        return new ExactType(
                heir,
                arguments.isEmpty() || !handedOn.containsAll(parameters)
                        ? List.of()
                        : parameters.stream()
                                .map(each -> arguments.get(handedOn.indexOf(each)))
                                .toList());
    }
}
