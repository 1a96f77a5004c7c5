package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import javax.annotation.processing.ProcessingEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** IntelliJ's build gives a processor a proxy of javac's environment. These proxies stand in for its own. */
class WrappedBuildsTest {
    @TempDir
    Path folder;

    private static ProcessingEnvironment proxy(InvocationHandler handler) {
        return (ProcessingEnvironment) Proxy.newProxyInstance(
                WrappedBuildsTest.class.getClassLoader(), new Class<?>[] {ProcessingEnvironment.class}, handler);
    }

    private static ProcessingEnvironment wrapped(ProcessingEnvironment inner) {
        return proxy((_, method, arguments) -> method.invoke(inner, arguments));
    }

    @Test
    void kernelsAreCompiledAndTheirClassesCopied() throws Exception {
        Build build = Answers.build(folder, "", "x.set(0, n + 5);")
                .wrapping(real -> wrapped(wrapped(real)))
                .succeeds();
        Answers.assertAnswer(7, build);
        assertTrue(Files.size(build.output().resolve("META-INF/weft/K.classes")) > 100);
    }

    @Test
    void refusalsHaveTheirLines() {
        Answers.build(folder, "", "Math.random();")
                .wrapping(WrappedBuildsTest::wrapped)
                .isRefused("Philox");
    }

    /** Gradle does this for the sake of processors that aggregate. */
    @Test
    void aClassThatIsShownWithoutItsSourceKeepsItsKernels() throws Exception {
        Answers.build(folder, "", "x.set(0, n + 5);").succeeds();
        Build again = new Build(folder).source("Other.java", "class Other {}").reprocessing("K");
        Answers.assertAnswer(7, again.succeeds());
    }

    @Test
    void aCompilerThatIsNotJavacIsNamedAsTheCause() {
        // The search does not look into the JDK's objects.
        AtomicReference<ProcessingEnvironment> hidden = new AtomicReference<>();
        new Build(folder)
                .members("@Kernel static void k(WorkItem it) {} // <-\n")
                .wrapping(real -> {
                    hidden.set(real);
                    return proxy((_, method, arguments) -> method.invoke(hidden.get(), arguments));
                })
                .isRefused("runs inside javac", "hand its builds to Maven");
    }
}
