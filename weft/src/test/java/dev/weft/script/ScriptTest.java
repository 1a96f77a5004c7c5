package dev.weft.script;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.KernelException;
import dev.weft.Range;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class ScriptTest {
    @TempDir
    Path folder;

    private static void assertRefused(Executable action, String phrase) {
        String message = assertThrows(IllegalArgumentException.class, action).getMessage();
        assertTrue(message.contains(phrase), message);
    }

    @Test
    void kernelsInTextAreLaunchedByName() {
        Script script = Script.compile("""
                @Kernel static void scale(WorkItem it, float a, FloatArray x) {
                    x.set(it.index(), a * x.get(it.index()));
                }
                static float total(FloatArray x) { return Algorithms.sum(x); }
                // It may end in a comment.""");
        for (String id : List.of("cpu", "reference")) {
            try (Device device = Device.open(id)) {
                FloatArray x = FloatArray.of(device, new float[] {1, 2});
                script.launch("scale", device, Range.over(x), 3, x);
                assertArrayEquals(new float[] {3, 6}, x.toArray());
                assertEquals(9f, script.call("total", x));

                assertRefused(() -> script.launch("scal", device, Range.of(1)), "the text has [scale]");
                assertRefused(
                        () -> script.launch("scale", device, Range.of(1), 2.0, x),
                        "takes [float, FloatArray], but was given [Double, FloatArray]");
                script.launch("scale", device, Range.of(3), 1, x);
                assertEquals(
                        2,
                        assertThrows(KernelException.class, device::synchronize).line());
            }
        }
    }

    @Test
    void aTemplateTakesWhatItsFactoryGives() {
        Script script = Script.compile("""
                interface Source { float next(); }
                class Fill {
                    @Kernel static void fill(WorkItem it, Source source, FloatArray x) { x.set(0, source.next()); }
                    @Specialize static Source twice(float v) { return () -> 2 * v; }
                }""");
        try (Device device = Device.open("cpu")) {
            FloatArray x = FloatArray.allocate(device, 1);
            script.launch("fill", device, Range.of(1), script.call("twice", 4), x);
            assertEquals(8f, x.get(0));
        }
    }

    @Test
    void errorsAreJavacsWithTheirLines() {
        assertRefused(
                () -> Script.compile("import java.util.List;\n@Kernel static void k(WorkItem it) {\nMath.random();\n}"),
                "Text.java:3: error: Math.random is not part of the kernel language");
        assertRefused(() -> Script.compile("void broken( {"), "Text.java:1: error");
    }

    private Throwable thrownByMain(String file, String text, String... arguments) throws Exception {
        Script script = Script.compile(Files.writeString(folder.resolve(file), text));
        return assertThrows(InvocationTargetException.class, () -> script.main(List.of(arguments)))
                .getCause();
    }

    @Test
    void aCompactFileMayHaveRecordsAndAnyNameAndBeSavedOnWindows() throws Exception {
        String text = """
                \uFEFFimport dev.weft.*;
                record Step(int by) {}
                @Kernel static void add(WorkItem it, Step step, IntArray x) { x.set(0, step.by()); }
                void main() {
                    try (Device device = Device.open("reference")) {
                        IntArray x = IntArray.allocate(device, 1);
                        _1st_tryKernels.add(device, Range.of(1), new Step(4), x);
                        throw new IllegalStateException(List.of(x.get(0)).toString());
                    }
                }
                """;
        assertEquals(
                "[4]", thrownByMain("1st try.java", text.replace("\n", "\r\n")).getMessage());
    }

    @Test
    void aClassInAPackageGetsTheArguments() throws Exception {
        String text = "package a.b; public class Other { static void main(String[] all) { throw new Error(all[1]); } }";
        assertEquals("two", thrownByMain("Name.java", text, "one", "two").getMessage());
        assertRefused(() -> Script.compile("class Idle {}").main(List.of()), "has no main method");
    }
}
