package dev.weft.backend.levelzero.aot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.backend.CompiledKernel;
import dev.weft.backend.common.spirv.SpirvCode;
import dev.weft.internal.cache.DiskCache;
import dev.weft.internal.kernel.LoadedKernel;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Lists a kernel's binaries, as {@code docs/formats.md} describes. A file is named by what follows the SPIR-V's name.
 *
 * @param spirv the fingerprint of the module that they were built from
 */
public record BinaryLabel(String spirv, List<Binary> binaries) {
    public static final String SUFFIX = ".aot";

    private static final String HEADER = "weft-ahead-of-time 1";
    private static final String NO_SIZE = "any";
    private static final Pattern BINARY = Pattern.compile("(any|[1-9][0-9]{0,3}) (\\.aot[\\w-]+) (\\w+)");

    /** {@code build} is the fingerprint of ocloc's arguments. */
    public record Binary(OptionalInt subGroupSize, String suffix, String build) {
        static Binary of(int number, OptionalInt subGroupSize, String build) {
            return new Binary(subGroupSize, SUFFIX + number + "-" + word(subGroupSize), build);
        }
    }

    /** The binaries that a kernel has for a size, in the order of the builds. Ones that cannot be trusted are logged. */
    public static List<byte[]> binariesOf(CompiledKernel kernel, OptionalInt subGroupSize) {
        Function<String, Optional<byte[]>> files =
                suffix -> ((LoadedKernel) kernel).besideCode(SpirvCode.TARGET, suffix);
        try {
            return files.apply(SUFFIX)
                    .map(text -> read(new String(text, UTF_8)).load(kernel.code(SpirvCode.TARGET), subGroupSize, files))
                    .orElse(List.of());
        } catch (IllegalArgumentException e) {
            System.getLogger("dev.weft")
                    .log(
                            System.Logger.Level.WARNING,
                            "The ahead-of-time binaries of " + kernel.facts().name() + " are not used, because "
                                    + e.getMessage() + ". Its SPIR-V is built instead.");
            return List.of();
        }
    }

    List<byte[]> load(byte[] code, OptionalInt subGroupSize, Function<String, Optional<byte[]>> files) {
        if (!spirv.equals(fingerprint(code))) {
            throw new IllegalArgumentException("the kernel has changed since they were built");
        }
        return binaries.stream()
                .filter(binary -> binary.subGroupSize.equals(subGroupSize))
                .map(binary -> files.apply(binary.suffix)
                        .orElseThrow(() -> new IllegalArgumentException("its file " + binary.suffix + " is missing")))
                .toList();
    }

    static String fingerprint(byte[] spirv) {
        return DiskCache.key(spirv);
    }

    static BinaryLabel read(String text) {
        List<String> lines = text.lines().toList();
        if (lines.size() < 2 || !lines.getFirst().equals(HEADER)) {
            throw new IllegalArgumentException("their label does not start with '" + HEADER
                    + "' and a fingerprint, so it is damaged or needs a newer Weft");
        }
        return new BinaryLabel(
                lines.get(1), lines.stream().skip(2).map(BinaryLabel::binary).toList());
    }

    private static Binary binary(String line) {
        Matcher words = BINARY.matcher(line);
        if (!words.matches()) {
            throw new IllegalArgumentException("their label has the line '" + line + "'");
        }
        String size = words.group(1);
        return new Binary(
                size.equals(NO_SIZE) ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(size)),
                words.group(2),
                words.group(3));
    }

    String text() {
        return binaries.stream()
                .map(binary -> word(binary.subGroupSize) + " " + binary.suffix + " " + binary.build + "\n")
                .collect(Collectors.joining("", HEADER + "\n" + spirv + "\n", ""));
    }

    private static String word(OptionalInt subGroupSize) {
        return subGroupSize.isEmpty() ? NO_SIZE : String.valueOf(subGroupSize.getAsInt());
    }
}
