package dev.weft.processor.analysis;

import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Folding;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Abstract interpretation: runs a kernel's items in step at compile time, with an interval for each whole number. An item
 * takes both arms of a branch that depends on arguments or memory. Loops run iteration by iteration, so that a counter
 * stays exact. Items go on past a fault. An analysis watches by overriding {@link #step} or {@link #evaluate}.
 */
class Rehearsal {
    /** How many iterations of a loop with no known end keep all their values: enough to see buffers take turns. */
    private static final int PATIENCE = 4;

    private final Map<Label, List<AbstractItem>> arrivals = new HashMap<>();
    private @Nullable Interval returned;
    private long effortLeft;

    /** The items that may go each way. One that may go both is in both. */
    record Fork(List<AbstractItem> taken, List<AbstractItem> notTaken, boolean decided) {}

    /** Ends a rehearsal early. */
    static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;

        Abandoned() {
            super(null, null, false, false);
        }
    }

    /** The effort is about the number of expressions that may be evaluated. */
    Rehearsal(long effort) {
        effortLeft = effort;
    }

    /** False if it was abandoned, or ran out of effort. */
    final boolean completes(List<Stmt> body, List<AbstractItem> items) {
        try {
            run(body, items);
            return true;
        } catch (Abandoned _) {
            return false;
        }
    }

    /** Changes the items, and returns those that may come out at the end. */
    final List<AbstractItem> run(List<Stmt> body, List<AbstractItem> items) {
        List<AbstractItem> going = items;
        for (int i = 0; i < body.size() && !going.isEmpty(); i++) {
            going = step(body.get(i), going);
        }
        return going;
    }

    List<AbstractItem> step(Stmt stmt, List<AbstractItem> items) {
        spend(items.size());
        return switch (stmt) {
            case Stmt.If branch -> {
                Fork fork = fork(branch.condition(), items);
                yield merge(run(branch.then(), fork.taken), run(branch.otherwise(), fork.notTaken));
            }
            case Stmt.Loop loop -> loop(loop, items);
            case Stmt.Block block -> arrive(block.label(), run(block.body(), items));
            case Stmt.Exit exit -> {
                arrivals.merge(exit.label(), items, this::merge);
                yield List.of();
            }
            case Stmt.Return exit -> {
                Interval value = evaluate(exit.value(), items.getFirst());
                returned = returned == null ? value : returned.union(value);
                yield List.of();
            }
            case Stmt.Assign assign -> {
                items.forEach(item -> item.assign(assign.target(), evaluate(assign.value(), item)));
                yield items;
            }
            default -> {
                List<Expr> operands = Stmts.operands(stmt);
                for (AbstractItem item : items) {
                    operands.forEach(operand -> evaluate(operand, item));
                    Stmts.targets(stmt).forEach(item::forget);
                }
                yield items;
            }
        };
    }

    /** Goes round until no item does, or all are as they have been before. */
    private List<AbstractItem> loop(Stmt.Loop loop, List<AbstractItem> entering) {
        List<Map<Integer, AbstractItem>> earlier = new ArrayList<>();
        List<AbstractItem> left = List.of();
        List<AbstractItem> items = entering;
        long longest = longest(loop);
        for (long work = 0; !items.isEmpty(); work += items.size()) {
            Fork fork = fork(loop.condition(), items);
            left = merge(left, fork.notTaken);
            items = run(loop.body(), fork.taken);
            boolean endless = !fork.decided || loop.condition().equals(Exprs.TRUE) || work > longest;
            if (endless && repeats(items, earlier)) {
                break;
            }
        }
        return arrive(loop.label(), left);
    }

    /** Iterations times items, after which a loop is treated as if it had no known end. */
    long longest(Stmt.Loop loop) {
        return 1 << 15;
    }

    /** Widens the items, so that they must come to repeat, and adds them to the earlier ones. */
    private boolean repeats(List<AbstractItem> items, List<Map<Integer, AbstractItem>> earlier) {
        Map<Integer, AbstractItem> now = new HashMap<>();
        for (AbstractItem item : items) {
            spend((long) item.weight() * (earlier.size() + 1));
            if (earlier.size() >= PATIENCE) {
                item.keepValuesOf(earlier.stream()
                        .flatMap(then -> Stream.ofNullable(then.get(item.index)))
                        .toList());
            }
            now.put(item.index, item.copy());
        }
        boolean repeats = earlier.stream()
                .anyMatch(then -> items.stream()
                        .allMatch(item ->
                                Stream.ofNullable(then.get(item.index)).anyMatch(before -> before.covers(item))));
        earlier.add(now);
        return repeats;
    }

    final Fork fork(Expr condition, List<AbstractItem> items) {
        List<AbstractItem> taken = new ArrayList<>();
        List<AbstractItem> notTaken = new ArrayList<>();
        for (AbstractItem item : items) {
            Interval truth = evaluate(condition, item);
            if (truth.isPoint()) {
                (truth.low() != 0 ? taken : notTaken).add(item);
            } else {
                spend(item.weight());
                taken.add(item);
                notTaken.add(item.copy());
            }
        }
        return new Fork(taken, notTaken, taken.size() + notTaken.size() == items.size());
    }

    /** The items, with those that jumped to the label. */
    final List<AbstractItem> arrive(Label label, List<AbstractItem> items) {
        return merge(items, Objects.requireNonNullElse(arrivals.remove(label), List.of()));
    }

    final List<AbstractItem> merge(List<AbstractItem> some, List<AbstractItem> others) {
        if (some.isEmpty() || others.isEmpty()) {
            return some.isEmpty() ? others : some;
        }
        spend(some.size() + others.size());
        Map<Integer, AbstractItem> merged = new TreeMap<>();
        Stream.concat(some.stream(), others.stream())
                .forEach(item -> merged.merge(item.index, item, AbstractItem::merge));
        return List.copyOf(merged.values());
    }

    /** Visits just the operands that the item may evaluate. A floating-point value may be anything. */
    Interval evaluate(Expr expr, AbstractItem item) {
        spend(1);
        Interval value = switch (expr) {
            case Expr.Constant constant -> Interval.of(constant.bits());
            case Expr.Read(Variable variable) -> item.of(variable);
            case Expr.Query query -> item.of(query);
            case Expr.Apply apply -> apply(apply, item);
            case Expr.Select select -> {
                Interval truth = evaluate(select.condition(), item);
                yield truth.isPoint()
                        ? evaluate(truth.low() != 0 ? select.ifTrue() : select.ifFalse(), item)
                        : evaluate(select.ifTrue(), item).union(evaluate(select.ifFalse(), item));
            }
            case Expr.Load(Address address) -> load(address, evaluate(address.index(), item), item);
            case Expr.Call call -> call(call, item);
        };
        return expr.type().isFloating() ? Interval.all(expr.type()) : value;
    }

    private Interval apply(Expr.Apply apply, AbstractItem item) {
        Interval first = evaluate(apply.first(), item);
        Interval last = first;
        for (int i = 1; i < apply.operands().size(); i++) {
            last = evaluate(apply.operands().get(i), item);
        }
        Type operands = apply.first().type();
        if (operands.isFloating() || apply.type().isFloating() || apply.op().is(Op.Trait.APPROXIMATE)) {
            return Interval.all(apply.type());
        }
        if (!first.isPoint() || !last.isPoint() || apply.op() == Op.CONVERT) {
            return Interval.of(apply.op(), apply.type(), first, last);
        }
        long bits = Folding.integer(apply.op(), operands, first.low(), last.low());
        return Interval.of(apply.type() == Type.INT ? (int) bits : bits);
    }

    /** Only tables have known contents. */
    Interval load(Address address, Interval index, AbstractItem item) {
        List<Expr.Constant> contents = address.memory().contents();
        return !address.memory().holdsRecords() && index.isPoint() && index.low() >= 0 && index.low() < contents.size()
                ? Interval.of(contents.get((int) index.low()).bits())
                : Interval.of(address.element());
    }

    private Interval call(Expr.Call call, AbstractItem item) {
        AbstractItem callee = item.callee();
        for (int i = 0; i < call.operands().size(); i++) {
            callee.assign(
                    call.routine().parameters().get(i), evaluate(call.operands().get(i), item));
        }
        if (call.routine().isOpaque()) {
            return Interval.all(call.type());
        }
        Interval outer = returned;
        returned = null;
        run(call.routine().body(), List.of(callee));
        Interval result = Objects.requireNonNullElse(returned, Interval.all(call.type()));
        returned = outer;
        return result;
    }

    private void spend(long effort) {
        effortLeft -= effort;
        if (effortLeft < 0) {
            throw new Abandoned();
        }
    }
}
