package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class DeclarationRefusalsTest {
    @TempDir
    Path folder;

    private DynamicTest refused(String declaration, String... phrases) {
        return new Refusals(folder).of("\n" + declaration + " // <-", phrases);
    }

    @TestFactory
    List<DynamicTest> modifiersAndShape() {
        return List.of(
                refused("@Kernel void k(WorkItem it) {}", "must be static", "as parameters"),
                refused("@Kernel private static void k(WorkItem it) {}", "may not be private", "package-private"),
                refused("private static class P { @Kernel static void k(WorkItem it) {} }", "its class may not be"),
                refused("@Kernel static native void k(WorkItem it);", "from its body", "remove native"),
                refused("@Kernel static int k(WorkItem it) { return 0; }", "must return void", "array parameter"),
                refused(
                        "@Kernel static <T> void k(WorkItem it) {}",
                        "for each type that T can be",
                        "<T extends Real<T>>",
                        "generic helper"),
                refused(
                        "@Kernel static void k(WorkItem it) throws Exception {}",
                        "KernelException",
                        "remove the throws"),
                refused("@Kernel static void k() {}", "first parameter", "WorkItem or a GroupItem"),
                refused("@Kernel static void k(int n) {}", "first parameter", "WorkItem or a GroupItem"),
                refused("@Kernel static void k(WorkItem it) {}\n@Kernel static void k(WorkItem it, int n) {}", "clash"),
                refused("@Kernel static void k(WorkItem it) {}\n@Kernel static void kPlan(WorkItem it) {}", "clash"));
    }

    @TestFactory
    List<DynamicTest> options() {
        return List.of(
                refused("@Kernel(groupSize = 0) static void k(WorkItem it) {}", "one to three positive"),
                refused("@Kernel(groupSize = {1, 1, 1, 1}) static void k(WorkItem it) {}", "one to three positive"),
                refused("@Kernel(groupSize = {65536, 65536}) static void k(WorkItem it) {}", "at most 65536"),
                refused("@Kernel(subGroupSize = 12) static void k(WorkItem it) {}", "power of two", "NEGOTIATED"));
    }

    @TestFactory
    List<DynamicTest> parameters() {
        String many = IntStream.range(0, 113).mapToObj(i -> ", long a" + i).collect(Collectors.joining());
        String sum = IntStream.range(0, 113).mapToObj(i -> " + a" + i).collect(Collectors.joining());
        return List.of(
                refused("@Kernel static void k(WorkItem it, float[] a) {}", "stays on the host", "FloatArray.of"),
                refused("@Kernel static void k(WorkItem it, String s) {}", "not java.lang.String", "pass the values"),
                refused("record R(Object o) {} @Kernel static void k(WorkItem it, R r) {}", "not java.lang.Object"),
                refused("record R(R r) {} @Kernel static void k(WorkItem it, R r) {}", "contain itself", "index"),
                refused("private enum E {} @Kernel static void k(WorkItem it, E e) {}", "private type", "package-"),
                refused(
                        "record R<T>(T t) {} @Kernel static void k(WorkItem it, R<?> r) {}",
                        "records and sealed",
                        "exact type arguments"),
                refused(
                        "sealed interface S {} record A(S s) implements S {} @Kernel static void k(WorkItem it, S s) {}",
                        "contain itself"),
                refused(
                        "sealed interface S {} static final class A implements S {} @Kernel static void "
                                + "k(WorkItem it, S s) {}",
                        "not K.S"),
                refused(
                        "record R(@Length(0) int[] a) {} @Kernel static void k(WorkItem it, StructArray<R> s) {}",
                        "positive length"),
                refused("@Kernel static void k(WorkItem it, StructArray<?> s) {}", "layout", "StructArray<Body>"),
                refused(
                        "record R(int[] a) {} @Kernel static void k(WorkItem it, StructArray<R> s) {}",
                        "not other arrays"),
                refused(
                        "record R(int a) { public int a() { return 1; } } @Kernel static void k(WorkItem it, R r) {}",
                        "own accessor",
                        "rename K.R.a()"),
                refused(
                        "@Kernel static void k(WorkItem it" + many + ") { it.printf(\"%d\", 0" + sum + "); }",
                        "896 bytes",
                        "StructArray"),
                refused(
                        "@Kernel static void k(WorkItem it, @Length(2000000000) IntArray[] x) {}",
                        "may declare 1024",
                        "one more axis"),
                refused("@Kernel static void k(WorkItem it, @Length(0) IntArray[] x) {}", "one positive length"),
                refused(
                        "@Kernel static void k(WorkItem it, IntArray[][] x) {}",
                        "cannot be inside another",
                        "one flat array"),
                refused(
                        "sealed interface S {} record R(IntArray[] x) implements S {} @Kernel static void k(WorkItem it, S s) {}",
                        "case of a sealed interface"),
                refused(
                        "@Kernel static void k(WorkItem it, IntArray[] x) { x[0] = x[1]; }",
                        "only be indexed and measured"),
                refused(
                        "@Kernel static void k(WorkItem it, IntArray[] x) { x.clone(); }",
                        "keep an element in a variable"));
    }

    @Test
    void aCompactSourceFileHasNoClassToLaunch() {
        new Build(folder)
                .source("Hello.java", "@dev.weft.Kernel static void k(dev.weft.WorkItem it) {} // <-\nvoid main() {}")
                .isRefused("compact source file", "in a class");
    }

    @Test
    void aTakenNameIsAnError() {
        List<Build.Message> messages = new Build(folder)
                .source("KKernels.java", "final class KKernels {}")
                .members("@Kernel static void k(WorkItem it) {}")
                .compile();
        assertTrue(
                messages.stream()
                        .anyMatch(each ->
                                each.file().equals("K.java") && each.text().contains("is taken")),
                messages::toString);
    }

    @Test
    void callersOfARefusedKernelGetNoErrorsOfTheirOwn() {
        new Build(folder).members("""
                        @Kernel static int k(WorkItem it, int n) { return n; } // <-
                        static void host(Device device) {
                            var plan = KKernels.kPlan(device);
                            KKernels.k(device, Range.of(1), plan.hashCode());
                        }
                        """).isRefused("must return void");
    }
}
