package dev.weft.compiler;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.DynamicTest;

/** Makes a test of each piece of code that must be refused. See {@link Build#isRefused}. */
record Refusals(Path folder) {
    /** Members of a class. */
    DynamicTest of(String members, String... phrases) {
        return DynamicTest.dynamicTest(
                phrases[0],
                () -> new Build(Files.createTempDirectory(folder, "build"))
                        .members(members + "\n")
                        .isRefused(phrases));
    }

    /** One line of a kernel, whose class may have other members. */
    DynamicTest line(String others, String line, String... phrases) {
        return of(
                others + "\n@Kernel static void k(GroupItem it, int n, IntArray x) {\n" + line + " // <-\n}", phrases);
    }
}
