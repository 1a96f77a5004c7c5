package dev.weft.processor.model;

import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One of Weft's array or view classes.
 *
 * @param rank 0 for a dense array
 */
public record ArrayClass(Content content, int rank) {
    private static final String PACKAGE = "dev.weft.";
    private static final int HIGHEST_RANK = 4;

    /** What the elements are. */
    public enum Content {
        BYTE("Byte", "I8"),
        SHORT("Short", "I16"),
        INT("Int", "I32"),
        LONG("Long", "I64"),
        HALF("Half", "F16"),
        BFLOAT16("BFloat16", "BF16"),
        FLOAT("Float", "F32"),
        DOUBLE("Double", "F64"),
        STRUCT("Struct", "");

        private final String prefix;
        private final String num;

        Content(String prefix, String num) {
            this.prefix = prefix;
            this.num = num;
        }

        /** All but records. */
        public static Stream<Content> numbers() {
            return Stream.of(values()).filter(content -> content != STRUCT);
        }

        public static Optional<Content> ofNum(String qualifiedName) {
            return numbers()
                    .filter(content -> content.num().binaryName().equals(qualifiedName))
                    .findFirst();
        }

        /** Only some contents have one. */
        public ClassRef tile() {
            return ClassRef.ofTopLevel(PACKAGE + prefix + "Tile");
        }

        /** The record that holds one element in generic code. */
        public ClassRef num() {
            return ClassRef.ofTopLevel(PACKAGE + num);
        }
    }

    public static Optional<ArrayClass> named(String qualifiedName) {
        return Stream.of(Content.values())
                .flatMap(content -> ranked(qualifiedName, content.prefix, content).stream())
                .findFirst();
    }

    /** The only class below a generic type such as {@code NumView2}, given its type argument. */
    public static Optional<ArrayClass> generic(String qualifiedName, Content content) {
        return ranked(qualifiedName, "Num", content).or(() -> ranked(qualifiedName, "FloatLike", content));
    }

    private static Optional<ArrayClass> ranked(String qualifiedName, String prefix, Content content) {
        return !qualifiedName.startsWith(PACKAGE + prefix)
                ? Optional.empty()
                : IntStream.rangeClosed(0, HIGHEST_RANK)
                        .mapToObj(rank -> new ArrayClass(content, rank))
                        .filter(type -> qualifiedName.equals(PACKAGE + prefix + type.suffix()))
                        .findFirst();
    }

    private String suffix() {
        return rank == 0 ? "Array" : "View" + rank;
    }

    public String simpleName() {
        return content.prefix + suffix();
    }

    /** The record that gives this view an origin. */
    public ClassRef withOrigin() {
        return ClassRef.ofTopLevel(PACKAGE + content.prefix + "Offset" + suffix());
    }

    public ClassRef name() {
        return ClassRef.ofTopLevel(PACKAGE + simpleName());
    }
}
