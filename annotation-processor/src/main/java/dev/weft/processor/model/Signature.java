package dev.weft.processor.model;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel's declaration says, which is all that its launcher needs. A generic kernel has one for each instance.
 *
 * @param typeArguments the number types of this instance, by their simple names
 * @param parameters those after the item
 */
public record Signature(
        MethodRef method, List<String> typeArguments, Item item, Options options, List<Parameter> parameters) {
    /** The class of the first parameter. */
    public enum Item {
        WORK("WorkItem"),
        GROUP("GroupItem"),
        TILE("TileItem");

        private final String simpleName;

        Item(String simpleName) {
            this.simpleName = simpleName;
        }

        public static Optional<Item> named(String qualifiedName) {
            return Stream.of(values())
                    .filter(item -> qualifiedName.equals("dev.weft." + item.simpleName))
                    .findAny();
        }
    }

    /**
     * The annotation's values.
     *
     * @param groupSize three sizes, or none
     */
    public record Options(List<Integer> groupSize, int subGroupSize, boolean checked, boolean fastMath) {}

    public Signature with(Options other) {
        return new Signature(method, typeArguments, item, other, parameters);
    }

    /** Whether it runs in whole groups. */
    public boolean groups() {
        return item != Item.WORK;
    }

    public boolean hasTiles() {
        return item == Item.TILE;
    }

    public Signature withoutFastMath() {
        return with(new Options(options.groupSize, options.subGroupSize, options.checked, false));
    }

    /** Whether it has no code until it is specialised. */
    public boolean isTemplate() {
        return parameters.stream().anyMatch(Open.class::isInstance);
    }

    /** The {@code @Specialize} method that it is compiled for. */
    public Optional<MethodRef> factory() {
        return parameters.stream()
                .flatMap(parameter -> parameter instanceof Specialized each ? Stream.of(each.factory) : Stream.empty())
                .findFirst();
    }

    /** What tells it from other kernels of the same method. */
    public List<String> arguments() {
        return Stream.concat(typeArguments.stream(), factory().map(MethodRef::toString).stream())
                .toList();
    }

    /** For messages and profiles, as in {@code Ode.step<F32, App.decay>}. */
    public String name() {
        return method + (arguments().isEmpty() ? "" : "<" + String.join(", ", arguments()) + ">");
    }

    /**
     * Of a template; {@code docs/formats.md} describes it. It does not start with the package, which shading would rewrite
     * but for its hash in a switch.
     */
    public String key() {
        return "template " + method.owner().binaryName() + "." + method.name() + typeArguments + " "
                + List.of(
                        hasTiles() ? "tiles" : groups(),
                        options.groupSize,
                        options.subGroupSize,
                        options.checked,
                        options.fastMath)
                + " "
                + keys(parameters);
    }

    private static String keys(List<Parameter> parameters) {
        return parameters.stream().map(Signature::key).collect(Collectors.joining(" ", "(", ")"));
    }

    private static String key(Parameter parameter) {
        return switch (parameter) {
            case Scalar scalar -> scalar.type.keyword();
            case Choice choice -> choice.type.name().binaryName();
            case Array array ->
                array.type.simpleName()
                        + (array.struct != null && array.struct.erased() instanceof TypeRef.OfRecord(ClassRef record)
                                ? ":" + record.binaryName()
                                : "");
            case Aggregate record -> record.type.binaryName() + keys(record.components);
            case Variants sealed ->
                sealed.type.binaryName()
                        + keys(sealed.cases.stream().map(Variant::value).toList());
            case Elements all -> key(all.element) + "[" + (all.isExact ? "" : "..") + all.room + "]";
            case Open _, Specialized _ -> "*";
        };
    }

    /** A parameter, or a component of one that is a record. */
    public sealed interface Parameter {
        String name();

        /** Whether the caller could change it after a launch. */
        default boolean holdsJavaArray() {
            return switch (this) {
                case Aggregate record -> record.components.stream().anyMatch(Parameter::holdsJavaArray);
                case Variants sealed -> sealed.cases.stream().anyMatch(each -> each.value.holdsJavaArray());
                default -> this instanceof Elements;
            };
        }

        /** The scalars, arrays and views that a launch passes for it. */
        default Stream<Parameter> leaves() {
            return switch (this) {
                case Aggregate record -> record.components.stream().flatMap(Parameter::leaves);
                case Specialized value -> value.parameters.stream().flatMap(Parameter::leaves);
                case Variants sealed ->
                    Stream.concat(
                            Stream.of(new Scalar(sealed.name, Primitive.INT, false)),
                            sealed.cases.stream().flatMap(each -> each.value.leaves()));
                case Elements all ->
                    Stream.concat(
                            Stream.of(new Scalar(all.name, Primitive.INT, false)),
                            Collections.nCopies(all.room, all.element).stream().flatMap(Parameter::leaves));
                case Open _ -> Stream.empty();
                default -> Stream.of(this);
            };
        }
    }

    public record Scalar(String name, Primitive type, boolean isBoxed) implements Parameter {}

    public record Choice(String name, TypeRef.OfEnum type) implements Parameter {}

    /** {@code struct} is the record in a {@code StructArray}, unless a template's caller chooses that. */
    public record Array(
            String name, ArrayClass type, @Nullable TypeRef struct) implements Parameter {}

    public record Aggregate(String name, ClassRef type, List<Parameter> components) implements Parameter {
        public boolean isNum() {
            return ArrayClass.Content.ofNum(type.binaryName()).isPresent();
        }
    }

    /** A sealed interface. A launch passes the number of the case that it has, then every case. */
    public record Variants(String name, ClassRef type, List<Variant> cases) implements Parameter {}

    /** {@code javaType} is how the launcher names the class, with its type arguments. */
    public record Variant(ClassRef type, String javaType, Parameter value) {}

    /**
     * A Java array of Weft's arrays, or of records that hold them. A launch passes its length, then each element that it
     * has room for.
     *
     * @param isExact whether every launch fills it
     */
    public record Elements(String name, Parameter element, int room, boolean isExact) implements Parameter {}

    /** What a template takes from its caller. */
    public record Open(String name) implements Parameter {}

    /** What takes the place of an {@link Open} parameter: the result of a factory, whose parameters a launch passes. */
    public record Specialized(String name, MethodRef factory, List<Parameter> parameters) implements Parameter {}
}
