package dev.weft.processor.gpu;

import dev.weft.processor.analysis.BarrierSlice;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.analysis.Polynomial;
import dev.weft.processor.analysis.ScalarEvolution;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.GuardedLoad;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Overlap;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reorders straight code: loads from global memory first, then the index checks, all behind one branch, then the loads that
 * those were for, arithmetic, and stores last. Where a checked load gives another index to check, or has a predicate already, it
 * passes its check and takes that as its guard. The same fault is found either way, and an item that faults has stored no more
 * than it would have.
 */
final class Schedule {
    /** Bounds the search for conflicts, which compares each access with every other. */
    private static final int MOST_STATEMENTS = 1000;

    private final Overlap overlap;
    private final GpuCosts costs;
    private final Predicate<Stmt> steers;
    private final ScalarEvolution forms;

    /** For each variable, the loaded values, positions and changing variables that it is worked out from. */
    private final Map<Variable, Set<Expr>> sources = new HashMap<>();

    /** In the order in which they are brought forward. */
    private enum Kind {
        LOAD,
        VERDICT,
        CHECK,
        CHECKED_LOAD,
        ARITHMETIC,
        EFFECT
    }

    /** A statement, and the earlier ones that must stay ahead of it. {@code depth} counts the loads that it waits for in turn. */
    private static final class Node {
        final Stmt stmt;
        final Kind kind;
        final Set<Node> needs;
        final int depth;

        Node(Stmt stmt, Kind kind, Set<Node> needs) {
            this.stmt = stmt;
            this.kind = kind;
            this.needs = needs;
            int deepest = 0;
            for (Node node : needs) {
                deepest = Math.max(deepest, node.depth + (node.kind == Kind.LOAD ? 1 : 0));
            }
            depth = deepest;
        }
    }

    /**
     * A statement as it is met.
     *
     * @param indices of its accesses to single elements, where they are known
     * @param sources of the indices that it checks or uses
     */
    private record Entry(Stmt stmt, Map<Address, Polynomial> indices, Set<Expr> sources) {}

    private record Check(Node node, Expr passes, Set<Expr> sources) {}

    /** {@code index} is null if it is not known, or if several elements are touched. */
    private record Access(
            Node node, Address address, @Nullable Polynomial index, boolean writes) {}

    private Schedule(KernelIr kernel, GpuCosts costs) {
        this.costs = costs;
        overlap = kernel.contract().overlap();
        steers = BarrierSlice.steering(kernel);
        forms = new ScalarEvolution(kernel);
    }

    static KernelIr apply(KernelIr kernel, GpuCosts costs) {
        return kernel.withBody(new Schedule(kernel, costs).list(kernel.body()));
    }

    private List<Stmt> list(List<Stmt> body) {
        List<Stmt> result = new ArrayList<>();
        Window window = new Window();
        for (Stmt original : body) {
            boolean moves = mayMove(original);
            if (!moves || !window.hasRoomFor(original)) {
                result.addAll(window.ordered());
                window = new Window();
            }
            Map<Address, Polynomial> indices = moves ? indices(original) : Map.of();
            Stmt stmt = forms.pass(original, this::list);
            if (moves) {
                window.add(new Entry(stmt, indices, indexSources(stmt)));
            } else {
                result.add(stmt);
            }
            trace(stmt);
        }
        result.addAll(window.ordered());
        return result;
    }

    private Map<Address, Polynomial> indices(Stmt whole) {
        Map<Address, Polynomial> indices = new HashMap<>();
        Set<Address> touched = touchedBy(whole);
        if (!touched.isEmpty()
                && Stmts.bodies(whole).stream()
                        .allMatch(inner -> Stmts.assigned(inner).isEmpty())
                && Stmts.walk(List.of(whole))
                        .noneMatch(stmt -> stmt instanceof Stmt.LoadVector || stmt instanceof Stmt.StoreVector)) {
            Stmts.visit(
                    List.of(whole), stmt -> Stmts.visitAddresses(stmt, at -> indices.put(at, forms.of(at.index()))));
        }
        return indices;
    }

    private static Set<Address> touchedBy(Stmt whole) {
        Set<Address> all = new LinkedHashSet<>();
        Stmts.visit(List.of(whole), stmt -> Stmts.visitAddresses(stmt, all::add));
        return all;
    }

    private boolean mayMove(Stmt whole) {
        if (whole instanceof Stmt.Shuffle || whole instanceof Stmt.Ballot) {
            return true;
        }
        if (whole instanceof Stmt.If check && Stmts.check(check).isPresent()) {
            return Stmts.isIndexCheck(check)
                    && !Exprs.hasLoad(check.condition())
                    && !indexSources(check).isEmpty();
        }
        return !steers.test(whole)
                && Stmts.walk(List.of(whole))
                        .allMatch(stmt -> stmt instanceof Stmt.Assign
                                || stmt instanceof Stmt.LoadVector
                                || stmt instanceof Stmt.If
                                || Stmts.isPlainWrite(stmt));
    }

    private void trace(Stmt stmt) {
        if (stmt instanceof Stmt.Assign(Origin _, Variable target, Expr value)) {
            Set<Expr> all = sources(value);
            if (target.isMutable() || Exprs.hasLoad(value)) {
                all.addAll(sources(target.read()));
            }
            sources.put(target, all);
        }
    }

    private Set<Expr> sources(Expr whole) {
        Set<Expr> all = new HashSet<>();
        collect(whole, all);
        return all;
    }

    /** A loaded value starts afresh: if its load was skipped it is zero, and it is checked in its turn. */
    private void collect(Expr expr, Set<Expr> all) {
        switch (expr) {
            case Expr.Read(Variable variable)
            when !variable.isParameter() -> all.addAll(sources.getOrDefault(variable, Set.of(expr)));
            case Expr.Query query when !query.builtin().is(Builtin.Trait.KNOWN_AT_LAUNCH) -> all.add(query);
            default -> {
                if (GuardedLoad.of(expr).isEmpty()) {
                    expr.operands().forEach(operand -> collect(operand, all));
                }
            }
        }
    }

    private Set<Expr> indexSources(Stmt whole) {
        Set<Expr> all = new HashSet<>();
        Stmts.check(whole).ifPresent(fault -> collect(fault.value(), all));
        touchedBy(whole).forEach(at -> collect(at.index(), all));
        return all;
    }

    /** A run of statements that may be reordered. */
    private final class Window {
        private final List<Entry> entries = new ArrayList<>();
        private final List<Node> nodes = new ArrayList<>();
        private final Map<Variable, Node> writers = new HashMap<>();
        private final Map<Variable, List<Node>> readers = new HashMap<>();
        private final List<Access> accesses = new ArrayList<>();
        private final List<Check> checks = new ArrayList<>();
        private final Set<Expr> checked = new HashSet<>();
        private final Map<Expr, Expr> guards = new HashMap<>();

        /** The latest of each kind of statement that keeps its order. */
        private final Map<Kind, Node> latest = new EnumMap<>(Kind.class);

        private int registers;

        /** Each index that is checked stays in a register, for the report. */
        boolean hasRoomFor(Stmt stmt) {
            return registers + GpuCosts.registers(List.of(stmt)) <= costs.loadRegisters()
                    && entries.size() < MOST_STATEMENTS
                    && Stmts.check(stmt)
                            .map(fault -> checked.contains(fault.value()) || checked.size() < costs.pendingChecks())
                            .orElse(true);
        }

        void add(Entry entry) {
            entries.add(entry);
            registers += GpuCosts.registers(List.of(entry.stmt));
            Stmts.check(entry.stmt).ifPresent(fault -> checked.add(fault.value()));
        }

        private void link(Entry entry, boolean guardsLoads) {
            Stmt stmt = entry.stmt;
            Origin origin = stmt.origin();
            List<Stmt> whole = List.of(stmt);
            if (stmt instanceof Stmt.If check && Stmts.check(check).isPresent()) {
                Expr passes = define(origin, "passes", Exprs.not(check.condition()), Kind.VERDICT);
                Node node = inTurn(Stmts.mapOperands(check, _ -> Exprs.not(passes)), Kind.CHECK, new HashSet<>());
                checks.add(new Check(node, passes, entry.sources));
                return;
            }
            List<Check> own = checks.stream()
                    .filter(check -> !Collections.disjoint(check.sources, entry.sources))
                    .toList();
            Set<Node> needs = new HashSet<>();
            Set<Memory> written = MemoryUse.written(whole);
            Set<Address> touched = touchedBy(stmt);
            for (Address at : touched) {
                accesses.stream()
                        .filter(earlier -> conflicts(earlier, at, entry.indices.get(at), written.contains(at.memory())))
                        .forEach(earlier -> needs.add(earlier.node));
            }
            GuardedLoad load = GuardedLoad.assignedBy(stmt).orElse(null);
            Node node;
            if (!written.isEmpty()) {
                Optional.ofNullable(latest.get(Kind.CHECK)).ifPresent(needs::add);
                node = inTurn(stmt, Kind.EFFECT, needs);
            } else if (load != null
                    && touched.size() == 1
                    && (own.isEmpty() || guardsLoads)
                    && load.address().memory().isGlobal()) {
                Expr guard = load.guard();
                for (Check check : own) {
                    guard = both(origin, guard, check.passes);
                }
                node = node(
                        new Stmt.Assign(
                                origin,
                                Stmts.targets(stmt).getFirst(),
                                new GuardedLoad(load.address(), guard).toExpr()),
                        Kind.LOAD,
                        needs);
            } else {
                own.forEach(check -> needs.add(check.node));
                boolean loads = Stmts.bodies(stmt).isEmpty() && GpuCosts.registers(whole) > 0;
                Kind asLoad = own.isEmpty() || guardsLoads ? Kind.LOAD : Kind.CHECKED_LOAD;
                node = stmt instanceof Stmt.Collective
                        ? inTurn(stmt, Kind.ARITHMETIC, needs)
                        : node(stmt, loads ? asLoad : Kind.ARITHMETIC, needs);
            }
            touched.forEach(
                    at -> accesses.add(new Access(node, at, entry.indices.get(at), written.contains(at.memory()))));
        }

        private boolean conflicts(Access earlier, Address at, @Nullable Polynomial index, boolean writes) {
            Memory other = earlier.address.memory();
            return (writes || earlier.writes)
                    && overlap.mayShare(other, at.memory())
                    && !(overlap.startTogether(other, at.memory())
                            && earlier.address.element() == at.element()
                            && index != null
                            && earlier.index != null
                            && index.isApartFrom(earlier.index));
        }

        /** Loads with the same guard can merge, so each guard has one name. */
        private Expr both(Origin origin, Expr guard, Expr passes) {
            Expr conjunction = Exprs.and(guard, passes);
            if (conjunction.equals(passes) || Exprs.reads(guard).anyMatch(Variable::isMutable)) {
                return conjunction;
            }
            return guards.computeIfAbsent(conjunction, _ -> define(origin, "safe", conjunction, Kind.ARITHMETIC));
        }

        private Expr define(Origin origin, String name, Expr value, Kind kind) {
            Variable variable = Variable.value(name, value.type());
            node(new Stmt.Assign(origin, variable, value), kind, new HashSet<>());
            return variable.read();
        }

        private Node inTurn(Stmt stmt, Kind kind, Set<Node> needs) {
            Optional.ofNullable(latest.get(kind)).ifPresent(needs::add);
            Node node = node(stmt, kind, needs);
            latest.put(kind, node);
            return node;
        }

        private Node node(Stmt stmt, Kind kind, Set<Node> needs) {
            List<Variable> reads = new ArrayList<>();
            Stmts.visit(List.of(stmt), each -> Stmts.visitReads(each, reads::add));
            Set<Variable> writes = Stmts.assigned(List.of(stmt));
            Consumer<Variable> followsWriter =
                    variable -> Optional.ofNullable(writers.get(variable)).ifPresent(needs::add);
            reads.forEach(followsWriter);
            writes.forEach(followsWriter);
            writes.forEach(variable -> needs.addAll(Objects.requireNonNullElse(readers.remove(variable), List.of())));
            Node node = new Node(stmt, kind, needs);
            reads.forEach(variable ->
                    readers.computeIfAbsent(variable, _ -> new ArrayList<>()).add(node));
            writes.forEach(variable -> writers.put(variable, node));
            nodes.add(node);
            return node;
        }

        /** Whether a check needs what a checked load gives, or holds only under a predicate, which its load then has anyway. */
        private boolean gainsByGuards() {
            Set<Expr> indices = new HashSet<>();
            Set<Variable> later = new HashSet<>();
            for (Entry entry : checked.isEmpty() ? List.<Entry>of() : entries) {
                List<Stmt> whole = List.of(entry.stmt);
                boolean waits = Stmts.walk(whole).flatMap(Stmts::reads).anyMatch(later::contains);
                if (Stmts.check(entry.stmt).isPresent()) {
                    if (waits || (checked.size() > 1 && ((Stmt.If) entry.stmt).condition() instanceof Expr.Select)) {
                        return true;
                    }
                    indices.addAll(entry.sources);
                } else if (waits || !Collections.disjoint(indices, entry.sources)) {
                    later.addAll(Stmts.assigned(whole));
                }
            }
            return false;
        }

        List<Stmt> ordered() {
            if (entries.isEmpty()) {
                return List.of();
            }
            boolean guardsLoads = gainsByGuards();
            entries.forEach(entry -> link(entry, guardsLoads));
            Set<Node> placed = new LinkedHashSet<>();
            nodes.stream()
                    .filter(node -> node.kind == Kind.LOAD)
                    .map(node -> node.depth)
                    .distinct()
                    .sorted()
                    .forEach(depth -> place(node -> node.kind == Kind.LOAD && node.depth == depth, placed));
            for (Kind kind : Kind.values()) {
                place(node -> node.kind == kind, placed);
            }
            List<Stmt> result = new ArrayList<>();
            List<Stmt> run = new ArrayList<>();
            for (Node node : placed) {
                if (node.kind != Kind.CHECK) {
                    behindOneBranch(run, result);
                }
                (node.kind == Kind.CHECK ? run : result).add(node.stmt);
            }
            behindOneBranch(run, result);
            return result;
        }

        /** The chosen nodes and all that they need, in their old order. */
        private void place(Predicate<Node> chosen, Set<Node> placed) {
            Set<Node> due = new HashSet<>();
            for (Node node : nodes.reversed()) {
                if (!placed.contains(node) && (chosen.test(node) || due.contains(node))) {
                    due.add(node);
                    due.addAll(node.needs);
                }
            }
            if (!due.isEmpty()) {
                nodes.stream().filter(due::contains).forEach(placed::add);
            }
        }
    }

    /** Moves the checks to the end of the result. */
    private static void behindOneBranch(List<Stmt> checks, List<Stmt> result) {
        if (checks.size() > 1) {
            Expr passes = checks.stream()
                    .map(check -> Exprs.not(((Stmt.If) check).condition()))
                    .reduce((a, b) -> Exprs.binary(Op.AND, a, b))
                    .orElseThrow();
            result.add(new Stmt.If(checks.getFirst().origin(), Exprs.not(passes), List.copyOf(checks), List.of()));
        } else {
            result.addAll(checks);
        }
        checks.clear();
    }
}
