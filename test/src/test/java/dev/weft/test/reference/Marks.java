package dev.weft.test.reference;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the lines of a test's source that end in a comment such as {@code // @store}. */
record Marks(Class<?> test) {
    /** Such as {@code RacesTest.java:12}. */
    String at(String mark) {
        String file = test.getSimpleName() + ".java";
        try {
            List<String> lines = Files.readAllLines(
                    Path.of("src/test/java", test.getPackageName().replace('.', '/'), file));
            int[] found = IntStream.range(0, lines.size())
                    .filter(i -> lines.get(i).endsWith("// @" + mark))
                    .toArray();
            assertEquals(1, found.length, mark);
            return file + ":" + (found[0] + 1);
        } catch (IOException thrown) {
            throw new UncheckedIOException(thrown);
        }
    }
}
