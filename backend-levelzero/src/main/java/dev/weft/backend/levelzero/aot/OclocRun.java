package dev.weft.backend.levelzero.aot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One run of Intel's offline compiler, with a temporary folder for its files. In a process of its own, its crashes and
 * signal handlers leave the JVM alone.
 */
public final class OclocRun implements AutoCloseable {
    private final Path folder;

    /** {@code file} is what it was to write, and is empty if it failed. */
    public record Outcome(int status, String log, Optional<byte[]> file) {}

    /** It could not be started. */
    public static final class MissingException extends Exception {
        private static final long serialVersionUID = 1;

        private MissingException(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }

    public OclocRun() throws IOException {
        folder = Files.createTempDirectory("weft-ocloc");
    }

    public Path folder() {
        return folder;
    }

    /** Runs it, and reads the first of these files that it wrote. */
    public Outcome finish(ProcessBuilder command, String... outputs) throws IOException, MissingException {
        Path log = folder.resolve("log.txt");
        int status = await(start(command.redirectErrorStream(true).redirectOutput(log.toFile())));
        Optional<Path> file =
                Stream.of(outputs).map(folder::resolve).filter(Files::exists).findFirst();
        return new Outcome(
                status,
                new String(Files.readAllBytes(log), UTF_8).strip(),
                status == 0 && file.isPresent() ? Optional.of(Files.readAllBytes(file.get())) : Optional.empty());
    }

    private static Process start(ProcessBuilder command) throws MissingException {
        try {
            return command.start();
        } catch (IOException e) {
            throw new MissingException(e);
        }
    }

    private static int await(Process process) throws InterruptedIOException {
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            process.destroyForcibly().onExit().join();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while ocloc ran");
        }
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            tree.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }
}
