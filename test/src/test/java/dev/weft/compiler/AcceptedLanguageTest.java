package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.KernelException;
import dev.weft.UnsupportedKernelException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Corners of the language that are a matter of compiling, so one device is enough. */
class AcceptedLanguageTest {
    @TempDir
    Path folder;

    private DynamicTest line(String line, int expected) {
        return with("", line, expected);
    }

    private DynamicTest with(String members, String line, int expected) {
        return new Answers(folder).line(members, line, expected);
    }

    private DynamicTest faults(String members, String line, String phrase) {
        return new Answers(folder).failure(members, line, KernelException.class, phrase);
    }

    private DynamicTest cannotBeLaunched(String members, String line, String phrase) {
        return new Answers(folder).failure(members, line, UnsupportedKernelException.class, phrase);
    }

    @TestFactory
    List<DynamicTest> classesThatDependOnTheRun() {
        String shapes = "interface S {} record A() implements S {} record B(IntArray v) implements S {}";
        return List.of(
                line("Object o = n; switch (o) { case Integer i -> x.set(0, i); default -> {} }", 2),
                line("Object o = n; if (o instanceof Long) return; x.set(0, 9);", 9),
                line("Object o = (short) n; if (n > 0) o = n; x.set(0, o instanceof Integer ? 1 : 0);", 1),
                line("Object o = n > 0 ? x : x.view(1, 3); x.set(0, o instanceof IntArray a ? a.get(2) : 0);", 4),
                line("Object o = n > 5 ? x : new int[] {7}; x.set(0, o instanceof int[] a ? a[0] : 0);", 7),
                line("Object o = n; if (o instanceof Integer i && (i = i + 5) > 0) x.set(0, i);", 7),
                line("Object o = 1f; while (!(o instanceof Integer i)) o = n; x.set(0, i);", 2),
                line("Object o = n; if (x.get(1) > 0 && o instanceof Long wide) x.set(0, wide.intValue());", 3),
                with(shapes, "S s = n > 0 ? new A() : new B(x); x.set(0, s instanceof A ? 5 : 6);", 5),
                faults(shapes, "Object o = new A(); if (n > 0) ((B) o).v().set(0, 1);", "K.A cannot be cast to K.B"),
                faults(shapes, "Object o = n; x.set(0, ((S) o).hashCode());", "Integer cannot be cast to S"),
                line("IntSupplier f = n > 0 ? () -> 1 : () -> 2; x.set(0, f.getAsInt());", 1),
                line("IntSupplier f; if (n > 2) f = () -> 1; else f = () -> n; x.set(0, f.getAsInt());", 2),
                line("IntSupplier f = () -> 1, g = () -> 8; while (n-- > 0) g = f; x.set(0, g.getAsInt());", 1),
                with(
                        "enum Op { ADD(Integer::sum), MAX(Math::max); final IntBinaryOperator f; "
                                + "Op(IntBinaryOperator f) { this.f = f; } }",
                        "x.set(0, Op.values()[n - 2].f.applyAsInt(n, 5));",
                        7));
    }

    @TestFactory
    List<DynamicTest> calls() {
        return List.of(
                with(
                        "interface I { default int f() { return 0; } } enum E implements I { A { public int f() {"
                                + " return 1; } } }",
                        "x.set(0, E.A.f());",
                        1),
                with(
                        "interface I { default int f() { return 1; } } record R() implements I { public int f() {"
                                + " return I.super.f() + 5; } }",
                        "x.set(0, new R().f());",
                        6),
                with("static class C { int v = 4; }", "Supplier<C> s = C::new; x.set(0, s.get().v);", 4),
                with("enum E { A; final int v; { v = 1; } }", "x.set(0, E.A.v);", 1),
                with(
                        "static class C { final int v; IntUnaryOperator f = m -> { int s = 0; while (m > 0) s += "
                                + "m--; return s; }; { if (f.applyAsInt(1) > 0) v = 10; else v = 20; } }",
                        "C c = new C(); x.set(0, c.f.applyAsInt(n) + c.v);",
                        13),
                with(
                        "abstract static class A { int seen = get(); abstract int get(); } static class B extends"
                                + " A { final int k = 5; int late = 1; int get() { return k + late; } }",
                        "x.set(0, new B().seen);",
                        5),
                with("record R(int a) {}", "x.set(0, new R(n).equals(new R(2)) ? 1 : 0);", 1),
                with("static int f() { while (true) {} }", "x.set(0, n < 0 ? f() : 6);", 6),
                line("x.set(0, java.util.Objects.checkFromToIndex(1, n, 3));", 1),
                line("IntArray y = null; x.set(0, y == null ? 1 : 0);", 1),
                line("int[] a = {1}; while (n-- > 0) a = new int[] {a[0] + 1}; x.set(0, a[0]);", 3),
                line("if (n < 0) throw new Error(); x.set(0, 5);", 5),
                faults("", "if (n > 0) { System.err.println(n); throw new Error(\"n is \" + n); }", "Error: n is ..."));
    }

    @TestFactory
    List<DynamicTest> constantsThatTheJvmComputes() {
        String longs = "static final long[] T%d = {" + "1, ".repeat(4000) + "};";
        return List.of(
                with("static final int N; static { N = 7; }", "x.set(0, N);", 7),
                with("static final int[] T = {1, 2}; static { T[0] = 5; }", "x.set(0, T[n - 2]);", 5),
                with(
                        "static final int[] T = {2, 1}; static { mend(T); } static void mend(int[] t) { t[0] = 6; }",
                        "x.set(0, T[n - 2]);",
                        6),
                with(
                        "static final int EARLY = late(), LATE = Integer.valueOf(5); static int late() { return LATE; }",
                        "x.set(0, EARLY + LATE);",
                        5),
                with("static final int[] T = new int[4];", "x.set(0, T[1]);", 0),
                with("static final int[] T = {" + "1, ".repeat(4096) + "9};", "x.set(0, T[n * 2048]);", 9),
                with(
                        "static final class A { " + longs.formatted(0) + "} " + longs.formatted(1),
                        "x.set(0, (int) (A.T0[n] + T1[n]));",
                        2),
                with(
                        "static final int[] T = new int[1]; static { if (run(\"cpu\") == 0) T[0] = 8; }",
                        "x.set(0, T[0]);",
                        8),
                cannotBeLaunched(
                        "static final int[][] T = {new int[1], new int[2]};",
                        "x.set(0, T[0][0]);",
                        "rows of one length"),
                cannotBeLaunched("record P(int v) {} static final P[] T = new P[1];", "x.set(0, T[0].v);", "no nulls"),
                cannotBeLaunched("static final int[] T; static { T = null; }", "x.set(0, T[0]);", "K.T is null"));
    }

    @Test
    void aComputedTableMayNotChangeOnceItHasBeenLaunched() {
        Build build = Answers.build(
                        folder,
                        "static final int[] T = new int[1]; public static int twice() { onCpu(); T[0]++; return onCpu(); }",
                        "x.set(0, T[0]);")
                .succeeds();
        String message = assertThrows(UnsupportedKernelException.class, () -> build.call("K", "twice"))
                .getMessage();
        assertTrue(message.contains("K.T has changed since"), message);
    }
}
