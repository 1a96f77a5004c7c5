package dev.weft.internal.foreign;

import dev.weft.DeviceException;
import dev.weft.internal.foreign.DataType.Scalar;
import dev.weft.internal.foreign.ForeignSignature.Parameter;
import dev.weft.internal.foreign.ForeignSignature.Passing;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives parameters the types that their OpenCL C declares. OpenCL tells only a type's name, and recent compilers write
 * into SPIR-V a guess from how a pointer is used. So the compiler is asked about each name that is not built in, with
 * kernels whose required group sizes are the answers.
 */
public final class SourceTypes {
    private static final Pattern BUILT_IN =
            Pattern.compile("(?:atomic_)?(?:u|unsigned |signed )?(char|short|int|long|half|float|double)(2|3|4|8|16)?");

    private static final List<String> CANDIDATES = Stream.concat(
                    Stream.of("char uchar short ushort int uint long ulong half float double".split(" "))
                            .flatMap(scalar ->
                                    Stream.of("", "2", "3", "4", "8", "16").map(lanes -> scalar + lanes)),
                    Stream.of("signed char"))
            .toList();

    /** A type's kind: this for a struct or union, the next for the first candidate or an array of it, and so on. */
    private static final int STRUCT = 1;

    /** An answer is a kind, an alignment and three bytes of a size. A driver may refuse a group that holds more. */
    private static final int ANSWER_BYTES = 5;

    private final Function<String, List<ForeignSignature>> compileWith;

    /** {@code compileWith} compiles the source with more at its end. */
    public SourceTypes(Function<String, List<ForeignSignature>> compileWith) {
        this.compileWith = compileWith;
    }

    public List<ForeignSignature> resolve(List<ForeignSignature> kernels) {
        Map<String, DataType> answers = ask(kernels.stream()
                .flatMap(kernel -> kernel.parameters().stream())
                .filter(parameter -> parameter.passing() != Passing.UNSUPPORTED)
                .filter(parameter -> !parameter.declared().isEmpty())
                .map(SourceTypes::spelling)
                .filter(type -> !type.equals("void") && builtIn(type).isEmpty())
                .distinct()
                .toList());
        return kernels.stream()
                .map(kernel -> kernel.withTypes(parameter -> builtIn(spelling(parameter))
                        .orElseGet(() -> better(answers.get(spelling(parameter)), parameter.type()))))
                .toList();
    }

    /** The type of the value, or of what is pointed to. A typedef may hide the pointer. */
    private static String spelling(Parameter parameter) {
        String declared = parameter.declared();
        if (declared.endsWith("*")) {
            return declared.substring(0, declared.length() - 1).strip();
        }
        return parameter.passing() == Passing.VALUE ? declared : "__typeof__(*(" + declared + ") 0)";
    }

    /** Only SPIR-V tells a struct's members. */
    private static DataType better(@Nullable DataType answer, DataType given) {
        if (answer == null) {
            return given;
        }
        boolean isSameStruct = answer.isStruct() && given.isStruct() && answer.bytes() == given.bytes();
        return isSameStruct ? given.named(answer.name()) : answer;
    }

    private static Optional<DataType> builtIn(String name) {
        Matcher match = BUILT_IN.matcher(name);
        if (!match.matches()) {
            return Optional.empty();
        }
        DataType number =
                Scalar.valueOf(match.group(1).toUpperCase(Locale.ROOT)).type();
        return Optional.of(match.group(2) == null ? number : number.vector(Integer.parseInt(match.group(2))));
    }

    /** A type that has no size, such as a struct that is only declared, stays unknown without hiding the others. */
    private Map<String, DataType> ask(List<String> types) {
        Map<String, DataType> answers = new HashMap<>();
        if (types.isEmpty()) {
            return answers;
        }
        try {
            Map<String, ForeignSignature> probes = compileWith
                    .apply(IntStream.range(0, types.size())
                            .mapToObj(index -> probes(index, types.get(index)))
                            .collect(Collectors.joining()))
                    .stream()
                    .collect(Collectors.toMap(ForeignSignature::name, kernel -> kernel, (first, _) -> first));
            for (int index = 0; index < types.size(); index++) {
                String type = types.get(index);
                read(type, index, probes).ifPresent(answer -> answers.put(type, answer));
            }
        } catch (DeviceException noAnswer) {
            if (types.size() > 1) {
                answers.putAll(ask(types.subList(0, types.size() / 2)));
                answers.putAll(ask(types.subList(types.size() / 2, types.size())));
            }
        }
        return answers;
    }

    /** Each has a parameter, since NVIDIA's compiler fails on a kernel with none. */
    private static String probes(int index, String type) {
        String alias = "weft_type_" + index;
        List<String> answer = List.of(
                kindOf(alias),
                "__alignof__(" + alias + ") < 128 ? __alignof__(" + alias + ") : 128",
                "sizeof(" + alias + ") >> 16",
                "sizeof(" + alias + ") >> 8 & 255",
                "sizeof(" + alias + ") & 255");
        return IntStream.range(0, ANSWER_BYTES)
                .mapToObj(part -> "__kernel __attribute__((reqd_work_group_size(1 + (" + answer.get(part)
                        + "), 1, 1))) void " + probe(index, part) + "(int weft_unused) {}\n")
                .collect(Collectors.joining("", "\n\ntypedef __typeof__(" + type + ") " + alias + ";\n", ""));
    }

    private static String probe(int index, int part) {
        return "weft_probe_" + index + "_" + part;
    }

    /** Of the classes of type, 12 is that of structs and 13 that of unions. */
    private static String kindOf(String type) {
        StringBuilder kind = new StringBuilder();
        for (int index = 0; index < CANDIDATES.size(); index++) {
            String candidate = CANDIDATES.get(index);
            String test = "__builtin_types_compatible_p(%1$s, %2$s) || __builtin_types_compatible_p(%1$s, %2$s[]) ? "
                            .formatted(type, candidate)
                    + (STRUCT + 1 + index) + " :\n";
            String extension = candidate.startsWith("double") ? "fp64" : candidate.matches("half\\d+") ? "fp16" : "";
            kind.append(extension.isEmpty() ? test : "#ifdef cl_khr_" + extension + "\n" + test + "#endif\n");
        }
        return kind + "__builtin_classify_type(*(" + type + " *) 0) / 2 == 6 ? " + STRUCT + " : 0";
    }

    private static Optional<DataType> read(String type, int index, Map<String, ForeignSignature> probes) {
        long[] answer = IntStream.range(0, ANSWER_BYTES)
                .mapToObj(part ->
                        Objects.requireNonNull(probes.get(probe(index, part))).groupShape())
                .mapToLong(shape -> Objects.requireNonNull(shape).x() - 1L)
                .toArray();
        int kind = (int) answer[0];
        long bytes = answer[2] << 16 | answer[3] << 8 | answer[4];
        if (kind <= STRUCT) {
            return kind == STRUCT ? Optional.of(DataType.opaqueStruct(type, bytes, answer[1])) : Optional.empty();
        }
        return builtIn(CANDIDATES.get(kind - STRUCT - 1))
                .map(element -> element.bytes() == bytes ? element : element.array(bytes / element.bytes()));
    }
}
