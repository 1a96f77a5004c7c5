package dev.weft.processor.target.opencl;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The definitions for what IR cannot say: built-in functions that differ between drivers. A kernel gets only those that it uses. */
final class Prelude {
    private static final String PREFIX = "weft_";

    /** A part is the text after a mark. The mark's line names what it defines. */
    private static final List<String> PARTS = List.of(read().split("//: ", -1));

    private final Set<String> used = new HashSet<>();

    /** Returns the name in C. */
    String use(String name) {
        used.add(name);
        return PREFIX + name;
    }

    boolean isUsed(String name) {
        return used.contains(name);
    }

    String text() {
        return PARTS.stream()
                .skip(1)
                .map(part -> part.split("\n", 2))
                .filter(part -> Stream.of(part[0].split(" ")).anyMatch(used::contains))
                .map(part -> part[1].strip() + "\n\n")
                .collect(Collectors.joining());
    }

    private static String read() {
        try (InputStream input = Objects.requireNonNull(Prelude.class.getResourceAsStream("prelude.cl"))) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
