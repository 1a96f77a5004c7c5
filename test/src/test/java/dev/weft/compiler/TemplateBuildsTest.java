package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.UnsupportedKernelException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A library's templates, specialised by another run of javac. */
class TemplateBuildsTest {
    private static final String STEP = "package lib; public interface Step { int after(int value); }";
    private static final String RUN = """
            package lib; import dev.weft.*;
            public final class Run {
                private Run() {}
                @Kernel static void k(WorkItem it, Step step, IntArray cells) { cells.set(0, step.after(cells.get(0))); }
                public static int on(Specialized<Step> step) {
                    try (Device device = Device.open("cpu")) {
                        IntArray x = IntArray.of(device, new int[] {5});
                        RunKernels.k(device, Range.of(1), step, x);
                        return x.get(0);
                    }
                }
            }
            """;
    private static final String USER = """
            @Specialize static lib.Step plus(int n) { return v -> v + n; }
            public static int run() { return lib.Run.on(KKernels.plus(2)); }
            """;

    @TempDir
    Path folder;

    private Build library(String step, String run) {
        return new Build(folder.resolve("library"))
                .source("lib/Step.java", step)
                .source("lib/Run.java", run)
                .succeeds();
    }

    private Build user(Build library, String members) {
        return new Build(folder.resolve("user")).library(library.output()).members(members);
    }

    private static void assertRefusedAtLaunch(Build user, String... phrases) {
        String message = assertThrows(UnsupportedKernelException.class, () -> user.call("K", "run"))
                .getMessage();
        for (String phrase : phrases) {
            assertTrue(message.contains(phrase), message);
        }
    }

    @Test
    void templatesInThePackageOfTheirTypeAreFoundAndKeepTheirParametersNames() throws Exception {
        Build user = user(library(STEP, RUN), USER).succeeds();
        assertEquals(7, user.call("K", "run"));
        assertTrue(user.openCl("K", "k").contains("cells_length"), () -> user.openCl("K", "k"));
    }

    @Test
    void modulesNeedExportOnlyTheType() {
        Build library = new Build(folder.resolve("library"))
                .source("module-info.java", "module lib { requires transitive dev.weft; exports lib; }")
                .source(
                        "lib/Step.java",
                        "package lib; @SuppressWarnings(\"exports\") @dev.weft.Templates(hidden.Run.class) public interface Step { int after(int v); }")
                .source("hidden/Run.java", RUN.replace("package lib;", "package hidden; import lib.Step;"))
                .succeeds();
        Build user = new Build(folder.resolve("user"))
                .library(library.output())
                .source("module-info.java", "module app { requires lib; }")
                .source(
                        "app/K.java",
                        "package app; class K { @dev.weft.Specialize static lib.Step same() { return v -> v; } }")
                .succeeds();
        assertTrue(Files.exists(user.output().resolve("META-INF/weft/app.K/k_0.ptx")));
    }

    @Test
    void aFactoryNamesTheTemplatesOfAJdkInterface() throws Exception {
        String run =
                RUN.replace("step.after", "step.applyAsInt").replace("Step", "java.util.function.IntUnaryOperator");
        Build library = library(STEP, run);
        String members = USER.replace("lib.Step", "IntUnaryOperator");
        new Build(folder.resolve("refused"))
                .library(library.output())
                .members(members.replaceFirst("\n", " // <-\n"))
                .isRefused("no template takes", "@Templates");
        assertEquals(
                7,
                user(library, "@Templates(lib.Run.class) " + members).succeeds().call("K", "run"));
    }

    @Test
    void anEditOfTheTemplateMakesItsUserStale() {
        Build user = user(library(STEP, RUN), USER).succeeds();
        library(STEP, RUN.replace("cells.get(0))", "cells.get(0) + 1)"));
        assertRefusedAtLaunch(user, "Run.k<K.plus>", "lib.Run", "Recompile K.plus.");
    }

    @Test
    void soDoesAChangeToItsOptions() {
        Build user = user(library(STEP, RUN), USER).succeeds();
        library(STEP, RUN.replace("@Kernel", "@Kernel(checked = false)"));
        assertRefusedAtLaunch(user, "Run.k was not compiled for K.plus", "recompile K.plus");
    }

    @Test
    void aMistakeInTheLambdaIsReportedOnItsLine() {
        user(library(STEP, RUN), """
                @Specialize static lib.Step digits() {
                    return v -> Integer.toString(v).length(); // <-
                }
                """)
                .isRefused("not part of the kernel language", "called from Run.k (Run.java:4)", "Run.k<K.digits>");
    }

    @Test
    void oneInTheTemplateIsReportedOnTheFactoryWithItsOwnLine() {
        Build library = library(STEP, RUN.replace("cells.set(0,", "cells.set(new int[step.after(0)].length,"));
        user(library, USER.replaceFirst("\n", " // <-\n"))
                .isRefused("must be a constant", "in Run.k (Run.java:4)", "compiled as Run.k<K.plus>");
    }

    @Test
    void aTemplateThatWasBuiltWithoutTheProcessorIsNamed() {
        Build library = new Build(folder.resolve("library"))
                .withoutProcessors()
                .source("lib/Step.java", STEP)
                .source("lib/Run.java", RUN.replaceFirst("RunKernels.*", ""))
                .succeeds();
        user(library, USER.replaceFirst("\n", " // <-\n")).isRefused("Run", "Weft's processor");
    }

    @Test
    void aBareLambdaIsATypeError() {
        user(library(STEP, RUN), "int run() { return lib.Run.on(v -> v); } // <-\n")
                .option("-Xdiags:verbose")
                .isRefused("Specialized", "not a functional interface");
    }
}
