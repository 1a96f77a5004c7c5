package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A specialised template, an instance of a generic kernel, and one that uses little of a large record have the instructions of the kernel written out. */
class AbstractionCostTest {
    @TempDir
    Path folder;

    /** The PTX of the kernel whose files start so, and of each twin, but for names, line numbers and copies of registers. */
    private Map<String, List<String>> instructions(String members, String stem) throws IOException {
        Path output = new Build(Files.createTempDirectory(folder, "build"))
                .option("-Aweft.targets=ptx")
                .members(members)
                .succeeds()
                .output();
        Map<String, List<String>> versions = new TreeMap<>();
        try (Stream<Path> files = Files.list(output.resolve("META-INF/weft/K"))) {
            files.filter(file -> file.getFileName().toString().startsWith(stem))
                    .forEach(file -> versions.put(
                            file.getFileName().toString().replaceFirst(".*_\\d+", ""),
                            Build.read(file)
                                    .lines()
                                    .map(String::strip)
                                    .filter(line -> line.matches("[@a-z].*;.*"))
                                    .map(line -> line.replaceAll("//.*|[%$][\\w$]+|\\[\\w+", "")
                                            .strip())
                                    .filter(line -> !line.matches("mov\\.\\w+ , ;"))
                                    .toList()));
        }
        return versions;
    }

    private DynamicTest same(String name, String inline, String stem, String abstracted) {
        return DynamicTest.dynamicTest(name, () -> {
            Map<String, List<String>> expected = instructions(inline, "k_");
            assertEquals(List.of(".ptx", "_shortcut.ptx", "_tuned.ptx"), List.copyOf(expected.keySet()));
            assertEquals(expected, instructions(abstracted, stem));
        });
    }

    @TestFactory
    List<DynamicTest> kernels() {
        return List.of(
                same("a lambda", """
                        @Kernel static void k(WorkItem it, double k, double dt, DoubleArray y) {
                            double now = y.get(it.index());
                            y.set(it.index(), now + dt * (-k * now));
                        }""", "k_", """
                        interface Rhs { double at(double y); }
                        @Specialize static Rhs decay(double k) { return y -> -k * y; }
                        @Kernel static void k(WorkItem it, Rhs f, double dt, DoubleArray y) {
                            double now = y.get(it.index());
                            y.set(it.index(), now + dt * f.at(now));
                        }"""),
                same("a record of a scheme and a constant", """
                        @Kernel static void k(WorkItem it, FloatArray w, FloatArray x, FloatArray out) {
                            float sum = 0;
                            for (int i = 0; i < 5; i++) sum += w.get(i) * x.get(it.index() + i);
                            out.set(it.index(), sum);
                        }""", "k_", """
                        interface Weights { float at(int i); } record Filter(int width, Weights weights) {}
                        @Specialize static Filter five(FloatArray w) { return new Filter(5, i -> w.get(i)); }
                        @Kernel static void k(WorkItem it, Filter f, FloatArray x, FloatArray out) {
                            float sum = 0;
                            for (int i = 0; i < f.width(); i++) sum += f.weights().at(i) * x.get(it.index() + i);
                            out.set(it.index(), sum);
                        }"""),
                same("arguments that are not used", """
                        @Kernel static void k(WorkItem it, FloatView2 u, FloatArray out) {
                            out.set(it.index(), u.get(0, it.x()));
                        }""", "k_", """
                        record Flow(FloatView2 u, FloatView2 v, int steps) {} record State(Flow now, Flow before) {}
                        @Kernel static void k(WorkItem it, State state, FloatArray spare, FloatArray out) {
                            out.set(it.index(), state.before().u().get(0, it.x()));
                        }"""),
                same("halves", """
                        @Kernel static void k(WorkItem it, float a, HalfArray x, HalfArray y) {
                            y.set(it.index(), a * x.get(it.index()) + y.get(it.index()));
                        }""", "k_F16", """
                        @Kernel static <F extends FloatLike<F>> void k(WorkItem it, float a, FloatLikeArray<F> x, FloatLikeArray<F> y) {
                            y.set(it.index(), a * x.get(it.index()) + y.get(it.index()));
                        }"""),
                same("reals, in a loop over views", """
                        @Kernel static void k(WorkItem it, float floor, FloatView2 a, FloatArray x, FloatArray y) {
                            float sum = 0;
                            for (int j = 0; j < a.extent(1); j++) sum = sum + a.get(it.x(), j) * x.get(j) * 0.5f;
                            y.set(it.x(), sum < floor ? floor : sum);
                        }""", "k_F32", """
                        @Kernel static <R extends Real<R>> void k(WorkItem it, R floor, NumView2<R> a, NumArray<R> x, NumArray<R> y) {
                            R sum = y.zero();
                            for (int j = 0; j < a.extent(1); j++) sum = sum.plus(a.load(it.x(), j).times(x.load(j)).times(0.5));
                            y.store(it.x(), sum.lessThan(floor) ? floor : sum);
                        }"""));
    }
}
