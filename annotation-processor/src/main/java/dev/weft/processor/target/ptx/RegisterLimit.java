package dev.weft.processor.target.ptx;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Keeps room for two groups on a multiprocessor where the kernel's variables allow it. Left alone, the assembler may take
 * one register more than that allows, and the only group then has nothing to overlap its barriers with.
 */
final class RegisterLimit {
    private static final int OF_A_MULTIPROCESSOR = 65_536;
    private static final int OF_A_THREAD = 255;

    /** A thread is given registers so many at a time. */
    private static final int STEP = 8;

    /** For addresses and the parts of expressions. */
    private static final int SPARE = 12;

    /** The places of each variable's first and last mention, counted in statements. */
    private final Map<Variable, Integer> first = new HashMap<>();

    private final Map<Variable, Integer> last = new HashMap<>();
    private int place;

    private RegisterLimit() {}

    /** None where three groups might fit: the assembler uses all that it is allowed. */
    static OptionalInt of(List<Stmt> body, int groupSize) {
        int forTwo = OF_A_MULTIPROCESSOR / (2 * groupSize) / STEP * STEP;
        if (forTwo >= OF_A_THREAD) {
            return OptionalInt.empty();
        }
        RegisterLimit lifetimes = new RegisterLimit();
        lifetimes.list(body);
        int live = lifetimes.mostLive();
        return live > OF_A_MULTIPROCESSOR / (3 * groupSize) && live + SPARE <= forTwo
                ? OptionalInt.of(forTwo)
                : OptionalInt.empty();
    }

    private void list(List<Stmt> body) {
        for (Stmt stmt : body) {
            int start = place++;
            Declarations.mentionedBy(stmt)
                    .filter(variable -> !variable.isParameter())
                    .forEach(variable -> {
                        first.putIfAbsent(variable, start);
                        last.put(variable, start);
                    });
            Stmts.bodies(stmt).forEach(this::list);
            if (stmt instanceof Stmt.Loop) {
                last.replaceAll(
                        (variable, end) -> end >= start && first.getOrDefault(variable, start) < start ? place : end);
            }
        }
    }

    private int mostLive() {
        int[] changes = new int[place + 1];
        first.forEach((variable, start) -> {
            int registers = variable.type().bits() / Integer.SIZE;
            changes[start] += registers;
            changes[last.getOrDefault(variable, start)] -= registers;
        });
        int live = 0;
        int most = 0;
        for (int change : changes) {
            live += change;
            most = Math.max(most, live);
        }
        return most;
    }
}
