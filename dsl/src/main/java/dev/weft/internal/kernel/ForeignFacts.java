package dev.weft.internal.kernel;

import dev.weft.SubGroup;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.backend.KernelFacts.LocalArray;
import dev.weft.backend.KernelFacts.Parameter;
import dev.weft.backend.KernelFacts.ScalarParameter;
import dev.weft.backend.KernelFacts.SourceLine;
import dev.weft.internal.foreign.ArgumentCheck;
import dev.weft.internal.foreign.ForeignCode;
import dev.weft.internal.foreign.ForeignSignature;
import dev.weft.internal.foreign.ForeignSignature.Passing;
import dev.weft.spi.KernelDescription.Feature;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Describes a kernel from elsewhere as the processor does its own, so that it is planned and ordered by the same code.
 *
 * @param origin what to call its source
 * @param subGroupSize the user's choice, as in the annotation
 */
public record ForeignFacts(
        ForeignCode code, ForeignSignature signature, String origin, boolean fastMath, int subGroupSize) {

    public ForeignFacts {
        int own = signature.subGroupSize();
        if (own != 0 && subGroupSize != SubGroup.NEGOTIATED && subGroupSize != own) {
            throw new IllegalArgumentException(signature.name() + " itself requires sub-groups of " + own + ".");
        }
        subGroupSize = own != 0 ? own : subGroupSize;
        for (int index = 0; index < signature.parameters().size(); index++) {
            if (signature.parameters().get(index).passing() == Passing.UNSUPPORTED) {
                throw new UnsupportedKernelException(signature.name() + " cannot be launched: its parameter "
                        + ArgumentCheck.nameOf(signature, index)
                        + " is an image, a sampler or the like. Weft passes only arrays, values and local memory.");
            }
        }
    }

    /** {@code valueBytes} has the size of each parameter that is a value, and 0 for the others. */
    public LoadedKernel load(List<Integer> valueBytes) {
        SourceLine source = new SourceLine(origin, 0);
        List<Parameter> parameters = new ArrayList<>();
        List<LocalArray> localArrays = new ArrayList<>();
        List<Integer> lengthWords = new ArrayList<>();
        StringJoiner slots = new StringJoiner(" ");
        int words = 0;
        for (int index = 0; index < valueBytes.size(); index++) {
            String name = ArgumentCheck.nameOf(signature, index);
            Passing declared = signature.parameters().get(index).passing();
            Passing passing = switch (declared) {
                case ARRAY_OR_VALUE -> valueBytes.get(index) == 0 ? Passing.ARRAY : Passing.VALUE;
                case OPTIONAL_LOCAL -> Passing.LOCAL;
                default -> declared;
            };
            Parameter parameter = switch (passing) {
                case VALUE -> new ScalarParameter(name, valueBytes.get(index));
                case LOCAL -> new ScalarParameter(name, Long.BYTES);
                default -> new ArrayParameter(name, 0, true, passing == Passing.ARRAY, false);
            };
            slots.add(
                    switch (passing) {
                        case VALUE -> "value." + words + "." + valueBytes.get(index);
                        case LOCAL -> "local." + localArrays.size();
                        default ->
                            "slice."
                                    + parameters.stream()
                                            .filter(ArrayParameter.class::isInstance)
                                            .count() + "." + words;
                    });
            if (passing == Passing.LOCAL) {
                localArrays.add(new LocalArray(name, 1, true, source));
                lengthWords.add(words);
            }
            parameters.add(parameter);
            words += parameters.getLast().words();
        }
        Map<Feature, SourceLine> features = new EnumMap<>(Feature.class);
        signature.features().forEach(feature -> features.put(feature, source));
        if (fastMath) {
            features.put(Feature.FAST_MATH, source);
        }
        KernelFacts facts = new DescribedKernel(
                signature.name(),
                source,
                signature.groupShape(),
                subGroupSize,
                features,
                parameters,
                localArrays,
                List.of(),
                List.of(),
                code,
                null);
        return LoadedKernel.foreign(
                facts,
                new LoadedKernel.StoredAbi(slots.toString(), "", Set.of()),
                (array, launch) -> launch.word(lengthWords.get(array)));
    }
}
