package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.UnsupportedKernelException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A kernel is stale when a class of its objects changes, whether or not the processor sees the change. */
class StaleObjectsTest {
    private static final String LIBRARY = """
            package lib;
            @dev.weft.DeviceCode
            public final class Lib {
                private Lib() {}
                public interface Marked {}
                public static class Base { public int total; public Base() {} public int get() { return total; } }
                public static final class Heir extends Base { public Heir() { total = 1; } /*Heir*/ }
                public enum Op { ONE { public int get() { return 10; } }, TWO /*TWO*/; public int get() { return 100; } }
                public record Row(@dev.weft.Length(2) int[] values) {}
                public record Key(int v) { /*Key*/ }
            }
            """;
    private static final String KERNEL = """
            lib.Lib.Base base = new lib.Lib.Heir(); \
            int sum = base.get() + lib.Lib.Op.values()[n - 2].get() + lib.Lib.Op.TWO.get() + new lib.Lib.Key(1000).hashCode(); \
            x.set(0, base instanceof lib.Lib.Marked ? 0 : sum * it.localStructs(lib.Lib.Row.class, 1).get(0).values().length);""";

    @TempDir
    Path folder;

    private Build library(String source) {
        return new Build(folder.resolve("library")).option("-Xlint:-overrides").source("lib/Lib.java", source);
    }

    private Build user() {
        return Answers.build(folder.resolve("user"), "", KERNEL)
                .library(library(LIBRARY).succeeds().output())
                .succeeds();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /*Heir*/     | public int get() { return 0; }
            extends Base | extends Base implements Marked
            return 10;   | return 11;
            /*TWO*/      | { public int get() { return 0; } }
            Length(2)    | Length(3)
            /*Key*/      | public int hashCode() { return 0; }
            """)
    void aChangeIsNoticed(String old, String edited) {
        Build user = user();
        String source = LIBRARY.replace(old, edited);
        for (Build rebuilt : List.of(library(source).withoutProcessors(), library(source))) {
            rebuilt.succeeds();
            String message = assertThrows(UnsupportedKernelException.class, () -> user.call("K", "onCpu"))
                    .getMessage();
            assertTrue(message.contains("is stale"), message);
        }
    }

    @Test
    void anotherMethodDoesNoHarm() throws Exception {
        Build user = user();
        library(LIBRARY.replace("/*Heir*/", "public String host() { return \"\" + total; }"))
                .succeeds();
        Answers.assertAnswer(2222, user);
    }
}
