package dev.weft.processor.version;

import dev.weft.processor.analysis.Bisection;
import dev.weft.processor.analysis.CountedLoop;
import dev.weft.processor.analysis.InductionVariable;
import dev.weft.processor.analysis.KnownBits;
import dev.weft.processor.analysis.Ranges;
import dev.weft.processor.analysis.SearchBudget;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.opt.Optimiser;
import dev.weft.processor.pass.Pass;
import dev.weft.processor.pass.PassTable;
import dev.weft.processor.version.BoundsArithmetic.HostTerms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Drops the checks that the host can make for a whole launch at once. Indices that are then known to fit are worked out
 * in {@code int}s, which cost a GPU half as much and which the JIT can vectorise.
 */
public final class ProveAtLaunch {
    /** Gives the twin, or else the kernel itself. */
    public static final PassTable VERSIONING = PassTable.of(
                    Pass.optional("prove-at-launch", ProveAtLaunch::apply).onlyIf(CostModel::mayHaveTwin))
            .then(Optimiser.CLEAN.onlyIf(KernelIr::isTwin));

    /** Keeps the host's test within what the JIT compiles. */
    private static final int MOST_DEMANDS = 200;

    /** Leaves room for the padding of the largest group, with several items a thread. */
    private static final Preconditions SMALL_RANGE = IntStream.range(0, 3)
            .mapToObj(axis -> Builtin.RANGE_SIZE_ON_AXIS
                    .on(axis)
                    .is(Op.LESS, Integer.MAX_VALUE - Contract.Items.MOST * Ranges.LARGEST_GROUP))
            .map(Preconditions::that)
            .reduce(Preconditions.NONE, Preconditions::and);

    private final KnownBits zeros;
    private final SearchBudget budget = new SearchBudget();
    private final Set<Variable> partsOfIndices;
    private final Set<Variable> inNarrowedIndices = new HashSet<>();
    private final Set<Variable> unbounded = new HashSet<>();
    private final Set<Expr> demands = new LinkedHashSet<>();

    private ProveAtLaunch(KnownBits zeros, Set<Variable> partsOfIndices) {
        this.zeros = zeros;
        this.partsOfIndices = partsOfIndices;
    }

    /** A first run finds the indices that have bounds, so that nothing is demanded for the parts of the others. */
    static KernelIr apply(KernelIr kernel) {
        KnownBits zeros = new KnownBits(kernel.body());
        HostTerms terms = new HostTerms();
        Supplier<SymbolicBounds> atStart =
                () -> new SymbolicBounds(new BoundsArithmetic(terms), kernel.signature(), zeros);
        ProveAtLaunch survey = new ProveAtLaunch(zeros, Set.of());
        survey.list(kernel.body(), atStart.get());
        Set<Variable> parts = withSources(survey.inNarrowedIndices, kernel.body());
        // A long that was only sometimes worked out as an int would no longer look like a counter.
        parts.removeIf(part -> part.isMutable() && part.type() == Type.LONG && survey.unbounded.contains(part));
        ProveAtLaunch pass = new ProveAtLaunch(zeros, parts);
        List<Stmt> body = retyped(pass.list(kernel.body(), atStart.get()));
        return kernel.under(kernel.contract()
                        .guardedBy(terms.guard(
                                kernel.origin(),
                                Preconditions.of(pass.demands).and(SMALL_RANGE).and(smallArrays(kernel)))))
                .withBody(body);
    }

    /** Makes an {@code int} of each changing {@code long} that is only ever given one. */
    private static List<Stmt> retyped(List<Stmt> body) {
        Map<Variable, Variable> ints = new HashMap<>();
        Stmts.assignments(body).forEach((variable, places) -> {
            if (variable.isMutable()
                    && variable.type() == Type.LONG
                    && places.stream()
                            .allMatch(stmt -> stmt instanceof Stmt.Assign assign
                                    && assign.value().toInt().toLong().equals(assign.value()))) {
                ints.put(variable, Variable.mutable(variable.name(), Type.INT));
            }
        });
        return Stmts.map(body, original -> {
            Stmt stmt = Stmts.mapOperands(
                    original,
                    operand -> operand.substitute(read -> Exprs.convert(
                            read.type(), ints.getOrDefault(read, read).read())));
            return stmt instanceof Stmt.Assign(Origin origin, Variable target, Expr value) && ints.containsKey(target)
                    ? new Stmt.Assign(origin, ints.getOrDefault(target, target), value.toInt())
                    : stmt;
        });
    }

    /** Any index that is in bounds is then its own low 32 bits, however it is worked out. */
    private static Preconditions smallArrays(KernelIr kernel) {
        Map<Memory, Integer> fields = Stmts.walk(kernel.body())
                .flatMap(Stmts::addresses)
                .collect(Collectors.toMap(Address::memory, at -> at.memory().elementBytes() / at.step(), Math::max));
        return kernel.arrays().stream()
                .filter(array -> fields.containsKey(array.memory()))
                .map(array -> Preconditions.that(array.length()
                        .read()
                        .is(Op.LESS_OR_EQUAL, Contract.LARGEST_INDEX / fields.getOrDefault(array.memory(), 1))))
                .reduce(Preconditions.NONE, Preconditions::and);
    }

    private List<Stmt> list(List<Stmt> body, SymbolicBounds known) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            switch (stmt) {
                case Stmt.If check
                when Stmts.check(check).isPresent() -> {
                    if (!prove(check, known)) {
                        result.add(cheapen(check, known));
                    }
                }
                case Stmt.If branch -> result.add(branch(branch, known));
                case Stmt.Loop loop -> result.add(loop(loop, known));
                case Stmt.Assign assign -> result.add(assign(assign, known));
                default -> {
                    result.add(Stmts.mapBodies(narrowIndices(stmt, known), inner -> list(inner, known.copy())));
                    known.forget(Stmts.reassigned(List.of(stmt)));
                }
            }
        }
        return result;
    }

    /**
     * A check against a fixed length must pass even in a launch that skips it. Intel's CPU runtime 2026.2 loads from a
     * private array in a branch that no item takes, and crashes if the index is wild.
     */
    private boolean prove(Stmt.If check, SymbolicBounds known) {
        boolean isFixed = Stmts.check(check)
                .filter(fault -> fault.limit() instanceof Expr.Constant length && length.bits() > 0)
                .isPresent();
        return toPass(Exprs.not(check.condition()), known)
                .map(needed -> demand(needed, isFixed ? UnaryOperator.identity() : known::ifReached))
                .orElse(false);
    }

    private Stmt branch(Stmt.If branch, SymbolicBounds known) {
        Expr condition = branch.condition();
        SymbolicBounds then = known.assuming(condition, true);
        SymbolicBounds otherwise = known.assuming(condition, false);
        Stmt result = new Stmt.If(
                branch.origin(),
                narrowLoads(condition, known),
                list(branch.then(), then),
                list(branch.otherwise(), otherwise));
        if (!Flow.completes(branch.then()) || !Flow.completes(branch.otherwise())) {
            known.assume(condition, Flow.completes(branch.then()));
        }
        known.join(condition, then, otherwise, Stmts.reassigned(List.of(branch)));
        return result;
    }

    private Stmt loop(Stmt.Loop loop, SymbolicBounds known) {
        SymbolicBounds entry = known.copy();
        known.forget(Stmts.reassigned(loop.body()));
        SymbolicBounds inside = known.copy();
        Expr condition = loop.condition();
        Stmt.Assign step = InductionVariable.step(loop).orElse(null);
        Bounds counter =
                step == null ? null : known.ofCounter(loop, step, entry).orElse(null);
        if (step != null && counter != null) {
            inside.assign(step.target(), counter);
            condition = CountedLoop.of(loop)
                    .filter(_ -> partsOfIndices.contains(step.target()))
                    .flatMap(counted -> narrowLimit(counted, known))
                    .orElse(condition);
        }
        Bisection.of(loop)
                .ifPresent(
                        search -> entry.ofMiddle(search).ifPresent(middle -> inside.assign(search.middle(), middle)));
        inside.assume(loop.condition(), true);
        return loop.withCondition(condition).withBody(list(loop.body(), inside));
    }

    /** A counter's bounds rest on its limit's, so little more is demanded. */
    private Optional<Expr> narrowLimit(CountedLoop loop, SymbolicBounds known) {
        Expr counter = loop.counter().read();
        return demandInt(loop.limit(), known)
                .map(limit -> counter.is(loop.relation(), Exprs.convert(counter.type(), limit)));
    }

    private Stmt assign(Stmt.Assign assign, SymbolicBounds known) {
        Variable target = assign.target();
        Expr value = assign.value();
        Optional<Expr> narrowed = partsOfIndices.contains(target)
                ? demandInt(value, known).map(exact -> Exprs.convert(target.type(), exact))
                : Optional.empty();
        if (known.of(value).isEmpty()) {
            unbounded.add(target);
        }
        Stmt result = new Stmt.Assign(assign.origin(), target, narrowed.orElseGet(() -> narrowLoads(value, known)));
        known.assign(target, value);
        return result;
    }

    /** An {@code int} index that stays checked is compared with an {@code int} length. */
    private Stmt cheapen(Stmt.If check, SymbolicBounds known) {
        if (Exprs.not(check.condition()) instanceof Expr.Apply test
                && test.op() == Op.IN_BOUNDS
                && Exprs.unwidened(test.first()).type() == Type.INT) {
            Expr index = Exprs.unwidened(test.first());
            return demandInt(test.second(), known)
                    .map(length -> Stmts.mapOperands(check, _ -> Exprs.not(Exprs.binary(Op.IN_BOUNDS, index, length))))
                    .orElse(check);
        }
        return check;
    }

    private Stmt narrowIndices(Stmt stmt, SymbolicBounds known) {
        Stmt result = Stmts.mapOperands(stmt, operand -> narrowLoads(operand, known));
        return Stmts.address(result)
                .map(address -> Stmts.withAddress(result, narrow(address, known)))
                .orElse(result);
    }

    private Expr narrowLoads(Expr whole, SymbolicBounds known) {
        return whole.rewrite(
                expr -> expr instanceof Expr.Load(Address address) ? new Expr.Load(narrow(address, known)) : expr);
    }

    private Address narrow(Address address, SymbolicBounds known) {
        Optional<Expr> index = address.memory().isGlobal() ? demandInt(address.index(), known) : Optional.empty();
        index.stream().flatMap(Exprs::reads).forEach(inNarrowedIndices::add);
        return index.map(address::at).orElse(address);
    }

    /** The value as an {@code int}, if it has bounds. The launch must then keep to them. */
    private Optional<Expr> demandInt(Expr value, SymbolicBounds known) {
        Optional<Bounds> bounds = known.of(value);
        return bounds.isPresent() && demand(bounds.get().demands(), known::ifReached)
                ? bounds.map(Bounds::asInt)
                : Optional.empty();
    }

    /** Returns false, and demands nothing, if they cannot be met or there is no room for them. */
    private boolean demand(Preconditions more, UnaryOperator<Preconditions> when) {
        Set<Expr> fresh = more.conditions();
        fresh.removeIf(demands::contains);
        Preconditions due = when.apply(Preconditions.of(fresh));
        Set<Expr> added = due.conditions();
        added.removeIf(demands::contains);
        boolean accepted = more.arePossible() && due.arePossible() && demands.size() + added.size() <= MOST_DEMANDS;
        if (accepted) {
            demands.addAll(added);
        }
        return accepted;
    }

    /** The variables, and those that they are worked out from. */
    private static Set<Variable> withSources(Set<Variable> variables, List<Stmt> body) {
        Set<Variable> all = new HashSet<>(variables);
        for (Stmt.Assign assign : Stmts.walk(body, Stmt.Assign.class).toList().reversed()) {
            if (all.contains(assign.target())) {
                Exprs.reads(assign.value()).forEach(all::add);
            }
        }
        return all;
    }

    /** What a launch must meet for a check to pass in every item. */
    private Optional<Preconditions> toPass(Expr safe, SymbolicBounds known) {
        return HostPredicate.of(safe, known)
                .map(claim -> claim.demands().and(Preconditions.that(claim.condition())))
                .or(() -> switch (safe) {
                    case Expr.Apply test -> forEveryItem(test, known);
                    case Expr.Select(Expr first, Expr second, Expr otherwise)
                    when otherwise.equals(Exprs.FALSE) ->
                        toPass(first, known)
                                .flatMap(one -> toPass(second, known).map(one::and));
                    default -> Optional.empty();
                })
                .filter(Preconditions::arePossible);
    }

    private Optional<Preconditions> forEveryItem(Expr.Apply test, SymbolicBounds known) {
        if (test.op() == Op.IN_BOUNDS) {
            return inOrder(Exprs.ofInt(0), test.first(), 0, known)
                    .flatMap(start ->
                            inOrder(test.first(), test.second(), 1, known).map(start::and));
        }
        if (test.op().isOrdering()) {
            int gap = test.op() == Op.LESS || test.op() == Op.GREATER ? 1 : 0;
            return test.op() == Op.LESS || test.op() == Op.LESS_OR_EQUAL
                    ? inOrder(test.first(), test.second(), gap, known)
                    : inOrder(test.second(), test.first(), gap, known);
        }
        return test.op() == Op.EQUAL
                        && test.second().equals(Exprs.zero(test.second().type()))
                        && test.first() instanceof Expr.Apply bits
                        && bits.op() == Op.AND
                        && bits.second() instanceof Expr.Constant mask
                        && mask.bits() < Type.Vector.BYTES
                        && Long.bitCount(mask.bits() + 1) == 1
                ? zeros.toClear(bits.first(), mask, budget)
                        .map(values -> values.stream()
                                .map(value -> Preconditions.that(
                                        Exprs.binary(Op.AND, value, Exprs.integer(value.type(), mask.bits()))
                                                .is(Op.EQUAL, 0)))
                                .reduce(Preconditions.NONE, Preconditions::and))
                : Optional.empty();
    }

    /** What a launch must meet for the greater to exceed the lesser by at least the gap. */
    private static Optional<Preconditions> inOrder(Expr lesser, Expr greater, int gap, SymbolicBounds known) {
        return known.of(lesser)
                .flatMap(a -> known.of(greater)
                        .flatMap(b -> a.isPoint() || b.isPoint()
                                ? Optional.of(a.demands()
                                        .and(b.demands())
                                        .and(Preconditions.that(
                                                a.high(), gap == 0 ? Op.LESS_OR_EQUAL : Op.LESS, b.low())))
                                : known.difference(greater, lesser)
                                        .map(rest -> rest.demands().and(Preconditions.atLeast(gap, rest.low())))));
    }
}
