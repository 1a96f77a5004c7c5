package dev.weft.processor.shortcut;

import dev.weft.processor.analysis.Counter;
import dev.weft.processor.analysis.LowZeros;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Drops the checks that the host can make for a whole launch at once. Indices that are then known to fit are worked out
 * in {@code int}s, which cost a GPU half as much and which the JIT can vectorise.
 */
final class ProveAtLaunch {
    /** Keeps the host's test within what the JIT compiles. */
    private static final int MOST_DEMANDS = 200;

    private final CheckProofs proofs;
    private final Set<Variable> partsOfIndices;
    private final Set<Variable> inNarrowedIndices = new HashSet<>();
    private Demands demands = Demands.NONE;

    /** The statements, which do what the kernel's did in a launch that meets the demands. */
    record Result(List<Stmt> body, Demands demands) {}

    private ProveAtLaunch(CheckProofs proofs, Set<Variable> partsOfIndices) {
        this.proofs = proofs;
        this.partsOfIndices = partsOfIndices;
    }

    /** A first run finds the indices that have bounds, so that nothing is demanded for the parts of the others. */
    static Result apply(KernelIr kernel, HostTerms terms) {
        LowZeros zeros = new LowZeros(kernel.body());
        Set<Variable> parts = Set.of();
        Result result = new Result(kernel.body(), Demands.NONE);
        for (int run = 0; run < 2; run++) {
            ProveAtLaunch pass = new ProveAtLaunch(new CheckProofs(new Multiples(kernel.body(), zeros)), parts);
            Knowledge known = new Knowledge(new BoundsArithmetic(terms), kernel.signature(), zeros);
            result = new Result(pass.list(kernel.body(), known), pass.demands);
            parts = withSources(pass.inNarrowedIndices, kernel.body());
        }
        return result;
    }

    private List<Stmt> list(List<Stmt> body, Knowledge known) {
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
    private boolean prove(Stmt.If check, Knowledge known) {
        boolean isFixed = Stmts.check(check)
                .filter(fault -> fault.limit() instanceof Expr.Constant length && length.bits() > 0)
                .isPresent();
        return proofs.toPass(check, known)
                .map(needed -> demand(needed, isFixed ? UnaryOperator.identity() : known::ifReached))
                .orElse(false);
    }

    private Stmt branch(Stmt.If branch, Knowledge known) {
        Expr condition = branch.condition();
        Knowledge then = known.assuming(condition, true);
        Knowledge otherwise = known.assuming(condition, false);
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

    private Stmt loop(Stmt.Loop loop, Knowledge known) {
        Knowledge entry = known.copy();
        known.forget(Stmts.reassigned(loop.body()));
        Knowledge inside = known.copy();
        Counter.step(loop)
                .ifPresent(step -> CounterBounds.of(loop, step, entry, known)
                        .ifPresent(bounds -> inside.assign(step.target(), bounds)));
        inside.assume(loop.condition(), true);
        return loop.withBody(list(loop.body(), inside));
    }

    private Stmt assign(Stmt.Assign assign, Knowledge known) {
        Variable target = assign.target();
        Expr value = assign.value();
        // A long counter that was stepped as an int would no longer look like one to the JIT.
        boolean narrows = partsOfIndices.contains(target)
                && (target.kind() != Variable.Kind.MUTABLE || target.type() == Type.INT);
        Optional<Expr> narrowed =
                narrows ? demandInt(value, known).map(exact -> Exprs.convert(target.type(), exact)) : Optional.empty();
        Stmt result = new Stmt.Assign(assign.origin(), target, narrowed.orElseGet(() -> narrowLoads(value, known)));
        known.assign(target, value);
        return result;
    }

    /** An {@code int} index that stays checked is compared with an {@code int} length. */
    private Stmt cheapen(Stmt.If check, Knowledge known) {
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

    private Stmt narrowIndices(Stmt stmt, Knowledge known) {
        Stmt result = Stmts.mapOperands(stmt, operand -> narrowLoads(operand, known));
        return Stmts.address(result)
                .map(address -> Stmts.withAddress(result, narrow(address, known)))
                .orElse(result);
    }

    private Expr narrowLoads(Expr whole, Knowledge known) {
        return whole.rewrite(
                expr -> expr instanceof Expr.Load(Address address) ? new Expr.Load(narrow(address, known)) : expr);
    }

    private Address narrow(Address address, Knowledge known) {
        Optional<Expr> index = address.memory().isGlobal() ? demandInt(address.index(), known) : Optional.empty();
        index.stream().flatMap(Exprs::reads).forEach(inNarrowedIndices::add);
        return index.map(address::at).orElse(address);
    }

    /** The value as an {@code int}, if it has bounds. The launch must then keep to them. */
    private Optional<Expr> demandInt(Expr value, Knowledge known) {
        Optional<Bounds> bounds = known.of(value);
        return bounds.isPresent() && demand(bounds.get().demands(), known::ifReached)
                ? bounds.map(Bounds::asInt)
                : Optional.empty();
    }

    /** Returns false, and demands nothing, if they cannot be met or there is no room for them. */
    private boolean demand(Demands more, UnaryOperator<Demands> when) {
        Demands all = demands.and(when.apply(more.without(demands)));
        boolean accepted =
                more.arePossible() && all.arePossible() && all.conditions().size() <= MOST_DEMANDS;
        if (accepted) {
            demands = all;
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
}
