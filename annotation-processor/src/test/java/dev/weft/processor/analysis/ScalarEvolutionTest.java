package dev.weft.processor.analysis;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Interpreter;
import dev.weft.processor.ir.IrReader;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Passes move, merge and drop accesses on the word of these forms, so random ones are compared with evaluation. */
class ScalarEvolutionTest {
    private static final String HEADER = "kernel (n: int, m: int, wide: long, out: int[])\n";
    private static final int[] EXTREMES = {Integer.MIN_VALUE, Integer.MAX_VALUE, 1 << 30, -65537};

    private final Random random = new Random(1);
    private final List<String> inScope = new ArrayList<>(List.of("n", "m", "int(wide)", "int(@item_on_axis.0)"));
    private int names;
    private int comparisons;

    @Test
    void aPolynomialIsTheLowHalfOfItsExpression() {
        for (int trial = 0; trial < 1000; trial++) {
            String source = HEADER + "p = " + number(3) + "\nq = long(" + number(2) + ") * (wide + 5000000000L)\n";
            KernelIr kernel = IrReader.read(source);
            Interpreter item = item(kernel);
            Expr left = ((Stmt.Assign) kernel.body().getFirst()).value();
            Expr right = ((Stmt.Assign) kernel.body().getLast()).value();
            Polynomial p = Polynomial.of(left, Polynomial::of);
            Polynomial q = Polynomial.of(right, Polynomial::of);
            int a = (int) item.evaluate(left);
            int b = (int) item.evaluate(right);
            assertEquals(
                    List.of(a, b, a + b, a - b, a * b),
                    Stream.of(p, q, p.plus(q), p.minus(q), p.times(q))
                            .map(form -> (int) item.evaluate(form.toExpr()))
                            .toList(),
                    source);
            assertEquals(p.times(p).minus(q.times(q)), p.plus(q).times(p.minus(q)), source);
        }
    }

    @Test
    void valuesDifferByWhatTheirFormsDo() {
        for (int trial = 0; trial < 500; trial++) {
            String source = HEADER + statements("", 2);
            assertDoesNotThrow(() -> compare(IrReader.read(source)), source);
        }
        assertTrue(comparisons > 2000, comparisons + " pairs had stand-ins that cancelled");
    }

    @Test
    void aFormStaysSmallThroughALongHashOfAnArgument() {
        KernelIr kernel = IrReader.read(HEADER + "$h = n\n" + "$h = $h + ($h >>> 3)\n".repeat(16));
        ScalarEvolution forms = new ScalarEvolution(kernel);
        forms.visit(kernel.body(), _ -> {});
        long size = forms.of(IrReader.variable(kernel, "h")).parts().count();
        assertTrue(size < 500, size + " expressions");
    }

    /** Holds each stored value against zero, and against each store that is certain to have run before it. */
    private void compare(KernelIr kernel) {
        ScalarEvolution evolution = new ScalarEvolution(kernel);
        IdentityHashMap<Stmt, Polynomial> forms = new IdentityHashMap<>();
        evolution.visit(kernel.body(), stmt -> {
            if (stmt instanceof Stmt.Store store) {
                forms.put(store, evolution.of(store.value()));
            }
        });
        IdentityHashMap<Stmt, List<Stmt>> earlier = new IdentityHashMap<>();
        findEarlier(kernel.body(), List.of(), earlier);
        IdentityHashMap<Stmt, Integer> latest = new IdentityHashMap<>();
        Interpreter item = item(kernel);
        item.trace(kernel.body(), stmt -> {
            if (stmt instanceof Stmt.Store store) {
                int value = (int) item.evaluate(store.value());
                Polynomial form = forms.get(store);
                agrees(form, value, item);
                for (Stmt other : earlier.get(store)) {
                    boolean isKnown = agrees(form.minus(forms.get(other)), value - latest.get(other), item);
                    comparisons += isKnown && hasStandIn(form) ? 1 : 0;
                }
                latest.put(store, value);
            }
        });
    }

    /** Returns whether more than its low bits could be tested. */
    private static boolean agrees(Polynomial form, int value, Interpreter item) {
        assertTrue(Integer.numberOfTrailingZeros(value - form.constant())
                >= form.withoutConstant().lowZeros());
        if (hasStandIn(form)) {
            return false;
        }
        assertEquals(value, item.evaluate(form.toExpr()));
        return true;
    }

    private static boolean hasStandIn(Polynomial form) {
        return form.factors().flatMap(Exprs::reads).anyMatch(variable -> !variable.isParameter());
    }

    private static void findEarlier(List<Stmt> body, List<Stmt> outer, IdentityHashMap<Stmt, List<Stmt>> earlier) {
        List<Stmt> stores = new ArrayList<>(outer);
        for (Stmt stmt : body) {
            Stmts.bodies(stmt).forEach(inner -> findEarlier(inner, stores, earlier));
            if (stmt instanceof Stmt.Store) {
                earlier.put(stmt, List.copyOf(stores));
                stores.add(stmt);
            }
        }
    }

    private Interpreter item(KernelIr kernel) {
        Map<Variable, Long> arguments = new HashMap<>();
        for (Variable word : kernel.words()) {
            long small = random.nextInt(4) == 0 ? EXTREMES[random.nextInt(EXTREMES.length)] : random.nextInt(-9, 20);
            arguments.put(word, word.type() == Type.LONG ? small + (7L << 32) : small);
        }
        long x = random.nextInt(100);
        return new Interpreter(arguments, _ -> x);
    }

    private String statements(String indent, int depth) {
        int outer = inScope.size();
        StringBuilder text = new StringBuilder();
        for (int count = random.nextInt(2, 6); count > 0; count--) {
            String name = "$v" + names++;
            String inner = indent + "  ";
            String last = inScope.getLast();
            switch (random.nextInt(depth == 0 ? 3 : 5)) {
                case 0 -> {
                    text.append(indent + name + " = " + number(2) + "\n");
                    inScope.add(name);
                }
                case 1 ->
                    text.append(last.startsWith("$") ? indent + last + " = " + last + " + " + number(1) + "\n" : "");
                case 2 -> {
                    String near = any(
                            "(%s + %s)", "(((%s * 4) + %s) >> 2)", "(((%s * 8) + %s) & 15)", "(((%s * 2) + %s) >>> 3)");
                    String base = number(1);
                    for (int twice = 0; twice < 2; twice++) {
                        text.append(indent + "out[0] = " + near.formatted(base, random.nextInt(-2, 10)) + "\n");
                    }
                }
                case 3 ->
                    text.append(indent + "if (" + number(1) + " < " + number(0) + ")\n" + statements(inner, depth - 1))
                            .append(indent + "else\n" + statements(inner, depth - 1));
                default -> {
                    text.append(indent + name + " = " + number(1) + "\n");
                    text.append(indent + "loop l" + names + " (" + name + " < " + number(0) + ")\n");
                    inScope.add(name);
                    text.append(statements(inner, depth - 1));
                    text.append(inner + name + " = " + name + " + " + any("1", "4", "(m * 2)", last) + "\n");
                }
            }
        }
        text.append(indent + "out[0] = " + number(1) + "\n");
        inScope.subList(outer, inScope.size()).clear();
        return text.toString();
    }

    private String number(int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return random.nextInt(4) == 0
                    ? any("1", "2", "3", "4", "-8", "65536", "2147483647")
                    : inScope.get(Math.max(random.nextInt(inScope.size()), random.nextInt(inScope.size())));
        }
        String left = number(depth - 1);
        String right = number(depth - 1);
        return switch (random.nextInt(6)) {
            case 0 ->
                "(" + left + any(" << ", " >> ", " >>> ", " / ", " & ") + any("1", "2", "7", "31", "33", "-1") + ")";
            case 1 ->
                "int((long(" + left + ")" + any(" + ", " * ") + "wide)" + any(" << 1", " << 33", " >> 1", " * 4L")
                        + ")";
            default -> "(" + left + any(" + ", " + ", " - ", " * ", " * ", " ^ ") + right + ")";
        };
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
