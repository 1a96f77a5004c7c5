package dev.weft.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each test has a line that is refused, the advice of its message, and the line that following the advice gives. */
class AdviceTest {
    private static final String MEMBERS = """
            static class Sum { int total; } record P(int v) {} record Holder(P p) {} record Node(int v, Node next) {} \
            sealed interface Maybe {} record Some(int v) implements Maybe {} record None() implements Maybe {} \
            record Slot(Maybe held) {} enum Side { LEFT, RIGHT } record Tagged(Side side) {} \
            record Hashed(Side side) { public int hashCode() { return side.ordinal(); } \
            public boolean equals(Object o) { return o instanceof Hashed h && h.side == side; } } \
            record Row(int[] v) {} record FixedRow(@Length(2) int[] v) {} record Weights(P[] all) {} \
            record Two<A, B>(A a, B b) {} \
            static int power(int v, int e) { return e == 0 ? 1 : v * power(v, e - 1); } \
            static final int[] TABLE = new int[] {1, 2}.clone(); static final Sum SHARED = new Sum(); \
            static IntSupplier first(int[] t) { return () -> t[0]; } \
            static final IntSupplier HOLDS = first(TABLE), NAMES = () -> TABLE[0], LATE; static { LATE = () -> 1; }""";

    @TempDir
    Path folder;

    private DynamicTest advice(String refused, String advice, String mended, int expected) {
        return DynamicTest.dynamicTest(advice, () -> {
            List<Build.Message> messages = Answers.build(Files.createTempDirectory(folder, "refused"), MEMBERS, refused)
                    .compile();
            assertEquals(1, messages.size(), messages::toString);
            assertTrue(messages.getFirst().text().contains(advice), messages::toString);
            new Answers(folder).line(MEMBERS, mended, expected).getExecutable().execute();
        });
    }

    @TestFactory
    List<DynamicTest> objects() {
        return List.of(
                advice(
                        "x.set(0, new java.util.concurrent.atomic.AtomicInteger().get());",
                        "use a record, an array or a class of your own",
                        "x.set(0, new Sum().total);",
                        0),
                advice(
                        "x.set(0, new IntSupplier() { public int getAsInt() { return n; } }.getAsInt());",
                        "use a static nested class, a record or a lambda",
                        "x.set(0, ((IntSupplier) () -> n).getAsInt());",
                        2),
                advice(
                        "Sum s = new Sum(); while (n-- > 0) s = new Sum();",
                        "create it before the loop and change its fields",
                        "Sum s = new Sum(); while (n-- > 0) s.total++; x.set(0, s.total);",
                        2),
                advice(
                        "Sum s = null; while (n-- > 0) s = new Sum();",
                        "make it a record",
                        "P p = null; while (n-- > 0) p = new P(n); x.set(0, p.v());",
                        0),
                advice(
                        "IntSupplier f = null; for (int i = 0; i < n; i++) { int j = i; f = () -> j; }",
                        "call it inside the loop",
                        "for (int i = 0; i < n; i++) { int j = i; IntSupplier f = () -> j; x.set(0, f.getAsInt()); }",
                        1),
                advice(
                        "Node list = null; while (n-- > 0) list = new Node(n, list);",
                        "keep its parts in a private array, and link them by index",
                        "int[] next = new int[4]; int head = -1; while (n-- > 0) { next[n] = head; head = n; } "
                                + "x.set(0, next[head]);",
                        1),
                advice(
                        "x.set(0, SHARED.total);",
                        "create it in the kernel",
                        "Sum s = new Sum(); x.set(0, ++s.total);",
                        1),
                advice(
                        "x.set(0, new P(n) == new P(2) ? 1 : 0);",
                        "compare records and boxes with equals",
                        "x.set(0, new P(n).equals(new P(2)) && ((Integer) n).equals(2) ? 1 : 0);",
                        1),
                advice(
                        "x.set(0, new Tagged(Side.RIGHT).hashCode());",
                        "declare a hashCode that uses ordinal()",
                        "x.set(0, new Hashed(Side.RIGHT).hashCode());",
                        1),
                advice(
                        "Object o = new P(n); x.set(0, o.getClass() == P.class ? 1 : 0);",
                        "use instanceof",
                        "Object o = new P(n); x.set(0, o instanceof P ? 1 : 0);",
                        1),
                advice(
                        "Object o = new P[1]; x.set(0, o instanceof P[] ? 1 : 0);",
                        "wrap each kind in a record",
                        "Object o = new Weights(new P[1]); x.set(0, o instanceof Weights ? 1 : 0);",
                        1),
                advice(
                        "x.set(0, java.util.Optional.of(n).orElse(0));",
                        "use null, or a sealed interface",
                        "Integer some = n > 0 ? n : null; x.set(0, some == null ? 0 : some);",
                        2),
                advice("x.set(0, power(3, n));", "make its depth a small constant", "x.set(0, power(n, 3));", 8));
    }

    @TestFactory
    List<DynamicTest> arrays() {
        String maybe = "P p = n > 0 ? new P(n) : null; ";
        return List.of(
                advice(
                        maybe + "Holder[] a = {new Holder(p)};",
                        "Objects.requireNonNull",
                        maybe
                                + "Holder[] a = {new Holder(java.util.Objects.requireNonNull(p))}; x.set(0, a[0].p().v());",
                        2),
                advice(
                        maybe + "it.broadcast(p, 0);",
                        "give a sealed interface a case for none",
                        "Maybe m = n > 0 ? new Some(n) : new None(); x.set(0, it.broadcast(m, 0) instanceof "
                                + "Some(int v) ? v : 0);",
                        2),
                advice(
                        "it.<Maybe>reduce(new None(), (a, b) -> new Some(1));",
                        "the value that an item brings to a group operation, must allow every class",
                        "x.set(0, it.<Maybe>reduce(n > 0 ? new Some(n) : new None(), (a, b) -> new Some(1)) "
                                + "instanceof Some(int v) ? v : 0);",
                        2),
                advice(
                        "it.localStructs(Row.class, 1);",
                        "as in @Length(4)",
                        "x.set(0, it.localStructs(FixedRow.class, 1).get(0).v().length);",
                        2),
                advice(
                        "it.localStructs(Two.class, 1);",
                        "pass an example in the place of the class",
                        "x.set(0, it.localStructs(new Two<>(n, 0L), 1).get(0).a());",
                        0),
                advice(
                        "Maybe m = n > 0 ? new Some(n) : new None(); it.localStructs(new Two<>(m, 1), 1);",
                        "wrap a sealed interface in a record that names it",
                        "var a = it.localStructs(new Two<>(new Slot(new None()), 1), 1); a.set(0, new Two<>(new Slot(new Some(n)), 1)); "
                                + "x.set(0, a.get(0).a().held() instanceof Some(int v) ? v : 0);",
                        2),
                advice(
                        "Object[] a = {new Sum()};",
                        "not K.Sum; keep each in a variable of its own",
                        "Object a = new Sum(); x.set(0, ((Sum) a).total);",
                        0),
                advice(
                        "Object[] a = {n}; while (n-- > 0) a[0] = new Two<>(a[0], n);",
                        "link them by index",
                        "Object[] a = new Object[2]; while (n-- > 0) a[n] = new Two<>(n + 1, n); x.set(0, (int) ((Two<?, ?>) a[0]).a());",
                        1),
                advice(
                        "Row[] rows = new Row[2];",
                        "a private array with one more dimension",
                        "int[][] rows = new int[2][3]; x.set(0, rows[1].length);",
                        3),
                advice(
                        "Node[] nodes = new Node[2];",
                        "link the elements by index",
                        "P[] next = {new P(1), new P(-1)}; x.set(0, next[next[0].v()].v());",
                        -1),
                advice(
                        "int[][] a = {{1}, {2}}; a.clone();",
                        "apply it to each row in a loop",
                        "int[][] a = {{1}, {2}}; for (int[] row : a) x.set(0, row.clone()[0]);",
                        2),
                advice(
                        "System.arraycopy(new int[1], 0, new long[1], 0, 1);",
                        "convert the elements in a loop",
                        "int[] a = {6}; long[] b = new long[1]; for (int i = 0; i < 1; i++) b[i] = a[i]; x.set(0,"
                                + " (int) b[0]);",
                        6),
                advice(
                        "IntFunction<int[]> f = int[]::new;",
                        "write new in a lambda",
                        "IntFunction<int[]> f = length -> new int[length]; x.set(0, f.apply(5).length);",
                        5),
                advice(
                        "int[] t = TABLE; t[0] = n;",
                        "write to a private array",
                        "int[] own = java.util.Arrays.copyOf(TABLE, 2); own[0] = n; x.set(0, own[0] + own[1]);",
                        4));
    }

    /** The kernel's own {@code x} stands for the array that the advice has the host pass. */
    @TestFactory
    List<DynamicTest> otherTypes() {
        return List.of(advice(
                "x.asFloats().atomicAdd(0, n);",
                "before the launch, and pass the result",
                "x.asFloats().asInts().atomicAdd(0, n);",
                5));
    }

    @TestFactory
    List<DynamicTest> constantsAndGroups() {
        return List.of(
                advice("x.set(0, HOLDS.getAsInt());", "name it inside the lambda", "x.set(0, NAMES.getAsInt());", 1),
                advice("x.set(0, LATE.getAsInt());", "give it an initialiser", "x.set(0, NAMES.getAsInt());", 1),
                advice(
                        "int m = x.get(1); while (m-- > 0) it.barrier(); x.set(0, 7);",
                        "which the kernel writes at K.java:3; write to another array, or have them agree first "
                                + "with broadcast",
                        "int m = it.broadcast(x.get(1), 0); while (m-- > 0) it.barrier(); x.set(0, 7);",
                        7));
    }
}
