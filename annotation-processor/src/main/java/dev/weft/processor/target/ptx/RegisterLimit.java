package dev.weft.processor.target.ptx;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Tells the assembler how many registers to use, where it would choose badly by itself. It takes a limit as an aim too.
 * Without one it may aim for 32 and run a batch's iterations one after another, or take one register more than leaves
 * room for a second group to overlap its barriers with.
 */
final class RegisterLimit {
    private static final int OF_A_MULTIPROCESSOR = 65_536;
    private static final int OF_A_THREAD = 255;

    /** The most that leaves room for the largest group. */
    private static final int FOR_BATCHES = 64;

    /** In registers: so many leave no room for anything else among 32. */
    private static final int MANY_LOADS = 16;

    /** A thread is given registers so many at a time. */
    private static final int STEP = 8;

    /** For addresses and the parts of expressions. */
    private static final int SPARE = 12;

    /** The places of each variable's first and last mention, counted in statements. */
    private final Map<Variable, Integer> first = new HashMap<>();

    private final Map<Variable, Integer> last = new HashMap<>();
    private int place;

    private RegisterLimit(List<Stmt> body) {
        list(body);
    }

    static OptionalInt of(KernelIr kernel) {
        List<Stmt> body = kernel.body();
        RegisterLimit lifetimes = new RegisterLimit(body);
        // The assembler can make do with fewer by loading later.
        Set<Variable> loaded = Stmts.walk(body)
                .filter(stmt -> MemoryUse.read(stmt).anyMatch(Memory::isGlobal))
                .flatMap(stmt -> Stmts.targets(stmt).stream())
                .filter(target -> !target.isMutable())
                .collect(Collectors.toSet());
        int inRoutines = Routine.calledBy(body).stream()
                .mapToInt(routine -> new RegisterLimit(routine.body()).mostLive(_ -> true))
                .max()
                .orElse(0);
        // A thread of several items has one such loop more, in which it runs them one by one.
        long batches = Stmts.walk(body, Stmt.Loop.class)
                .filter(loop -> loop.hint() == Stmt.Hint.ROLLED)
                .count();
        boolean isJammed = kernel.contract().items().count() > 1;
        boolean overlaps =
                batches > (isJammed ? 1 : 0) || (isJammed && lifetimes.mostLive(loaded::contains) >= MANY_LOADS);
        if (overlaps
                && lifetimes.mostLive(variable -> !loaded.contains(variable)) + inRoutines + SPARE <= FOR_BATCHES) {
            return OptionalInt.of(FOR_BATCHES);
        }
        int group = kernel.options().groupSize().stream().reduce(1, (a, b) -> a * b);
        int forTwo = OF_A_MULTIPROCESSOR / (2 * group) / STEP * STEP;
        int live = lifetimes.mostLive(_ -> true);
        return forTwo < OF_A_THREAD && live > OF_A_MULTIPROCESSOR / (3 * group) && live + SPARE <= forTwo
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

    private int mostLive(Predicate<Variable> counts) {
        int[] changes = new int[place + 1];
        first.forEach((variable, start) -> {
            int registers = counts.test(variable) ? variable.type().bits() / Integer.SIZE : 0;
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
