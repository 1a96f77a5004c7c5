package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.CudaProgram.GRID_COUNT;
import static dev.weft.backend.cuda.CudaProgram.GRID_LAST;
import static dev.weft.backend.cuda.CudaProgram.GRID_ORIGIN;
import static dev.weft.backend.cuda.CudaProgram.GRID_WORDS;

import dev.weft.DeviceException;
import dev.weft.backend.cuda.PtxText.Parameter;
import dev.weft.backend.cuda.PtxText.Routine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adapts the PTX of NVIDIA's OpenCL to a launch by CUDA. {@code docs/contributing/architecture.md} lists the changes. */
final class OpenClPtx {
    private static final Pattern GRID_REGISTER = Pattern.compile("%(?:envreg\\d++|n?ctaid\\b(?:\\.\\w)?)");
    private static final String ZERO = "%weft_zero";

    /** Groups keep their numbers in the whole range, so the offsets that OpenCL's driver would add are zero. */
    private static final Map<String, String> COUNTERPARTS = counterparts();

    private final PtxText ptx;
    private final int maxRegisters;

    /** {@code maxRegisters} is 0 for no limit. */
    OpenClPtx(byte[] binary, int maxRegisters) {
        this.maxRegisters = maxRegisters;
        try {
            PtxText given = PtxText.of(binary);
            // CUDA cannot bind an array to a constant bank, and a pointer may be to a table at one time and to an
            // array at another. So both become global.
            ptx = pointers(given, "const").findAny().isPresent()
                    ? new PtxText(given.text().replaceAll("\\.const\\b", ".global"))
                    : given;
        } catch (IllegalArgumentException e) {
            throw new DeviceException(
                    "What NVIDIA's OpenCL compiled cannot be used, because " + e.getMessage() + ".", e);
        }
    }

    private static Map<String, String> counterparts() {
        Map<String, String> all = new HashMap<>(Map.of("%envreg9", word(GRID_LAST)));
        for (int axis = 0; axis < 3; axis++) {
            all.put("%envreg" + axis, ZERO);
            all.put("%envreg" + (3 + axis), ZERO);
            all.put("%envreg" + (6 + axis), word(GRID_COUNT + axis));
            all.put("%nctaid." + "xyz".charAt(axis), word(GRID_COUNT + axis));
            all.put("%ctaid." + "xyz".charAt(axis), word(GRID_ORIGIN + axis));
        }
        return Map.copyOf(all);
    }

    private static String word(int index) {
        return "%weft_word" + index;
    }

    private static Stream<Parameter> pointers(PtxText module, String space) {
        return module.kernels().stream()
                .flatMap(kernel -> kernel.parameters().stream())
                .filter(parameter -> parameter.space().equals(space));
    }

    int localAlignment() {
        return pointers(ptx, "shared").mapToInt(Parameter::alignment).reduce(16, Math::max);
    }

    List<Parameter> parameters(String kernel) {
        return kernel(kernel).parameters();
    }

    private Routine kernel(String name) {
        return ptx.kernels().stream()
                .filter(kernel -> kernel.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new DeviceException("The PTX from NVIDIA's OpenCL has no kernel " + name + "."));
    }

    /** What keeps a kernel from being adapted, if anything does. */
    Optional<String> obstacle(String kernel) {
        return obstacle(kernel(kernel));
    }

    private Optional<String> obstacle(Routine kernel) {
        return Stream.concat(
                        kernel.parameters().stream()
                                .filter(parameter -> !canPass(parameter, kernel))
                                .map(parameter -> "the parameter " + parameter.name()),
                        ptx.reachedBy(kernel).stream()
                                .flatMap(OpenClPtx::gridRegisters)
                                .filter(register -> !COUNTERPARTS.containsKey(register)))
                .findFirst();
    }

    private static boolean canPass(Parameter parameter, Routine kernel) {
        return switch (parameter.space()) {
            case "" -> parameter.bytes() > 0;
            case "global", "generic" -> parameter.bytes() == Long.BYTES;
            case "shared" ->
                loadOf(parameter).matcher(kernel.body()).results().count()
                        == kernel.names().filter(parameter.name()::equals).count();
            default -> false;
        };
    }

    private static Pattern loadOf(Parameter parameter) {
        return Pattern.compile(
                "ld\\.param\\.[bsu](32|64)\\s+([^,;]+),\\s*\\[" + Pattern.quote(parameter.name()) + "(?:\\+0)?]");
    }

    private static Stream<String> gridRegisters(Routine routine) {
        return GRID_REGISTER.matcher(routine.body()).results().map(MatchResult::group);
    }

    /** It lacks the kernels that have an obstacle, and whatever only they call. */
    byte[] adapted() {
        Set<String> kept = ptx.kernels().stream()
                .filter(kernel -> obstacle(kernel).isEmpty())
                .flatMap(kernel -> ptx.reachedBy(kernel).stream())
                .flatMap(routine -> Stream.concat(Stream.of(routine.name()), routine.names()))
                .collect(Collectors.toSet());
        return ptx.rewritten(
                ".extern .shared .align " + localAlignment()
                        + " .b8 weft_local[];\n.shared .align 8 .b8 weft_shared_grid[" + GRID_WORDS * Long.BYTES
                        + "];\n",
                routine -> !kept.contains(routine.name())
                        ? ""
                        : routine.isKernel() ? adaptKernel(routine) : adaptFunction(routine));
    }

    private String adaptKernel(Routine kernel) {
        StringBuilder start = new StringBuilder(loadGrid("param", "weft_grid")).append(".reg .b32 %weft_block;\n");
        for (int axis = 0; axis < 3; axis++) {
            start.append("mov.u32 %%weft_block, %%ctaid.%1$c; add.u32 %2$s, %2$s, %%weft_block;\n"
                    .formatted("xyz".charAt(axis), word(GRID_ORIGIN + axis)));
        }
        // A function cannot read its kernel's parameters. Every thread stores the same, so none need wait for another.
        if (ptx.reachedBy(kernel).stream()
                .skip(1)
                .flatMap(OpenClPtx::gridRegisters)
                .findAny()
                .isPresent()) {
            for (int index = 0; index < GRID_WORDS; index++) {
                start.append("st.shared.u32 [weft_shared_grid+%s], %s;\n".formatted(index * Long.BYTES, word(index)));
            }
        }
        String body = withCounterparts(kernel);
        for (Parameter local : kernel.parameters()) {
            if (local.space().equals("shared")) {
                String address = "%weft_" + local.name();
                start.append("""
                        .reg .b64 %1$s, %1$s_offset; ld.param.u32 %1$s_offset, [%2$s];
                        mov.u64 %1$s, weft_local; add.u64 %1$s, %1$s, %1$s_offset;
                        """.formatted(address, local.name()));
                body = loadOf(local)
                        .matcher(body)
                        .replaceAll(load -> (load.group(1).equals("64") ? "mov.u64" : "cvt.u32.u64") + " $2, "
                                + Matcher.quoteReplacement(address));
            }
        }
        String own = kernel.parameterText().replaceAll("\\.ptr\\s*\\.shared(\\s*\\.align\\s+\\d+)?", "");
        return ".entry " + kernel.name() + "(" + (own.isBlank() ? "" : own + ",")
                + " .param .align 8 .b8 weft_grid[" + GRID_WORDS * Long.BYTES + "])" + kernel.directives()
                + (maxRegisters > 0 && !kernel.directives().contains(".max") ? " .maxnreg " + maxRegisters : "")
                + "\n{\n" + start + body + "}";
    }

    private String adaptFunction(Routine function) {
        String text = ptx.textOf(function);
        return gridRegisters(function).findAny().isEmpty()
                ? text
                : text.substring(0, text.indexOf('{') + 1) + loadGrid("shared", "weft_shared_grid")
                        + withCounterparts(function) + "}";
    }

    /** The assembler drops what is not used. */
    private static String loadGrid(String space, String variable) {
        StringBuilder code = new StringBuilder(".reg .b32 %1$s; mov.u32 %1$s, 0;\n".formatted(ZERO));
        for (int index = 0; index < GRID_WORDS; index++) {
            code.append(".reg .b32 %1$s; ld.%2$s.u32 %1$s, [%3$s+%4$s];\n"
                    .formatted(word(index), space, variable, index * Long.BYTES));
        }
        return code.toString();
    }

    private static String withCounterparts(Routine routine) {
        return GRID_REGISTER
                .matcher(routine.body())
                .replaceAll(register -> COUNTERPARTS.getOrDefault(register.group(), "$0"));
    }
}
