package dev.weft.processor.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks and rewrites statements, so that a pass names only those that it cares about. */
public final class Stmts {
    private Stmts() {}

    /** The expressions of the statement itself, not those of the statements inside it. An address's index comes first. */
    public static List<Expr> operands(Stmt stmt) {
        return switch (stmt) {
            // The commonest are spared a copy.
            case Stmt.Assign assign -> List.of(assign.value());
            case Stmt.If branch -> List.of(branch.condition());
            case Stmt.Store store -> List.of(store.address().index(), store.value());
            case Stmt.Loop loop -> List.of(loop.condition());
            case Stmt.Block _, Stmt.Exit _, Stmt.Barrier _ -> List.of();
            default -> {
                List<Expr> operands = new ArrayList<>();
                mapOperands(stmt, operand -> {
                    operands.add(operand);
                    return operand;
                });
                yield operands;
            }
        };
    }

    public static Stmt mapOperands(Stmt stmt, UnaryOperator<Expr> mapper) {
        Origin at = stmt.origin();
        return switch (stmt) {
            case Stmt.Assign s -> new Stmt.Assign(at, s.target(), mapper.apply(s.value()));
            case Stmt.Store s -> new Stmt.Store(at, mapIndex(s.address(), mapper), mapper.apply(s.value()));
            case Stmt.LoadVector s -> new Stmt.LoadVector(at, s.targets(), mapIndex(s.address(), mapper));
            case Stmt.StoreVector s ->
                new Stmt.StoreVector(at, mapIndex(s.address(), mapper), mapAll(s.values(), mapper));
            case Stmt.Atomic s ->
                new Stmt.Atomic(at, s.target(), s.op(), mapIndex(s.address(), mapper), mapAll(s.operands(), mapper));
            case Stmt.Agree s -> new Stmt.Agree(at, s.operation(), s.scope(), mapper.apply(s.value()));
            case Stmt.Shuffle s ->
                new Stmt.Shuffle(
                        at, s.operation(), s.target(), mapper.apply(s.value()), mapper.apply(s.lane()), s.uniform());
            case Stmt.Ballot s -> new Stmt.Ballot(at, s.operation(), s.target(), mapper.apply(s.condition()));
            case Stmt.SumLanes s -> new Stmt.SumLanes(at, s.target(), mapper.apply(s.value()));
            case Stmt.Perform s -> new Stmt.Perform(at, mapper.apply(s.call()));
            case Stmt.Intrinsic s -> new Stmt.Intrinsic(at, s.instruction(), s.targets(), mapAll(s.operands(), mapper));
            case Stmt.Tile s ->
                s.with(
                        s.target(),
                        s.address() == null ? null : mapIndex(s.address(), mapper),
                        mapAll(s.operands(), mapper));
            case Stmt.Fault s ->
                new Stmt.Fault(
                        at,
                        s.site(),
                        mapper.apply(s.item()),
                        mapper.apply(s.value()),
                        mapper.apply(s.limit()),
                        s.resumes());
            case Stmt.Print s -> new Stmt.Print(at, s.site(), mapper.apply(s.item()), mapAll(s.arguments(), mapper));
            case Stmt.Return s -> new Stmt.Return(at, mapper.apply(s.value()));
            case Stmt.If s -> new Stmt.If(at, mapper.apply(s.condition()), s.then(), s.otherwise());
            case Stmt.Loop s ->
                new Stmt.Loop(at, s.label(), mapper.apply(s.condition()), s.body(), s.hint(), s.brief());
            case Stmt.Fence _, Stmt.Barrier _, Stmt.Poll _, Stmt.Block _, Stmt.Exit _, Stmt.Section _ -> stmt;
        };
    }

    private static Address mapIndex(Address address, UnaryOperator<Expr> mapper) {
        return address.at(mapper.apply(address.index()));
    }

    private static List<Expr> mapAll(List<Expr> operands, UnaryOperator<Expr> mapper) {
        return operands.stream().map(mapper).toList();
    }

    public static List<List<Stmt>> bodies(Stmt stmt) {
        return switch (stmt) {
            case Stmt.If s -> List.of(s.then(), s.otherwise());
            case Stmt.Loop s -> List.of(s.body());
            case Stmt.Block s -> List.of(s.body());
            case Stmt.Section s -> List.of(s.body());
            case Stmt.Tile s -> List.of(s.lambda());
            default -> List.of();
        };
    }

    public static Stmt mapBodies(Stmt stmt, UnaryOperator<List<Stmt>> mapper) {
        return switch (stmt) {
            case Stmt.If s ->
                new Stmt.If(s.origin(), s.condition(), mapper.apply(s.then()), mapper.apply(s.otherwise()));
            case Stmt.Loop s -> s.withBody(mapper.apply(s.body()));
            case Stmt.Block s -> new Stmt.Block(s.origin(), s.label(), mapper.apply(s.body()));
            case Stmt.Section s -> new Stmt.Section(s.origin(), s.repeat(), mapper.apply(s.body()));
            case Stmt.Tile s -> s.withLambda(mapper.apply(s.lambda()));
            default -> stmt;
        };
    }

    /** The variables that the statement itself assigns. */
    public static List<Variable> targets(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Assign s -> List.of(s.target());
            case Stmt.LoadVector s -> s.targets();
            case Stmt.Atomic s -> Stream.ofNullable(s.target()).toList();
            case Stmt.Poll s -> Stream.ofNullable(s.target()).toList();
            case Stmt.Shuffle s -> List.of(s.target());
            case Stmt.Ballot s -> List.of(s.target());
            case Stmt.SumLanes s -> List.of(s.target());
            case Stmt.Intrinsic s -> s.targets();
            case Stmt.Tile s -> Stream.ofNullable(s.target()).toList();
            default -> List.of();
        };
    }

    /** The same statement, with other {@link #targets}. */
    public static Stmt mapTargets(Stmt stmt, UnaryOperator<Variable> mapper) {
        Origin at = stmt.origin();
        List<Variable> all = targets(stmt).stream().map(mapper).toList();
        if (all.isEmpty()) {
            return stmt;
        }
        Variable target = all.getFirst();
        return switch (stmt) {
            case Stmt.Assign s -> new Stmt.Assign(at, target, s.value());
            case Stmt.LoadVector s -> new Stmt.LoadVector(at, all, s.address());
            case Stmt.Atomic s -> new Stmt.Atomic(at, target, s.op(), s.address(), s.operands());
            case Stmt.Poll _ -> new Stmt.Poll(at, target);
            case Stmt.Shuffle s -> new Stmt.Shuffle(at, s.operation(), target, s.value(), s.lane(), s.uniform());
            case Stmt.Ballot s -> new Stmt.Ballot(at, s.operation(), target, s.condition());
            case Stmt.SumLanes s -> new Stmt.SumLanes(at, target, s.value());
            case Stmt.Intrinsic s -> new Stmt.Intrinsic(at, s.instruction(), all, s.operands());
            case Stmt.Tile s -> s.with(target, s.address(), s.operands());
            default -> throw new IllegalArgumentException(stmt + " has no target");
        };
    }

    /** The variables that the statement itself reads. */
    public static Stream<Variable> reads(Stmt stmt) {
        List<Variable> all = new ArrayList<>();
        visitReads(stmt, all::add);
        return all.stream();
    }

    /** As {@link #reads}. The visitors here are for what runs on every statement, where a stream each costs too much. */
    public static void visitReads(Stmt stmt, Consumer<Variable> visitor) {
        visitOperands(stmt, expr -> {
            if (expr instanceof Expr.Read(Variable variable)) {
                visitor.accept(variable);
            }
        });
    }

    /** Each of its {@link #operands}, and all expressions inside those. */
    public static void visitOperands(Stmt stmt, Consumer<Expr> visitor) {
        if (stmt instanceof Stmt.Assign assign) {
            assign.value().visit(visitor);
        } else {
            for (Expr operand : operands(stmt)) {
                operand.visit(visitor);
            }
        }
    }

    /** What the statement accesses other than through a {@link Expr.Load}. */
    public static Optional<Address> address(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Store s -> Optional.of(s.address());
            case Stmt.LoadVector s -> Optional.of(s.address());
            case Stmt.StoreVector s -> Optional.of(s.address());
            case Stmt.Atomic s -> Optional.of(s.address());
            case Stmt.Tile s -> Optional.ofNullable(s.address());
            default -> Optional.empty();
        };
    }

    /** The same statement, with another {@link #address}. */
    public static Stmt withAddress(Stmt stmt, Address other) {
        return switch (stmt) {
            case Stmt.Store s -> new Stmt.Store(s.origin(), other, s.value());
            case Stmt.LoadVector s -> new Stmt.LoadVector(s.origin(), s.targets(), other);
            case Stmt.StoreVector s -> new Stmt.StoreVector(s.origin(), other, s.values());
            case Stmt.Atomic s -> new Stmt.Atomic(s.origin(), s.target(), s.op(), other, s.operands());
            case Stmt.Tile s -> s.with(s.target(), other, s.operands());
            default -> throw new IllegalArgumentException(stmt + " has no address");
        };
    }

    /** Every place that the statement itself touches. */
    public static Stream<Address> addresses(Stmt stmt) {
        List<Address> all = new ArrayList<>();
        visitAddresses(stmt, all::add);
        return all.stream();
    }

    /** As {@link #addresses}. */
    public static void visitAddresses(Stmt stmt, Consumer<Address> visitor) {
        address(stmt).ifPresent(visitor);
        visitOperands(stmt, expr -> {
            if (expr instanceof Expr.Load(Address at)) {
                visitor.accept(at);
            }
        });
    }

    public static Stream<Memory> memories(Stmt stmt) {
        List<Memory> all = new ArrayList<>();
        visitMemories(stmt, all::add);
        return all.stream();
    }

    public static void visitMemories(Stmt stmt, Consumer<Memory> visitor) {
        if (stmt instanceof Stmt.Intrinsic s) {
            s.instruction().memories().forEach(visitor);
        }
        visitAddresses(stmt, at -> visitor.accept(at.memory()));
    }

    /** All statements, nested ones too, in the order of the text. */
    public static Stream<Stmt> walk(List<Stmt> body) {
        List<Stmt> all = new ArrayList<>();
        visit(body, all::add);
        return all.stream();
    }

    public static <S extends Stmt> Stream<S> walk(List<Stmt> body, Class<S> kind) {
        return walk(body).filter(kind::isInstance).map(kind::cast);
    }

    /** As {@link #walk}. */
    public static void visit(List<Stmt> body, Consumer<Stmt> visitor) {
        for (int i = 0; i < body.size(); i++) {
            Stmt stmt = body.get(i);
            visitor.accept(stmt);
            if (stmt instanceof Stmt.If branch) {
                visit(branch.then(), visitor);
                visit(branch.otherwise(), visitor);
            } else if (!(stmt instanceof Stmt.Assign)) {
                for (List<Stmt> inner : bodies(stmt)) {
                    visit(inner, visitor);
                }
            }
        }
    }

    /** All expressions, nested ones too, of all statements. */
    public static Stream<Expr> expressions(List<Stmt> body) {
        List<Expr> all = new ArrayList<>();
        visitExpressions(body, all::add);
        return all.stream();
    }

    /** As {@link #expressions}. */
    public static void visitExpressions(List<Stmt> body, Consumer<Expr> visitor) {
        visit(body, stmt -> visitOperands(stmt, visitor));
    }

    /** In expressions. */
    public static long size(List<Stmt> body) {
        return expressions(body).count();
    }

    public static boolean has(List<Stmt> body, Class<? extends Stmt> kind) {
        return walk(body).anyMatch(kind::isInstance);
    }

    /** Replaces each statement with any number, those inside it first. */
    public static List<Stmt> rewrite(List<Stmt> body, Function<Stmt, List<Stmt>> rule) {
        List<Stmt> result = new ArrayList<>();
        for (Stmt stmt : body) {
            result.addAll(rule.apply(mapBodies(stmt, inner -> rewrite(inner, rule))));
        }
        return result;
    }

    /** Applies {@link Expr#rewrite} to every expression. */
    public static List<Stmt> rewriteExpressions(List<Stmt> body, UnaryOperator<Expr> rule) {
        UnaryOperator<Expr> mapper = operand -> operand.rewrite(rule);
        return map(body, stmt -> mapOperands(stmt, mapper));
    }

    /** As {@link #rewrite}, one for one. */
    public static List<Stmt> map(List<Stmt> body, UnaryOperator<Stmt> rule) {
        List<Stmt> result = new ArrayList<>(body.size());
        for (Stmt stmt : body) {
            result.add(rule.apply(stmt instanceof Stmt.Assign ? stmt : mapBodies(stmt, inner -> map(inner, rule))));
        }
        return result;
    }

    public static List<Stmt> without(List<Stmt> body, Predicate<Stmt> unwanted) {
        return rewrite(body, stmt -> unwanted.test(stmt) ? List.of() : List.of(stmt));
    }

    /** Moves every access. The rule may meet its own result. */
    public static List<Stmt> mapAddresses(List<Stmt> body, UnaryOperator<Address> rule) {
        return map(
                rewriteExpressions(
                        body, expr -> expr instanceof Expr.Load(Address at) ? new Expr.Load(rule.apply(at)) : expr),
                stmt -> address(stmt)
                        .map(at -> withAddress(stmt, rule.apply(at)))
                        .orElse(stmt));
    }

    /** The statements with labels of their own, and other variables wherever they read or assign these. */
    public static List<Stmt> rename(List<Stmt> body, Map<Variable, Variable> names) {
        UnaryOperator<Variable> own = variable -> names.getOrDefault(variable, variable);
        Map<Label, Label> labels = new HashMap<>();
        visit(body, stmt -> Flow.label(stmt).ifPresent(old -> labels.put(old, new Label(old.name()))));
        UnaryOperator<Label> fresh = label -> labels.getOrDefault(label, label);
        return map(body, stmt -> switch (mapOperands(
                stmt, operand -> operand.substitute(read -> own.apply(read).read()))) {
            case Stmt.Loop s ->
                new Stmt.Loop(s.origin(), fresh.apply(s.label()), s.condition(), s.body(), s.hint(), s.brief());
            case Stmt.Block s -> new Stmt.Block(s.origin(), fresh.apply(s.label()), s.body());
            case Stmt.Exit s -> new Stmt.Exit(s.origin(), fresh.apply(s.label()));
            // These have nothing to map, and no statement may stand in two places.
            case Stmt.Barrier s -> new Stmt.Barrier(s.origin(), s.operation(), s.scope());
            case Stmt.Fence s -> new Stmt.Fence(s.origin());
            case Stmt.Poll s when s.target() == null -> new Stmt.Poll(s.origin(), null);
            case Stmt other -> mapTargets(other, own);
        });
    }

    /** As {@link #rename}, and the other values that it defines are its own too, so it may stand beside the original. */
    public static List<Stmt> duplicate(List<Stmt> body, Map<Variable, Variable> names) {
        Map<Variable, Variable> all = new HashMap<>(names);
        assigned(body).stream().filter(old -> !old.isMutable()).forEach(old -> all.putIfAbsent(old, old.another()));
        return rename(body, all);
    }

    /** Sends the jumps to one label to another. */
    public static List<Stmt> retarget(List<Stmt> body, Label from, Label to) {
        return map(body, stmt -> Flow.isExit(stmt, from) ? new Stmt.Exit(stmt.origin(), to) : stmt);
    }

    /** Two statements that read alike are still two. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean same(@Nullable Stmt one, Stmt other) {
        return one == other;
    }

    public static boolean is(TileOp op, Stmt stmt) {
        return stmt instanceof Stmt.Tile tile && tile.op() == op;
    }

    public static boolean isGroupBarrier(Stmt stmt) {
        return stmt instanceof Stmt.Barrier barrier && barrier.scope() == Scope.GROUP;
    }

    /** The fault, if the statement is an {@code if} around nothing else. */
    public static Optional<Stmt.Fault> check(Stmt stmt) {
        return stmt instanceof Stmt.If branch
                        && branch.otherwise().isEmpty()
                        && branch.then().size() == 1
                        && branch.then().getFirst() instanceof Stmt.Fault fault
                ? Optional.of(fault)
                : Optional.empty();
    }

    /** Whether it is a check of an index, which nothing relies on but the access that has that index. */
    public static boolean isIndexCheck(Stmt stmt) {
        return check(stmt)
                .map(fault -> fault.site().kind())
                .filter(FaultSite.Kind::isOfIndex)
                .isPresent();
    }

    /** Whether it changes memory, and gives the item nothing and orders nothing. */
    public static boolean isPlainWrite(Stmt stmt) {
        return stmt instanceof Stmt.Store
                || stmt instanceof Stmt.StoreVector
                || (stmt instanceof Stmt.Atomic atomic
                        && atomic.target() == null
                        && atomic.op().isRelaxed());
    }

    /** The variables that the statements assign, in order. */
    public static Set<Variable> assigned(List<Stmt> body) {
        Set<Variable> variables = new LinkedHashSet<>();
        visit(body, stmt -> {
            if (stmt instanceof Stmt.Assign assign) {
                variables.add(assign.target());
            } else {
                variables.addAll(targets(stmt));
            }
        });
        return variables;
    }

    /** Those of them that may have had a value before. */
    public static Set<Variable> reassigned(List<Stmt> body) {
        Set<Variable> variables = assigned(body);
        variables.removeIf(variable -> !variable.isMutable());
        return variables;
    }

    /** For each variable, the statements that assign it. */
    public static Map<Variable, List<Stmt>> assignments(List<Stmt> body) {
        Map<Variable, List<Stmt>> places = new LinkedHashMap<>();
        visit(
                body,
                stmt -> targets(stmt)
                        .forEach(target -> places.computeIfAbsent(target, _ -> new ArrayList<>())
                                .add(stmt)));
        return places;
    }

    /** Adds a statement that gives the value a name, and returns what reads it. */
    public static Expr define(List<Stmt> body, Origin origin, String name, Expr value) {
        Variable variable = Variable.value(name, value.type());
        body.add(new Stmt.Assign(origin, variable, value));
        return variable.read();
    }

    /** As {@link #define}, unless the value is a constant, a question or a name that will keep its meaning. */
    public static Expr hold(List<Stmt> body, Origin origin, String name, Expr value) {
        boolean lasts = value instanceof Expr.Read(Variable variable)
                ? !variable.isMutable()
                : value instanceof Expr.Constant || value instanceof Expr.Query;
        return lasts ? value : define(body, origin, name, value);
    }

    public static Stmt when(Origin origin, Expr condition, Stmt... then) {
        return new Stmt.If(origin, condition, List.of(then), List.of());
    }

    public static List<Stmt> concat(List<Stmt> first, List<Stmt> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
