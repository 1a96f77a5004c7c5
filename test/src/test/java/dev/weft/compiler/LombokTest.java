package dev.weft.compiler;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Weft sees only Lombok's annotations, so one of the same name stands in for it. */
class LombokTest {
    @TempDir
    Path folder;

    private Build build(String members, String line) {
        return new Build(folder)
                .option("-Xlint:-processing")
                .source("lombok/Data.java", "package lombok; public @interface Data {}")
                .source("K.java", """
                        import dev.weft.*; import lombok.Data;
                        class K {
                            @Data static class Sum { int total; %s
                            }
                            @Kernel static void k(WorkItem it, IntArray x) { %s
                            }
                        }
                        """.formatted(members, line));
    }

    @Test
    void aMemberThatItWouldAddNamesTheCause() {
        build("", "x.set(0, new Sum().getTotal()); // <-").isRefused("getTotal", "what Lombok adds", "write out");
    }

    @Test
    void itsEqualsIsNotTakenForObjects() {
        build("// <-", "if (new Sum().equals(new Sum())) x.set(0, 1);").isRefused("equals is Lombok's");
    }

    @Test
    void whatIsWrittenOutCompiles() {
        build(
                        "public boolean equals(Object o) { return o instanceof Sum; } public int hashCode() { return 1; }",
                        "if (new Sum().equals(new Sum())) x.set(0, new Sum().total);")
                .succeeds();
    }
}
