package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.DynamicTest;

/**
 * Makes a test of a kernel's line that must compile, and leave an answer in {@code x[0]}. It has n = 2 and x = {3, 1,
 * 4}.
 */
record Answers(Path folder) {
    /** Members that run the kernel {@code k} on {@code cpu}, and on {@code reference}, which is Java's own answer. */
    private static final String HOST = """
            public static int onCpu() { return run("cpu"); }
            public static int onReference() { return run("reference"); }
            static int run(String id) {
                try (Device device = Device.open(id)) {
                    IntArray x = IntArray.of(device, new int[] {3, 1, 4});
                    KKernels.k(device, Range.of(1), 2, x);
                    return x.get(0);
                }
            }
            """;

    static Build build(Path folder, String others, String line) {
        return new Build(folder)
                .option("-Aweft.targets=java")
                .members(others + "\n@Kernel(groupSize = 1) static void k(GroupItem it, int n, IntArray x) {\n" + line
                        + " // <-\n}\n" + HOST);
    }

    static void assertAnswer(int expected, Build build) throws Exception {
        assertEquals(expected, build.call("K", "onReference"));
        assertEquals(expected, build.call("K", "onCpu"));
    }

    DynamicTest line(String others, String line, int expected) {
        return DynamicTest.dynamicTest(
                line,
                () -> assertAnswer(
                        expected,
                        build(Files.createTempDirectory(folder, "build"), others, line)
                                .succeeds()));
    }

    /** One whose launch must throw, with this in its message. */
    DynamicTest failure(String others, String line, Class<? extends Exception> type, String phrase) {
        return DynamicTest.dynamicTest(line, () -> {
            Build build = build(Files.createTempDirectory(folder, "build"), others, line)
                    .succeeds();
            String message = assertThrows(type, () -> build.call("K", "onCpu")).getMessage();
            assertTrue(message.contains(phrase), message);
        });
    }
}
