package dev.weft.backend.levelzero.aot;

import dev.weft.backend.KernelFacts;
import dev.weft.backend.common.intel.IntelDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One way to call Intel's offline compiler, as the user wrote it. */
record Ocloc(String program, List<String> arguments) {
    private static final String OPTIONS = "-options";
    private static final String FORMAT = "--format";
    private static final String OUTPUT = "binary";

    /** Weft says where the files are. */
    private static final Set<String> OURS = Set.of("-file", "-output", "-o", "-out_dir", "-options_name", "-spv_only");

    Ocloc {
        arguments = List.copyOf(arguments);
        for (String argument : arguments) {
            if (OURS.contains(argument)) {
                throw new IllegalArgumentException(
                        "Leave " + argument + " out of ocloc's arguments: Weft names the files, and keeps the binary.");
            }
        }
        if (arguments.stream().filter(OPTIONS::equals).count() > 1) {
            throw new IllegalArgumentException("ocloc keeps only the last -options. Put them all in one, with spaces.");
        }
        if (!arguments.isEmpty() && arguments.getLast().equals(OPTIONS)) {
            throw new IllegalArgumentException("ocloc's last argument is -options, which needs a value after it.");
        }
    }

    /** The user's arguments, with a format if they name none, and Weft's flags before the user's own in {@code -options}. */
    List<String> argumentsFor(KernelFacts kernel) {
        String flags = BuildFlags.of(kernel, true);
        List<String> merged = new ArrayList<>(arguments);
        // Release 22.43 writes an older format unless told, which current drivers refuse.
        if (!merged.contains(FORMAT)) {
            merged.addAll(0, List.of(FORMAT, "zebin"));
        }
        int at = merged.indexOf(OPTIONS);
        if (at < 0) {
            merged.addAll(List.of(OPTIONS, flags));
        } else {
            merged.set(at + 1, flags + " " + merged.get(at + 1));
        }
        return merged;
    }

    /** Throws {@link IllegalArgumentException}, with ocloc's log, if it fails. */
    byte[] compile(KernelFacts kernel, byte[] spirv) throws IOException {
        try (OclocRun run = new OclocRun()) {
            Path folder = run.folder();
            Path input = Files.write(folder.resolve("kernel.spv"), spirv);
            // With the IR inside, a driver would quietly rebuild a binary that is for another device.
            List<String> command = new ArrayList<>(List.of(program, "compile", "-spirv_input", "-exclude_ir"));
            command.addAll(List.of("-file", input.toString(), "-out_dir", folder.toString()));
            command.addAll(List.of("-output", OUTPUT, "-output_no_suffix"));
            command.addAll(argumentsFor(kernel));
            // Versions differ in whether they add an extension.
            OclocRun.Outcome outcome = run.finish(new ProcessBuilder(command), OUTPUT, OUTPUT + ".bin", OUTPUT + ".ar");
            return outcome.file()
                    .orElseThrow(() -> new IllegalArgumentException("ocloc built no binary of " + kernel.name() + " ("
                            + kernel.declaredAt() + ") from the arguments " + arguments + ", and exited with "
                            + outcome.status() + ":\n" + outcome.log()));
        } catch (OclocRun.MissingException e) {
            throw new IllegalArgumentException(
                    e.getMessage() + "\nAhead-of-time builds need Intel's ocloc, which comes with its GPU driver"
                            + " (in Intel's own packages, as intel-ocloc). " + IntelDriver.INSTALL_ADVICE,
                    e);
        }
    }
}
