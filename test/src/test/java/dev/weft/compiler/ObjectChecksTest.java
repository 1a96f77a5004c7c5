package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** What the checks on objects cost, and what is refused for want of one. */
class ObjectChecksTest {
    private static final Map<String, String> SET_FIRST = Map.of(
            "listed", "P[] a = {new P(n), new P(1), new P(2), new P(3)};",
            "oneByOne", "P[] a = new P[4]; a[3] = new P(n); a[0] = a[3]; a[1] = a[0]; a[2] = new P(1);",
            "inALoop", "P[] a = new P[4]; for (int i = 0; i < a.length; i++) a[i] = new P(n + i);",
            "fromTheLast", "P[] a = new P[4]; a[3] = new P(n); for (int i = 2; i >= 0; i--) a[i] = new P(a[i + 1].v);",
            "byRows",
                    "P[][] g = new P[2][4]; for (P[] row : g) for (int i = 0; i < 4; i++) row[i] = new P(i);"
                            + " P[] a = g[n & 1];",
            "eitherWay", "P[] a = new P[4]; for (int i = 0; i < 4; i++) if (n > i) a[i] = new P(i); else a[i] = T[i];",
            "swapped",
                    "P[] a = {T[0], T[1], T[2], T[3]}; for (int i = 0; i < n; i++) { P t = a[i & 3]; a[i & 3] = a[0];"
                            + " a[0] = t; }",
            "orATable", "P[] b = {T[3], T[2], T[1], T[0]}; P[] a = n > 0 ? b : T;");

    private static final Map<String, String> PERHAPS_UNSET = Map.of(
            "shortOfOne", "P[] a = new P[4]; for (int i = 0; i < 3; i++) a[i] = new P(i);",
            "leftEarly", "P[] a = new P[4]; for (int i = 0; i < 4; i++) { if (i == n) break; a[i] = new P(i); }",
            "skipped", "P[] a = new P[4]; for (int i = 0; i < 4; i++) { if (i == n) continue; a[i] = new P(i); }",
            "unsetLater",
                    "P[] a = {T[0], T[1], T[2], T[3]}; P[] b = {T[0]}; P[] none = new P[1];"
                            + " for (int i = 0; i < n; i++) { a[i & 3] = b[0]; b[0] = none[0]; }");

    @TempDir
    Path folder;

    private Build compile(String annotation, Map<String, String> kernels) {
        return new Build(folder)
                .option("-Aweft.targets=opencl-c")
                .members("record P(int v) {} static final P[] T = {new P(1), new P(2), new P(3), new P(4)};"
                        + kernels.entrySet().stream()
                                .map(kernel ->
                                        "static class %s { %s static void k(WorkItem it, int n, IntArray x) { %s x.set(0, a[n & 3].v()); } }"
                                                .formatted(kernel.getKey(), annotation, kernel.getValue()))
                                .collect(Collectors.joining()))
                .succeeds();
    }

    private static void assertFlags(boolean expected, Build build, Map<String, String> kernels) {
        for (String name : kernels.keySet()) {
            String code = build.openCl("K$" + name, "k");
            assertEquals(expected, code.contains("is_set") || code.contains("present"), code);
        }
    }

    @Test
    void anArrayThatIsFilledFirstHasNoFlags() {
        assertFlags(false, compile("@Kernel", SET_FIRST), SET_FIRST);
    }

    @Test
    void oneThatMayNotBeHasThem() {
        assertFlags(true, compile("@Kernel", PERHAPS_UNSET), PERHAPS_UNSET);
    }

    @Test
    void anUncheckedKernelHasNone() {
        assertFlags(false, compile("@Kernel(checked = false)", PERHAPS_UNSET), PERHAPS_UNSET);
    }

    @Test
    void aChoiceOfAFloatAndASmallConstantStillNeedsNoDouble() {
        String code = new Build(folder).members("""
                        @Kernel static void k(WorkItem it, float f, FloatArray x) {
                            x.set(0, (float) Math.sqrt(f > 0 ? f : -(1 - 2)));
                        }""").succeeds().openCl("K", "k");
        assertFalse(code.contains("double"), code);
    }

    @TestFactory
    List<DynamicTest> refusals() {
        Refusals refusals = new Refusals(folder);
        return List.of(
                refusals.of("""
                        record R(int v) { R {
                            Character.isLetter(v); // <-
                        } }
                        @Kernel static void k(WorkItem it, StructArray<R> a, IntArray x) { x.set(0, a.get(0).v()); }""", "reading a K.R from a StructArray runs its constructor", "isLetter"),
                refusals.of("""
                        record R(int v) { R {
                            v = Integer.parseInt("1" + v); // <-
                        } }
                        @Kernel static void k(WorkItem it, StructArray<R> a, IntArray x) { x.set(0, a.get(0).v()); }""", "reading a K.R from a StructArray runs its constructor", "cannot build strings"));
    }
}
