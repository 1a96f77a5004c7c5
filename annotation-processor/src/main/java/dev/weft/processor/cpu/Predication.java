package dev.weft.processor.cpu;

import dev.weft.processor.analysis.Liveness;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Flow;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets items run in lockstep. Where they would part ways, a mask says which are active, and the rest come along to no
 * effect: a store stands alone in an {@code if} on the mask, and an assignment keeps the old value if a waiting item
 * still needs it. So a counter that lives only inside a branch stays uniform. All may then take any branch that one takes.
 */
final class Predication {
    private final Liveness liveness;
    private final int largestUnskipped;

    // These grow until a pass over the kernel adds nothing.
    private final Set<Variable> varying = new HashSet<>();
    private final Set<Variable> blended = new HashSet<>();
    private final Set<Label> divergent = new HashSet<>();

    /**
     * The inside of a branch, a block or a loop.
     *
     * @param ownMask null if all that enter it stay together
     * @param awaited the variables that items will read when they become active again
     */
    private record Region(
            @Nullable Region outer,
            @Nullable Label label,
            @Nullable Variable ownMask,
            Set<Variable> awaited) {
        Expr mask() {
            return ownMask != null ? ownMask.read() : outer != null ? outer.mask() : Exprs.TRUE;
        }

        Region masked(@Nullable Label inner, Variable mask, Set<Variable> live) {
            Set<Variable> all = new HashSet<>(awaited);
            all.addAll(live);
            return new Region(this, inner, mask, all);
        }

        Region unmasked(Label inner) {
            return new Region(this, inner, null, awaited);
        }
    }

    private Predication(List<Stmt> body, int largestUnskipped) {
        this.liveness = new Liveness(body);
        this.largestUnskipped = largestUnskipped;
    }

    /** Takes a kernel whose only varying position is the local index, and whose only collectives are barriers. */
    static List<Stmt> apply(List<Stmt> body, CpuCosts costs) {
        Predication pass = new Predication(body, costs.unskippedOperations());
        List<Stmt> result;
        int known;
        do {
            known = pass.findings();
            result = pass.list(body, new Region(null, null, null, Set.of()));
        } while (pass.findings() > known);
        return Stmts.rename(
                result,
                pass.blended.stream()
                        .filter(variable -> !variable.isMutable())
                        .collect(Collectors.toMap(old -> old, old -> Variable.mutable(old.name(), old.type()))));
    }

    static boolean isEffect(Stmt stmt) {
        return stmt instanceof Stmt.Store || stmt instanceof Stmt.Atomic || stmt instanceof Stmt.Perform;
    }

    private int findings() {
        return varying.size() + blended.size() + divergent.size();
    }

    private boolean varies(Expr whole) {
        return whole.has(expr -> switch (expr) {
            case Expr.Read(Variable variable) -> varying.contains(variable);
            case Expr.Query query -> query.builtin() == Builtin.LOCAL_INDEX;
            case Expr.Load(Address at) -> at.memory().space() == Memory.Space.PRIVATE;
            default -> false;
        });
    }

    private boolean losesItems(Stmt stmt) {
        return !(stmt instanceof Stmt.Assign) && !Collections.disjoint(Flow.escapes(List.of(stmt)), divergent);
    }

    /** After each statement that items may leave by, there may be none left. */
    private List<Stmt> list(List<Stmt> body, Region region) {
        List<Stmt> result = new ArrayList<>();
        List<Stmt> run = new ArrayList<>();
        boolean mayBeEmpty = false;
        for (int i = 0; i < body.size(); i++) {
            run.addAll(statement(body.get(i), region));
            if (i == body.size() - 1 || losesItems(body.get(i))) {
                result.addAll(mayBeEmpty ? skippable(run, region.mask(), false) : run);
                run = new ArrayList<>();
                mayBeEmpty = true;
            }
        }
        return result;
    }

    /** A loop must be skipped if no item is active, since its bounds may then be anything. */
    private List<Stmt> skippable(List<Stmt> body, Expr mask, boolean isUsual) {
        long operations = Stmts.walk(body).mapToLong(this::vectorOperations).sum();
        boolean pays = Stmts.has(body, Stmt.Loop.class) || isRare(body) || (!isUsual && operations > largestUnskipped);
        return pays ? List.of(new Stmt.If(body.getFirst().origin(), mask, body, List.of())) : body;
    }

    /** An index does not count, since neighbours' indices are usually worked out once for all. */
    private long vectorOperations(Stmt stmt) {
        return switch (stmt) {
            case Stmt.Perform _ -> 0;
            case Stmt.Store store -> 1 + vectorOperations(store.value());
            default ->
                Stmts.operands(stmt).stream().mapToLong(this::vectorOperations).sum();
        };
    }

    private long vectorOperations(Expr expr) {
        if (expr.operands().isEmpty() || !varies(expr)) {
            return 0;
        }
        return 1
                + (expr instanceof Expr.Load
                        ? 0
                        : expr.operands().stream()
                                .mapToLong(this::vectorOperations)
                                .sum());
    }

    /** Whether it always calls a routine. Only cold ones are left. */
    private static boolean isRare(List<Stmt> body) {
        return body.stream()
                .anyMatch(stmt ->
                        stmt instanceof Stmt.Assign assign && assign.value().has(InlineCalls::isCall));
    }

    private List<Stmt> statement(Stmt stmt, Region region) {
        return switch (stmt) {
            case Stmt.Assign assign -> List.of(assign(assign, region));
            case Stmt.If branch when varies(branch.condition()) -> branch(branch, region);
            case Stmt.If branch -> List.of(Stmts.mapBodies(branch, body -> list(body, region)));
            case Stmt.Loop loop -> loop(loop, region);
            case Stmt.Block block -> block(block, region);
            case Stmt.Exit exit -> exit(exit, region);
            case Stmt.Atomic atomic when atomic.target() != null -> atomic(atomic, atomic.target(), region);
            default -> List.of(isEffect(stmt) ? masked(stmt, region) : stmt);
        };
    }

    private static Stmt masked(Stmt effect, Region region) {
        return region.mask().equals(Exprs.TRUE) ? effect : Stmts.when(effect.origin(), region.mask(), effect);
    }

    private Stmt assign(Stmt.Assign assign, Region region) {
        Variable target = assign.target();
        boolean isAwaited = region.awaited.contains(target);
        if (isAwaited || varies(assign.value())) {
            varying.add(target);
        }
        if (!isAwaited) {
            return assign;
        }
        blended.add(target);
        return new Stmt.Assign(assign.origin(), target, Exprs.select(region.mask(), assign.value(), target.read()));
    }

    private List<Stmt> atomic(Stmt.Atomic atomic, Variable target, Region region) {
        varying.add(target);
        Variable old = Variable.value("old", target.type());
        return List.of(
                masked(Stmts.mapTargets(atomic, _ -> old), region),
                assign(new Stmt.Assign(atomic.origin(), target, old.read()), region));
    }

    private List<Stmt> branch(Stmt.If branch, Region region) {
        Origin origin = branch.origin();
        Variable taken = Variable.mutable("taken", Type.BOOLEAN);
        Variable others = Variable.mutable("others", Type.BOOLEAN);
        List<Stmt> result = new ArrayList<>();
        result.add(new Stmt.Assign(origin, taken, Exprs.and(region.mask(), branch.condition())));
        if (!branch.otherwise().isEmpty()) {
            result.add(new Stmt.Assign(origin, others, Exprs.and(region.mask(), Exprs.not(taken.read()))));
        }
        Region then = region.masked(null, taken, liveness.beforeElse(branch));
        result.addAll(skippable(list(branch.then(), then), then.mask(), isRare(branch.otherwise())));
        Region otherwise =
                region.masked(null, others, Flow.completes(branch.then()) ? liveness.after(branch) : Set.of());
        result.addAll(skippable(list(branch.otherwise(), otherwise), otherwise.mask(), isRare(branch.then())));
        return result;
    }

    private List<Stmt> loop(Stmt.Loop loop, Region region) {
        Expr goesOn = loop.condition();
        if (!varies(goesOn) && !divergent.contains(loop.label())) {
            return List.of(loop.withCondition(losesItems(loop) ? Exprs.and(region.mask(), goesOn) : goesOn)
                    .withBody(list(loop.body(), region.unmasked(loop.label()))));
        }
        Variable looping = Variable.mutable("looping", Type.BOOLEAN);
        List<Stmt> body = list(loop.body(), region.masked(loop.label(), looping, liveness.after(loop)));
        body.add(new Stmt.Assign(loop.origin(), looping, Exprs.and(looping.read(), goesOn)));
        return List.of(
                new Stmt.Assign(loop.origin(), looping, Exprs.and(region.mask(), goesOn)),
                loop.withCondition(looping.read()).withBody(body));
    }

    private List<Stmt> block(Stmt.Block block, Region region) {
        if (!divergent.contains(block.label())) {
            return List.of(Stmts.mapBodies(block, body -> list(body, region.unmasked(block.label()))));
        }
        Variable staying = Variable.mutable("staying", Type.BOOLEAN);
        return Stmts.concat(
                List.of(new Stmt.Assign(block.origin(), staying, region.mask())),
                list(block.body(), region.masked(block.label(), staying, liveness.after(block))));
    }

    /** It stays a jump only if it leaves no item waiting on the way. Otherwise the active items leave each mask there. */
    private List<Stmt> exit(Stmt.Exit exit, Region region) {
        List<Variable> masks = new ArrayList<>();
        for (Region each = region; each != null; each = exit.label().equals(each.label) ? null : each.outer) {
            Stream.ofNullable(each.ownMask).forEach(masks::add);
        }
        if (masks.isEmpty()) {
            return List.of(exit);
        }
        divergent.add(exit.label());
        Expr stays = Exprs.not(region.mask());
        return masks.reversed().stream()
                .<Stmt>map(mask -> new Stmt.Assign(
                        exit.origin(),
                        mask,
                        mask.read().equals(region.mask()) ? Exprs.FALSE : Exprs.and(mask.read(), stays)))
                .toList();
    }
}
