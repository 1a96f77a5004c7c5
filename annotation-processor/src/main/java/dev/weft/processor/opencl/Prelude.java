package dev.weft.processor.opencl;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The definitions that generated OpenCL C may use. A kernel gets only those that it does. */
final class Prelude {
    private static final String MARK = "//: ";
    private static final Pattern NAME = Pattern.compile("weft_\\w+");
    private static final List<String> PARTS = List.of(read().split(MARK, -1));

    private Prelude() {}

    /** A part is the text after a mark; the mark's line names what it defines. A part uses only earlier ones. */
    static String neededBy(String code) {
        Set<String> wanted = names(code);
        StringBuilder text = new StringBuilder();
        for (String part : PARTS.subList(1, PARTS.size()).reversed()) {
            int heading = part.indexOf('\n');
            if (!Collections.disjoint(wanted, names(part.substring(0, heading)))) {
                text.insert(0, part.substring(heading + 1).strip() + "\n\n");
                wanted.addAll(names(part));
            }
        }
        return text.toString();
    }

    private static Set<String> names(String text) {
        return NAME.matcher(text).results().map(match -> match.group()).collect(Collectors.toCollection(HashSet::new));
    }

    private static String read() {
        try (InputStream input = Objects.requireNonNull(Prelude.class.getResourceAsStream("prelude.cl"))) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
