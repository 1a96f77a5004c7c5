package dev.weft.processor.ir;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a launch's arguments a driver is not given. The host still has them all.
 *
 * @param unused those that the kernel's code does not mention
 * @param spilled the numbers for which a driver has no room
 * @param spill the last argument, if there are such numbers: an array that holds them, in order
 */
public record Passing(Set<Argument> unused, List<Variable> spilled, Argument.@Nullable Array spill) {
    public static final Passing ALL = new Passing(Set.of(), List.of(), null);

    public boolean passes(Argument argument) {
        return !unused.contains(argument);
    }

    /** The statements, as they read their numbers on a driver. Each use loads, so that none holds a register for long. */
    public List<Stmt> loadingSpilled(List<Stmt> body) {
        if (spill == null) {
            return body;
        }
        Memory memory = spill.memory();
        Map<Expr, Expr> loads = IntStream.range(0, spilled.size())
                .boxed()
                .collect(Collectors.toMap(
                        i -> spilled.get(i).read(),
                        i -> new Expr.Load(new Address(memory, memory.unit(), Exprs.ofLong(i)))));
        return Stmts.rewriteExpressions(
                body, expr -> expr instanceof Expr.Read ? loads.getOrDefault(expr, expr) : expr);
    }
}
