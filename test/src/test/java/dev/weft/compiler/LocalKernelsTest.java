package dev.weft.compiler;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** javac shows a processor no local or anonymous class, so a kernel in one would get no launcher and no word. */
class LocalKernelsTest {
    private static final String KERNEL = "\n@Kernel static void k(dev.weft.WorkItem it) {} // <-\n";

    @TempDir
    Path folder;

    private Build build() {
        return new Build(folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "void m() { class L { # } }",
                "void m() { record L() { static class Inner { # } } }",
                "static { interface L { # } }",
                "Object field = new Object() { # };",
                "Runnable r = () -> { class L { # } };",
                "enum E { A { # } }",
                "@Kernel static void other(WorkItem it) {} void m() { class L { # } }"
            })
    void areRefusedEvenIfTheBuildHasNoOther(String members) {
        build().members(members.replace("#", KERNEL)).isRefused("local or anonymous class", "top-level or member");
    }

    @ParameterizedTest
    @ValueSource(strings = {"import dev.weft.Kernel;", "import dev.weft.*;", ""})
    void howeverTheAnnotationIsNamed(String imports) {
        String kernel = imports.isEmpty() ? KERNEL.replace("@", "@dev.weft.") : KERNEL;
        build().source("p/K.java", "package p; " + imports + " class K { void m() { class L { " + kernel + " } } }")
                .isRefused("local or anonymous class");
    }

    @Test
    void anotherAnnotationOfThatNameIsLeftAlone() {
        String method = "void m() { class L { " + KERNEL + " } }";
        build().source("p/Kernel.java", "package p; public @interface Kernel {}")
                .source("p/A.java", "package p; import dev.weft.*; class A { " + method + " }")
                .source("q/B.java", "package q; import dev.weft.*; import p.Kernel; class B { " + method + " }")
                .source("q/C.java", "package q; import dev.weft.*; class C { @interface Kernel {} " + method + " }")
                .succeeds();
    }
}
