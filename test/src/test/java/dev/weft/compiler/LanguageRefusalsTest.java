package dev.weft.compiler;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class LanguageRefusalsTest {
    @TempDir
    Path folder;

    private DynamicTest line(String line, String... phrases) {
        return with("", line, phrases);
    }

    private DynamicTest with(String members, String line, String... phrases) {
        return new Refusals(folder).line(members, line, phrases);
    }

    @TestFactory
    List<DynamicTest> statements() {
        return List.of(
                line("try { x.set(0, 1); } finally { x.set(1, 1); }", "cannot catch", "KernelException"),
                line("synchronized (x) { x.set(0, 1); }", "no locks", "atomics"),
                line("for (int v : java.util.List.of(1)) x.set(0, v);", "for-each", "count an index"));
    }

    @TestFactory
    List<DynamicTest> theHeap() {
        return List.of(
                line("Object o = new Object();", "no heap", "use a record"),
                line("Supplier<Object> s = Object::new;", "no heap", "use a record"),
                line("class Local {} Object o = new Local();", "inner, local or anonymous", "static nested"),
                line("x.set(0, x == x.slice(0, 1) ? 1 : 0);", "no identity", "on the host"),
                line("String s = \"n is \" + n;", "cannot build strings", "printf"),
                line("String s = \"a\"; s += n;", "cannot build strings", "printf"),
                line("x.set(0, \"abc\".length());", "string in a kernel", "enum or a number"),
                line("Integer a = n, b = n; if (a == b) return;", "no identity", "equals"),
                line(
                        "x.set(0, java.util.Arrays.binarySearch(new int[1], n));",
                        "Arrays.binarySearch is not part",
                        "before the"),
                line("x.set(0, java.math.BigInteger.TEN.intValue());", "BigInteger runs only on the host", "argument"),
                line("x.set(0, (int) Math.random());", "Math.random is not part", "Philox"),
                line("System.out.println(n);", "no System.out", "printf"),
                line("x.fill(0);", "IntArray.fill is not part", "loop"),
                line("Device.open();", "Device runs only on the host"),
                line("x.set(0, (int) StrictMath.sin(n));", "exact results", "Math.sin"));
    }

    @TestFactory
    List<DynamicTest> fields() {
        return List.of(
                with("static int count;", "x.set(0, count);", "mutable field count", "make it final"),
                with("static int count;", "count = n;", "mutable field count", "argument"),
                with(
                        "static final int[] T = {2, 1}; void host() { java.util.Arrays.sort(T); }",
                        "x.set(0, T[n]);",
                        "T is written to at K.java:1",
                        "array parameter"),
                new Refusals(folder).of("""
                        static final IntSupplier EARLY = late(), LATE = () -> 5;
                        static IntSupplier late() { return LATE; } // <-
                        @Kernel static void k(WorkItem it, IntArray x) { x.set(0, EARLY.getAsInt()); }""", "LATE has no value yet", "declare it before"),
                with("enum E { A; int count; }", "E.A.count++;", "mutable field count"),
                with("static class A { int v; } static class B extends A { int v; }", "new B();", "hidden", "rename"),
                with("static final int[] T = {1, 2};", "int[] t = T; t[n] = 0;", "table T is constant", "private"),
                new Refusals(folder)
                        .of(
                                "enum E { A; final int[] t = new int[4]; } // <-\n"
                                        + "@Kernel static void k(WorkItem it, IntArray x) { x.set(0, E.A.t[1]); }",
                                "lists its elements",
                                "a static final field of its own",
                                "the initialiser of K.E.A (K.java:1)",
                                "called from K.k (K.java:2)"));
    }

    @TestFactory
    List<DynamicTest> arrays() {
        return List.of(
                line("int[] a = new int[n];", "must be a constant", "local array"),
                line("int[] a = new int[-1];", "not negative"),
                line("int[][] a = new int[2][];", "rows of a private array are fixed", "every dimension"),
                line("int[][] a = new int[2][2]; a[0] = a[1];", "rows of a private array are fixed", "copy"),
                line("int[][] a = {{1}, {2, 3}};", "equally long", "pad"),
                line("int[] r = {1}; int[][] a = {r, r};", "part of it", "braces"),
                line("IntArray[] a = {x};", "not dev.weft.IntArray", "variable of its own"),
                line("int[] a = {1}; while (n-- > 0) a = new int[a.length + 1];", "must be a constant"),
                line("while (n-- > 0) it.localInts(4);", "set aside once", "before the loop"),
                line("it.localInts(x.get(0));", "known at launch", "scalar arguments"),
                line("it.localInts(it.localIndex());", "known at launch"),
                line("it.localInts(-2);", "cannot be negative", "-2"),
                line("it.broadcast(x, 0);", "can exchange only", "pass an index"));
    }

    @TestFactory
    List<DynamicTest> whatIsResolvedAtCompileTime() {
        return List.of(
                with("static int f(int... a) { return 0; }", "IntUnaryOperator g = K::f;", "variable arity", "lambda"),
                new Refusals(folder)
                        .of(
                                "@Kernel static void k(WorkItem it) {\n((GroupItem) it).barrier(); // <-\n}",
                                "has no group",
                                "GroupItem"));
    }

    @TestFactory
    List<DynamicTest> codeThatMakesNoSense() {
        return List.of(
                line("Object o = it; x.set(0, ((int[]) o)[0]);", "cannot use this value", "pass a primitive"),
                with("static native int f();", "x.set(0, f());", "K.f has no body", "recompile"));
    }

    @TestFactory
    List<DynamicTest> printing() {
        return List.of(
                line("it.printf(n > 0 ? \"a\" : \"b\");", "must be a constant", "as arguments"),
                line("it.printf(\"%s\", x);", "takes primitives", "components"),
                line("it.printf(\"%f\", n);", "does not fit its arguments", "f != java.lang.Integer"));
    }

    @Test
    void theChainLeadsFromTheMistakeToTheKernel() {
        new Build(folder)
                .members("""
                        static int even(int n) { return n == 0 ? 1 : odd(n - 1); }
                        static int odd(int n) {
                            return n == 0 ? 0 : even(n - 1); // <-
                        }
                        static int twice(IntUnaryOperator f, int n) { return f.applyAsInt(f.applyAsInt(n)); }
                        @Kernel static void k(WorkItem it, IntArray x) {
                            x.set(0, twice(
                                    v -> even(v), x.get(0)));
                        }
                        """)
                .isRefused(
                        "recursion must end at compile time",
                        "rewrite K.even as a loop",
                        "in K.odd (K.java:3)",
                        "called from K.even (K.java:1)",
                        "called from a lambda (K.java:8)",
                        "called from K.twice (K.java:5)",
                        "called from K.k (K.java:7)");
    }

    @Test
    void aMistakeThatTwoKernelsReachIsReportedOnce() {
        new Build(folder).members("""
                        static void helper() { new Object(); } // <-
                        @Kernel static void a(WorkItem it) { helper(); }
                        @Kernel static void b(WorkItem it) { helper(); }
                        """).isRefused("no heap");
    }

    @TestFactory
    List<DynamicTest> plainJavaErrorsAreReportedOnceInJavacsWords() {
        return List.of(
                line("int i = 1.5f;", "incompatible types"),
                line("var v = Missing.value();", "cannot find symbol", "Missing"),
                line("int i; x.set(0, i);", "not assigned"),
                line("break;", "break outside switch or loop"),
                new Refusals(folder)
                        .of(
                                "@Kernel static void k(WorkItem it) {}\nvoid host() { var v = Missing.value(); } // <-",
                                "cannot find symbol"),
                new Refusals(folder)
                        .of("\n@Kernel static void k(WorkItem it, Missing m) {} // <-", "cannot find symbol"));
    }
}
