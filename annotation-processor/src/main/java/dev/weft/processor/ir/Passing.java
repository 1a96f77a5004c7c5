package dev.weft.processor.ir;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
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
        return spill == null ? body : Stmts.rewriteExpressions(body, loader(spill));
    }

    /** The same, for what a later pass adds. */
    public Expr loadingSpilled(Expr whole) {
        return spill == null ? whole : whole.rewrite(loader(spill));
    }

    private UnaryOperator<Expr> loader(Argument.Array spill) {
        Memory memory = spill.memory();
        Map<Expr, Expr> loads = IntStream.range(0, spilled.size())
                .boxed()
                .collect(Collectors.toMap(
                        i -> spilled.get(i).read(),
                        i -> new Expr.Load(new Address(memory, memory.unit(), Exprs.ofLong(i)))));
        return expr -> expr instanceof Expr.Read ? loads.getOrDefault(expr, expr) : expr;
    }
}
