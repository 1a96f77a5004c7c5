package dev.weft.processor.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One of Weft's array or view classes.
 *
 * @param rank 0 for a dense array
 */
public record ArrayClass(Content content, int rank) {
    private static final Pattern NAME = Pattern.compile("dev\\.weft\\.(\\w+?)(?:Array|View([1-4]))");

    /** What the elements are. */
    public enum Content {
        BYTE,
        SHORT,
        INT,
        LONG,
        HALF,
        BFLOAT16,
        FLOAT,
        DOUBLE,
        STRUCT
    }

    public static Optional<ArrayClass> named(String qualifiedName) {
        Matcher name = NAME.matcher(qualifiedName);
        if (!name.matches()) {
            return Optional.empty();
        }
        int rank = name.group(2) == null ? 0 : Integer.parseInt(name.group(2));
        return Stream.of(Content.values())
                .filter(content -> content.name().equalsIgnoreCase(name.group(1)))
                .map(content -> new ArrayClass(content, rank))
                .findFirst();
    }
}
