package dev.weft.maven;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;

/** Runs a main class in a new JVM. Each command starts with the class's name. */
record Jvm(String executable, List<String> classPath) {
    private static final String VECTORS = "jdk.incubator.vector";

    /** What lets {@code cpu} use the vector units. A JVM that lacks the module would not start with it. */
    List<String> vectorOptions() throws IOException {
        Path release =
                Path.of(executable).resolveSibling("..").resolve("release").normalize();
        boolean hasVectors = Files.isRegularFile(release)
                && List.of(Files.readString(release, StandardCharsets.ISO_8859_1)
                                .split("[\\s\"]+", -1))
                        .contains(VECTORS);
        return hasVectors ? List.of("--add-modules=" + VECTORS) : List.of();
    }

    /** Gives the program Maven's own input and output. */
    void runInteractively(List<String> options, List<String> command, File folder)
            throws IOException, MojoFailureException {
        int status = await(builder(options, command).directory(folder).inheritIO());
        if (status != 0) {
            throw new MojoFailureException(command.get(0) + " exited with status " + status + ".");
        }
    }

    /** Runs a short program and writes its output to a file. If it fails, its complaint is the exception's message. */
    void runInto(Path output, List<String> command, File folder) throws IOException, MojoFailureException {
        Files.createDirectories(output.getParent());
        Path errors = output.resolveSibling(output.getFileName() + ".errors");
        List<String> options = List.of("-XX:TieredStopAtLevel=1", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8");
        try {
            ProcessBuilder process = builder(options, command)
                    .directory(folder)
                    .redirectOutput(output.toFile())
                    .redirectError(errors.toFile());
            if (await(process) != 0) {
                throw new MojoFailureException(new String(Files.readAllBytes(errors), StandardCharsets.UTF_8).strip());
            }
        } finally {
            Files.deleteIfExists(errors);
        }
    }

    private ProcessBuilder builder(List<String> options, List<String> command) {
        List<String> line = new ArrayList<>(List.of(executable, "--enable-native-access=ALL-UNNAMED"));
        line.addAll(options);
        line.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(line);
        builder.environment().put("CLASSPATH", String.join(File.pathSeparator, classPath));
        return builder;
    }

    private static int await(ProcessBuilder builder) throws IOException, MojoFailureException {
        Process process = builder.start();
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new MojoFailureException("Interrupted while running " + builder.command(), e);
        }
    }
}
