package dev.weft.processor.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a kernel's declaration says, which is all that its launcher needs.
 *
 * @param parameters those after the item
 */
public record Signature(MethodRef method, boolean groups, Options options, List<Parameter> parameters) {
    /**
     * The annotation's values.
     *
     * @param groupSize three sizes, or none
     */
    public record Options(List<Integer> groupSize, int subGroupSize, boolean checked, boolean fastMath) {}

    public Signature withoutFastMath() {
        return new Signature(
                method,
                groups,
                new Options(options.groupSize, options.subGroupSize, options.checked, false),
                parameters);
    }

    /** A parameter, or a component of one that is a record. */
    public sealed interface Parameter {
        String name();
    }

    public record Scalar(String name, Primitive type, boolean isBoxed) implements Parameter {}

    public record Choice(String name, TypeRef.OfEnum type) implements Parameter {}

    /** {@code struct} is the record in a {@code StructArray}. */
    public record Array(
            String name, ArrayClass type, @Nullable TypeRef struct) implements Parameter {}

    public record Aggregate(String name, ClassRef type, List<Parameter> components) implements Parameter {}

    /** A sealed interface. A launch passes the number of the case that it has, then every case. */
    public record Variants(String name, ClassRef type, List<Variant> cases) implements Parameter {}

    /** {@code javaType} is how the launcher names the class, with its type arguments. */
    public record Variant(ClassRef type, String javaType, Parameter value) {}
}
