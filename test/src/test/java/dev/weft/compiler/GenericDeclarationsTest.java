package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each generic kernel, template or factory here is refused, and compiles once the message's advice is taken. */
class GenericDeclarationsTest {
    private static final String MEMBERS = """
            interface F { int of(int v); } interface G<T> { T get(); } record Both(F f, F g) {} \
            private interface Hidden { int of(int v); } \
            @Kernel static void take(WorkItem it, F f, IntArray x) { x.set(0, f.of(1)); }
            """;

    @TempDir
    Path folder;

    private DynamicTest advice(String refused, String advice, String mended) {
        return DynamicTest.dynamicTest(advice, () -> {
            List<Build.Message> messages = build(refused).compile();
            assertEquals(1, messages.size(), messages::toString);
            assertEquals(2, messages.getFirst().line());
            assertTrue(messages.getFirst().text().contains(advice), messages::toString);
            build(mended).succeeds();
        });
    }

    private Build build(String members) throws Exception {
        return new Build(Files.createTempDirectory(folder, "build"))
                .option("-Aweft.targets=java")
                .members(MEMBERS + members + "\n");
    }

    @TestFactory
    List<DynamicTest> genericKernels() {
        return List.of(
                advice(
                        "@Kernel static <T> void k(WorkItem it, T a) {}",
                        "bound it by a kind of number, as in <T extends Real<T>>",
                        "@Kernel static <T extends Real<T>> void k(WorkItem it, T a) {}"),
                advice(
                        "@Kernel static void k(WorkItem it, FloatLikeView2<?> x) {}",
                        "name it by a type parameter",
                        "@Kernel static <L extends FloatLike<L>> void k(WorkItem it, FloatLikeView2<L> x) {}"),
                advice(
                        "@Kernel static void k(WorkItem it, Real<?> a) {}",
                        "must know the element type in dev.weft.Real<?>",
                        "@Kernel static <R extends Real<R>> void k(WorkItem it, R a) {}"),
                advice(
                        "@Kernel static <R extends Real<R>> void k(WorkItem it, IntArray x) {}",
                        "add a parameter of that type",
                        "@Kernel static <R extends Real<R>> void k(WorkItem it, IntArray x, R like) {}"),
                advice(
                        "@Kernel static <A extends Num<A>, B extends Num<B>, C extends Num<C>> void k(WorkItem it, A a, B b, C c) {}",
                        "share a parameter, or narrow its bound",
                        "@Kernel static <A extends Real<A>, B extends FloatLike<B>> void k(WorkItem it, A a, B b, B c) {}"),
                advice(
                        "@Kernel static <R extends Real<R> & Marked> void k(WorkItem it, R a) {} interface Marked {}",
                        "no number type is within all these bounds",
                        "@Kernel static <R extends Real<R>> void k(WorkItem it, R a) {}"),
                advice(
                        "@Kernel static <R extends Real<R>> void k(WorkItem it, R a) { a.repeat(a.intValue()); }",
                        "use the largest length that you need",
                        "@Kernel static <R extends Real<R>> void k(WorkItem it, R a) { a.repeat(8); }"));
    }

    @Test
    void theLauncherOfManyInstancesAndViewsFitsInTheJvmsMethods() throws Exception {
        String views = IntStream.range(0, 40)
                .mapToObj(i -> ", NumOffsetView3<" + "AB".charAt(i % 2) + "> v" + i)
                .collect(Collectors.joining());
        Build build =
                build("@Kernel static <A extends Num<A>, B extends Num<B>> void k(WorkItem it, F f" + views + ") {}");
        assertEquals(List.of(), build.compile());
    }

    @TestFactory
    List<DynamicTest> templates() {
        return List.of(
                advice(
                        "@Kernel static void k(WorkItem it, F f, F g) {}",
                        "take one record that holds all that its caller chooses",
                        "@Kernel static void k(WorkItem it, Both b) {} @Specialize static Both b() { return new Both(v -> v, v -> 1); }"),
                advice(
                        "@Kernel static void k(WorkItem it, @Specialize int n) {}",
                        "wrap the value in a record",
                        "record N(int n) {} @Kernel static void k(WorkItem it, @Specialize N n) {}"),
                advice(
                        "@Kernel static void k(WorkItem it, Hidden h) {}",
                        "which may not be private",
                        "@Kernel static void k(WorkItem it, F f) {}"),
                advice(
                        "@Kernel static <T> void k(WorkItem it, G<T> g, T first) {}",
                        "have the @Specialize method take it, and the template's parameter give it",
                        "@Kernel static <T> void k(WorkItem it, G<T> g) { g.get(); } @Specialize static G<Long> g(long first) { return () -> first; }"),
                advice(
                        "@Kernel static void k(WorkItem it, F[] all) {}",
                        "take a record with a component for each",
                        "@Kernel static void k(WorkItem it, Both all) {}"),
                advice(
                        "@Kernel static void k(WorkItem it, Specialized<F> f) {}",
                        "take the type inside the brackets",
                        "@Kernel static void k(WorkItem it, F f) {}"),
                advice(
                        "static class C { int n; } @Kernel static void k(WorkItem it, C c) {}",
                        "put @Specialize on a kernel's parameter",
                        "static class C { int n; } @Kernel static void k(WorkItem it, @Specialize C c) { c.n++; } @Specialize static C c() { return new C(); }"),
                advice(
                        "@Kernel static void k(WorkItem it, G<? extends F32> g) {} @Specialize static G<F32> g() { return null; }",
                        "wildcards too",
                        "@Kernel static void k(WorkItem it, G<? extends F32> g) {} @Specialize static G<? extends F32> g() { return null; }"),
                advice(
                        "record R(IntArray[] all, int n) { R { n = -n; } } @Kernel static void k(WorkItem it, R r) {}",
                        "may only check its arguments; move other work into a static factory",
                        "record R(IntArray[] all, int n) { R { if (n > 0) throw new Error(); } static R of(IntArray[] all, int n) { return new R(all, -n); } } @Kernel static void k(WorkItem it, R r) {}"),
                advice(
                        "@Kernel static <N extends Real<N>> void k(WorkItem it, G<N> g) {} @Specialize static G<Float> g() { return null; }",
                        "not a box.\n  K.G<N>, where N extends dev.weft.Real<N>",
                        "@Kernel static <N extends Real<N>> void k(WorkItem it, G<N> g) {} @Specialize static G<F32> g() { return null; }"),
                advice("static void helper(@Specialize F f) {}", "remove @Specialize", "static void helper(F f) {}"));
    }

    @TestFactory
    List<DynamicTest> factories() {
        String plain = "@Specialize static F f(int n) { return v -> v + n; }";
        return List.of(
                advice(plain.replace("static ", ""), "a @Specialize method must be static", plain),
                advice(plain.replace("static", "private static"), "make it package-private", plain),
                advice("@Specialize static int f() { return 1; }", "returns the interface or record", plain),
                advice(
                        "record Plus(int n) implements F { public int of(int v) { return v + n; } } @Specialize static Plus f() { return new Plus(1); }",
                        "return exactly the type of the kernel's parameter",
                        "record Plus(int n) implements F { public int of(int v) { return v + n; } } @Specialize static F f() { return new Plus(1); }"),
                advice(
                        "@Specialize static F twice(F once) { return v -> once.of(once.of(v)); }",
                        "call the method that makes it from this one, and take that method's parameters instead",
                        plain
                                + " @Specialize static F twice(int n) { F once = f(n); return v -> once.of(once.of(v)); }"));
    }
}
