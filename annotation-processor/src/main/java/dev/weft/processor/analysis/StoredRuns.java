package dev.weft.processor.analysis;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Signature;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Proves, whatever the sizes of the group and the array, that every element of a local array is stored before it is
 * read. It is a forward analysis of the facts that hold for each item on every path, with indices in {@link Polynomial} form.
 */
public final class StoredRuns {
    private static final Polynomial ZERO = Polynomial.of(0);
    private static final Polynomial ONE = Polynomial.of(1);
    private static final Expr HERE = Builtin.LOCAL_INDEX.query();
    /** Beyond this many, further facts are not kept. */
    private static final int MOST_FACTS = 512;
    /** Products of this and a group's size do not wrap. */
    private static final int LONGEST_OWN_RUN = 1 << 10;

    private final Memory array;
    private final Signature.Options options;
    private final Formulas formulas;
    private final Polynomial groupSize;
    private final Polynomial length;
    private final Map<Label, Set<Fact>> arrivals = new HashMap<>();
    private boolean proved = true;

    private sealed interface Fact {
        Stream<Expr> parts();
    }

    private record Equal(Variable variable, Polynomial value) implements Fact {
        @Override
        public Stream<Expr> parts() {
            return Stream.concat(Stream.of(variable.read()), value.parts());
        }
    }

    /** Who stores a run. Unless it is done, the item has only done its own share, and a barrier makes it so. */
    private enum By {
        DONE,
        ALL_IN_TURN,
        FIRST_ITEM
    }

    /** Elements that have been stored. {@code field} is the offset of a record's field, or 0. */
    private record Run(Polynomial from, Polynomial count, int field, By by) implements Fact {
        @Override
        public Stream<Expr> parts() {
            return Stream.concat(from.parts(), count.parts());
        }

        Run by(By other) {
            return new Run(from, count, field, other);
        }
    }

    private StoredRuns(KernelIr kernel, Memory array) {
        this.array = array;
        options = kernel.options();
        formulas = new Formulas(kernel.body());
        groupSize = linear(Builtin.GROUP_SIZE.in(options, 0), Set.of());
        length = linear(array.length(), Set.of());
    }

    /** The kernel must be checked, since an access is taken to be in bounds. */
    public static boolean precedeAllReads(KernelIr kernel, Memory array) {
        StoredRuns analysis = new StoredRuns(kernel, array);
        analysis.list(
                ControlSlice.cut(
                        kernel.body(),
                        stmt -> Stmts.isGroupBarrier(stmt)
                                || Stmts.memories(stmt).anyMatch(array::equals)),
                new LinkedHashSet<>());
        return analysis.proved;
    }

    /** Changes the facts. Returns null if the end cannot be reached. */
    private @Nullable Set<Fact> list(List<Stmt> body, Set<Fact> before) {
        Set<Fact> facts = before;
        for (int i = 0; i < body.size() && facts != null && proved; i++) {
            facts = step(body.get(i), facts);
        }
        return facts;
    }

    private @Nullable Set<Fact> step(Stmt stmt, Set<Fact> facts) {
        if (stmt instanceof Stmt.Loop loop) {
            return loop(loop, facts);
        }
        requireLoads(stmt, facts);
        return switch (stmt) {
            case Stmt.If branch -> branch(branch, facts);
            case Stmt.Block block -> meet(list(block.body(), facts), arrivals.remove(block.label()));
            case Stmt.Exit exit -> {
                arrivals.computeIfAbsent(exit.label(), _ -> facts).retainAll(facts);
                yield null;
            }
            case Stmt.Barrier barrier when barrier.scope() == Scope.GROUP -> publish(facts);
            case Stmt.Assign(Origin _, Variable target, Expr value)
            when target.type().isInteger() -> {
                Polynomial form = linear(value, facts);
                forget(facts, List.of(target));
                if (form.parts().noneMatch(target.read()::equals)) {
                    learn(facts, new Equal(target, form));
                }
                yield facts;
            }
            default -> {
                Stmts.address(stmt).ifPresent(address -> access(stmt, address, facts));
                forget(facts, Stmts.targets(stmt));
                yield facts;
            }
        };
    }

    /** What the first item does alone is its share, and the others have none. */
    private @Nullable Set<Fact> branch(Stmt.If branch, Set<Fact> facts) {
        boolean isFirst = formulas.of(branch.condition()).orElse(null) instanceof Expr.Apply test
                && test.op() == Op.EQUAL
                && test.first().type() == Type.INT
                && linear(test.first(), facts)
                        .minus(linear(test.second(), facts))
                        .equals(Polynomial.of(HERE));
        Set<Fact> then = list(branch.then(), new LinkedHashSet<>(facts));
        Set<Fact> otherwise = list(branch.otherwise(), facts);
        if (!isFirst || then == null || otherwise == null) {
            return meet(then, otherwise);
        }
        List<Run> shares = done(then).filter(StoredRuns::isAlikeForAll).toList();
        otherwise.retainAll(then);
        shares.forEach(run -> learn(otherwise, run.by(By.FIRST_ITEM)));
        return otherwise;
    }

    /** Stores only add facts, so those that no assignment in the loop spoils hold in every iteration. */
    private @Nullable Set<Fact> loop(Stmt.Loop loop, Set<Fact> facts) {
        Stmt.Assign step = InductionVariable.step(loop).orElse(null);
        Polynomial start = step == null ? ZERO : linear(step.target().read(), facts);
        forget(facts, Stmts.assigned(loop.body()));
        requireLoads(loop, facts);
        List<Stmt> body = loop.body();
        Set<Fact> atStep = list(step == null ? body : body.subList(0, body.size() - 1), new LinkedHashSet<>(facts));
        if (step != null && atStep != null) {
            requireLoads(step, atStep);
            swept(loop, step, start, facts, atStep).forEach(run -> learn(facts, run));
        }
        return meet(loop.condition().equals(Exprs.TRUE) ? null : facts, arrivals.remove(loop.label()));
    }

    /** What a loop has stored when its counter reaches its limit, going in ones, or in turns with the other items. */
    private List<Run> swept(Stmt.Loop loop, Stmt.Assign step, Polynomial start, Set<Fact> atHead, Set<Fact> atStep) {
        Expr counter = step.target().read();
        if (!(loop.condition() instanceof Expr.Apply test)
                || test.op() != Op.LESS
                || !Exprs.unwidened(test.first()).equals(counter)
                || counter.type() != Type.INT) {
            return List.of();
        }
        Polynomial stride = linear(step.value(), atStep).minus(Polynomial.of(counter));
        boolean shared = start.equals(Polynomial.of(HERE)) && stride.equals(groupSize);
        Expr limit = Exprs.unwidened(formulas.of(test.second()).orElse(test.second()));
        boolean fitsInt = limit.type() == Type.INT || (limit instanceof Expr.Constant c && c.bits() == (int) c.bits());
        if (!fitsInt || !(shared || (start.equals(ZERO) && stride.equals(ONE)))) {
            return List.of();
        }
        By by = shared ? By.ALL_IN_TURN : By.DONE;
        return done(atStep)
                .filter(run -> run.count.equals(ONE))
                .map(run -> new Run(run.from.minus(Polynomial.of(counter)), linear(limit, atHead), run.field, by))
                .filter(StoredRuns::isAlikeForAll)
                .toList();
    }

    /** All items are here, and each has these facts. */
    private Set<Fact> publish(Set<Fact> facts) {
        for (Run run : runs(facts).toList()) {
            int each = run.count.constant();
            if (run.by != By.DONE) {
                learn(facts, run.by(By.DONE));
            } else if (run.count.isConstant() && each > 0 && each <= LONGEST_OWN_RUN) {
                Run all = new Run(
                        run.from.minus(Polynomial.of(HERE).times(each)), groupSize.times(each), run.field, By.DONE);
                if (isAlikeForAll(all)) {
                    learn(facts, all);
                }
            }
        }
        return facts;
    }

    private void requireLoads(Stmt stmt, Set<Fact> facts) {
        Stmts.operands(stmt).stream()
                .flatMap(Exprs::addresses)
                .filter(address -> address.memory().equals(array))
                .forEach(address -> require(elements(address, 1, facts), facts));
    }

    private void access(Stmt stmt, Address address, Set<Fact> facts) {
        if (address.memory().equals(array)) {
            Run run = elements(address, MemoryUse.width(stmt), facts);
            if (MemoryUse.readsItsAddress(stmt)) {
                require(run, facts);
            } else if (run != null) {
                learn(facts, run);
            }
        }
    }

    private void require(@Nullable Run read, Set<Fact> facts) {
        proved &= read != null && done(facts).anyMatch(run -> run.field == read.field && holds(run, read));
    }

    private boolean holds(Run run, Run read) {
        Polynomial offset = read.from.minus(run.from);
        return (run.from.equals(ZERO) && run.count.equals(length))
                || (offset.isConstant()
                        && run.count.isConstant()
                        && offset.constant() >= 0
                        && (long) offset.constant() + read.count.constant() <= run.count.constant());
    }

    /** The index of a field is a multiple of its record's, plus a constant. Null if that cannot be seen. */
    private @Nullable Run elements(Address address, int count, Set<Fact> facts) {
        int perElement = array.elementBytes() / address.element().bytes();
        if (perElement == 1) {
            return new Run(linear(address.index(), facts), Polynomial.of(count), 0, By.DONE);
        }
        Expr index = address.index();
        int field = 0;
        if (index instanceof Expr.Apply sum && sum.op() == Op.ADD_EXACT && sum.second() instanceof Expr.Constant c) {
            index = sum.first();
            field = (int) c.bits();
        } else if (index instanceof Expr.Constant c) {
            field = (int) (c.bits() % perElement);
            index = Exprs.integer(c.type(), c.bits() / perElement);
            return new Run(linear(index, facts), ONE, field * address.element().bytes(), By.DONE);
        }
        return index instanceof Expr.Apply product
                        && product.op() == Op.MULTIPLY_EXACT
                        && product.second().equals(Exprs.integer(index.type(), perElement))
                ? new Run(
                        linear(product.first(), facts),
                        ONE,
                        field * address.element().bytes(),
                        By.DONE)
                : null;
    }

    private Polynomial linear(Expr whole, Set<Fact> facts) {
        return Polynomial.of(whole, expr -> {
            for (Fact fact : facts) {
                if (fact instanceof Equal equal && equal.variable.read().equals(expr)) {
                    return equal.value;
                }
            }
            return Polynomial.of(formulas.of(expr).orElse(expr).rewrite(this::canonical));
        });
    }

    private Expr canonical(Expr expr) {
        List<Integer> shape = options.groupSize();
        if (expr.equals(Builtin.LOCAL_ON_AXIS.on(0)) && !shape.isEmpty() && shape.get(1) * shape.get(2) == 1) {
            return HERE;
        }
        return expr instanceof Expr.Apply apply
                ? new Expr.Apply(apply.op().wrapping(), apply.type(), apply.operands())
                : expr;
    }

    /** Adds the fact, and the runs that it makes with its neighbours. Memory may change, so no fact may read it. */
    private void learn(Set<Fact> facts, Fact fact) {
        if (facts.size() == MOST_FACTS || fact.parts().anyMatch(Expr.Load.class::isInstance) || !facts.add(fact)) {
            return;
        }
        if (fact instanceof Run run && run.by == By.DONE) {
            for (Run other : done(facts).toList()) {
                join(facts, run, other);
                join(facts, other, run);
            }
        }
    }

    private void join(Set<Fact> facts, Run first, Run second) {
        if (first.field == second.field
                && isPositive(first.count)
                && isPositive(second.count)
                && first.from.plus(first.count).equals(second.from)) {
            learn(facts, new Run(first.from, first.count.plus(second.count), first.field, By.DONE));
        }
    }

    private boolean isPositive(Polynomial count) {
        int groups = count.coefficientOf(Builtin.GROUP_SIZE.query()).constant();
        return count.withoutConstant().terms().size() == (groups > 0 && groups <= LONGEST_OWN_RUN ? 1 : 0)
                && count.constant() >= (groups > 0 ? 0 : 1);
    }

    /** Whether it means the same for every item, all through the launch. */
    private static boolean isAlikeForAll(Run run) {
        return run.parts().allMatch(part -> switch (part) {
            case Expr.Read(Variable variable) -> variable.isParameter();
            case Expr.Query query -> query.builtin().uniformOver() == Scope.GROUP;
            default -> !(part instanceof Expr.Load);
        });
    }

    private static Stream<Run> runs(Set<Fact> facts) {
        return facts.stream().filter(Run.class::isInstance).map(Run.class::cast);
    }

    private static Stream<Run> done(Set<Fact> facts) {
        return runs(facts).filter(run -> run.by == By.DONE);
    }

    private static void forget(Set<Fact> facts, Collection<Variable> variables) {
        facts.removeIf(fact ->
                fact.parts().anyMatch(part -> part instanceof Expr.Read(Variable read) && variables.contains(read)));
    }

    private static @Nullable Set<Fact> meet(@Nullable Set<Fact> some, @Nullable Set<Fact> others) {
        if (some != null && others != null) {
            some.retainAll(others);
        }
        return some == null ? others : some;
    }
}
