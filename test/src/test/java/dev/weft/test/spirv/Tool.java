package dev.weft.test.spirv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.test.levelzero.Needed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An installed program. A test that finds it missing is skipped, unless {@code weft.test.required} has its family. */
public record Tool(String command, String family) {
    public static final Tool VALIDATOR = new Tool("spirv-val", "spirv-tools");
    public static final Tool ASSEMBLER = new Tool("spirv-as", "spirv-tools");
    public static final Tool DISASSEMBLER = new Tool("spirv-dis", "spirv-tools");
    public static final Tool TRANSLATOR = new Tool("llvm-spirv-15", "spirv-tools");
    public static final Tool CLANG = new Tool("clang-15", "spirv-tools");
    public static final Tool OCLOC = new Tool("ocloc", "ocloc");

    /** Returns what it printed, once it has succeeded. */
    public String run(Path folder, String... arguments) {
        return run(folder, Map.of(), arguments);
    }

    public String run(Path folder, Map<String, String> variables, String... arguments) {
        List<String> line = new ArrayList<>(List.of(command));
        line.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(line).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().putAll(variables);
        Process process = start(builder);
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertEquals(0, process.onExit().join().exitValue(), () -> line + " said: " + output);
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            Needed.driver(family, false, command + " is not installed: " + e.getMessage());
            throw new UncheckedIOException(e);
        }
    }
}
