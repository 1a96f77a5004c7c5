package dev.weft.backend.levelzero;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.backend.levelzero.aot.OclocRun;
import dev.weft.backend.levelzero.aot.OclocRun.MissingException;
import dev.weft.backend.levelzero.aot.OclocRun.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * The part of ocloc that reads OpenCL C, for one device.
 *
 * @param emulatesFp64 whether the device has a {@code double} that ocloc knows nothing of
 */
record FrontEnd(String command, int deviceId, boolean emulatesFp64) {
    /** It runs in the JVM's working folder, so that a relative {@code -I} means what it does to OpenCL. */
    Outcome toSpirv(String source, String options) throws MissingException {
        try (OclocRun run = new OclocRun()) {
            Path file = Files.writeString(run.folder().resolve("source.cl"), source);
            List<String> line = new ArrayList<>(List.of(command, "compile", "-file", file.toString()));
            line.addAll(List.of(
                    "-device", device(), "-spv_only", "-out_dir", run.folder().toString()));
            line.addAll(List.of("-output", "module", "-output_no_suffix"));
            if (!options.isEmpty()) {
                line.addAll(List.of("-options", options));
            }
            if (emulatesFp64) {
                line.addAll(List.of("-internal_options", "-cl-ext=+cl_khr_fp64,+__opencl_c_fp64"));
            }
            return run.finish(new ProcessBuilder(line), "module.spv");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What it prints in answer to a question about the device. Older versions answer none. */
    Optional<String> ask(String query) throws MissingException {
        Outcome outcome = query(List.of(command, "query", "-device", device(), query));
        return outcome.file().map(_ -> outcome.log());
    }

    /** Such as {@code 22.43.24595}. */
    Optional<String> version() throws MissingException {
        return query(List.of(command, "query", "OCL_DRIVER_VERSION"))
                .file()
                .map(text -> new String(text, UTF_8).trim());
    }

    /** A query leaves a file of its own name in the working folder. */
    private static Outcome query(List<String> line) throws MissingException {
        try (OclocRun run = new OclocRun()) {
            return run.finish(new ProcessBuilder(line).directory(run.folder().toFile()), line.getLast());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String device() {
        return "0x" + HexFormat.of().toHexDigits((short) deviceId);
    }
}
