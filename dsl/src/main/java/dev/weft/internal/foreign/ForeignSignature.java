package dev.weft.internal.foreign;

import dev.weft.backend.KernelFacts.GroupShape;
import dev.weft.spi.KernelDescription.Feature;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What can be learnt of a kernel that Weft did not compile.
 *
 * @param subGroupSize the size that it requires, or 0
 * @param features those that it may use
 */
public record ForeignSignature(
        String name,
        List<Parameter> parameters,
        @Nullable GroupShape groupShape,
        int subGroupSize,
        Set<Feature> features) {

    /**
     * One parameter.
     *
     * @param type that of the value, or of what is pointed to
     * @param declared its type as OpenCL C spells it, such as {@code pair*}; empty if that is not known
     */
    public record Parameter(String name, Passing passing, DataType type, String declared) {}

    public enum Passing {
        VALUE,
        ARRAY,
        READ_ONLY_ARRAY,
        /** Eight bytes that may or may not be a pointer. The type is the value's, with the alignment that an array needs. */
        ARRAY_OR_VALUE,
        LOCAL,
        /** Only last. It may be left out, for no bytes. */
        OPTIONAL_LOCAL,
        /** An image, a sampler, a pipe or the like. */
        UNSUPPORTED
    }

    public ForeignSignature withTypes(Function<Parameter, DataType> typeOf) {
        List<Parameter> typed = parameters.stream()
                .map(old -> new Parameter(old.name, old.passing, typeOf.apply(old), old.declared))
                .toList();
        return new ForeignSignature(name, typed, groupShape, subGroupSize, features);
    }
}
