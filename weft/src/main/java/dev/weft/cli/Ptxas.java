package dev.weft.cli;

import dev.weft.TileRoute;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** NVIDIA's assembler, with its options. It can say what a kernel takes of a GPU that is not there. */
record Ptxas(List<String> command) {
    /** Code for tensor cores assembles only for its own generation. */
    Ptxas forRoute(@Nullable TileRoute route) {
        return route == TileRoute.WGMMA || route == TileRoute.MMA_SYNC
                ? new Ptxas(List.of(command.getFirst(), route == TileRoute.WGMMA ? "-arch=sm_90a" : "-arch=sm_80"))
                : this;
    }

    String usage(Path ptx) throws IOException {
        String log = assemble(ptx);
        return figure(log, "Used (\\d+) registers") + ", with " + figure(log, "(\\d+) bytes spill stores")
                + " bytes spilled and a stack of " + figure(log, "(\\d+) bytes stack frame") + " bytes";
    }

    private String assemble(Path ptx) throws IOException {
        Path cubin = Files.createTempFile("weft", ".cubin");
        List<String> words = new ArrayList<>(command);
        words.addAll(List.of("--verbose", "--output-file", cubin.toString(), ptx.toString()));
        try {
            Process process =
                    new ProcessBuilder(words).redirectErrorStream(true).start();
            String log = new String(process.getInputStream().readAllBytes(), Charset.defaultCharset());
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalArgumentException(String.join(" ", words) + " failed:\n" + log);
            }
            return log;
        } finally {
            Files.deleteIfExists(cubin);
        }
    }

    /** The kernel's comes before those of any functions that it calls. */
    private String figure(String log, String pattern) {
        Matcher figure = Pattern.compile("Compiling entry function.*?" + pattern, Pattern.DOTALL)
                .matcher(log);
        if (!figure.find()) {
            throw new IllegalArgumentException(command.getFirst() + " did not answer as ptxas does:\n" + log);
        }
        return figure.group(1);
    }
}
