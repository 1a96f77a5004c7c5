package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Signature;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Rehearses a kernel's shuffles in sub-groups of one width. A value is <em>stray</em> if it comes of a shuffle that
 * named a lane which is absent, or in another block of lanes. An item's facts are the variables that are not.
 */
final class ShuffleTrial extends Rehearsal {
    static final int WIDEST = 64;

    private static final int ITEMS = 2 * WIDEST;
    private static final long EFFORT = 2_000_000;

    private final Map<Variable, Integer> shuffled;
    private final int width;
    private final int block;
    private final int count;

    /** For each shuffle that ran, the fewest lanes in which it moves a value, and the first that needs so many. */
    final SortedMap<Integer, Origin> reaches = new TreeMap<>();
    /** The items that store, or otherwise act on, something that was shuffled. */
    final BitSet users = new BitSet();
    /** Those for which it may be stray. */
    final BitSet misled = new BitSet();

    /** The shuffles whose lanes could not be worked out. */
    final List<Stmt.Shuffle> unknown = new ArrayList<>();

    /** Whether it ran to its end, so that what it did not see does not happen. */
    final boolean finished;

    /** {@code shuffled} numbers the variables whose values may come of a shuffle. */
    ShuffleTrial(List<Stmt> body, Signature.Options options, Map<Variable, Integer> shuffled, int width, int block) {
        super(EFFORT);
        this.shuffled = shuffled;
        this.width = width;
        this.block = block;
        List<Integer> shape = options.groupSize().isEmpty() ? List.of(ITEMS, 1, 1) : options.groupSize();
        List<AbstractItem> items = AbstractItem.group(options, shape, width, ITEMS);
        count = items.size();
        items.forEach(item -> item.facts.set(0, shuffled.size()));
        finished = completes(body, items);
    }

    boolean isClean() {
        return finished && misled.isEmpty();
    }

    @Override
    List<AbstractItem> step(Stmt stmt, List<AbstractItem> items) {
        if (stmt instanceof Stmt.Shuffle shuffle) {
            shuffle(shuffle, items);
        } else if (stmt instanceof Stmt.Assign assign) {
            Integer fact = shuffled.get(assign.target());
            if (fact != null) {
                items.forEach(item -> item.facts.set(fact, !isStray(assign.value(), item)));
            }
        } else if (Stmts.reads(stmt).anyMatch(shuffled::containsKey)) {
            List<Expr> operands = Stmts.operands(stmt);
            for (AbstractItem item : items) {
                users.set(item.index);
                if (operands.stream().anyMatch(operand -> isStray(operand, item))) {
                    misled.set(item.index);
                }
            }
        }
        return super.step(stmt, items);
    }

    /** Effort is kept for the loops that shuffle, none of which needs more iterations than there are lanes. */
    @Override
    long longest(Stmt.Loop loop) {
        return Stmts.has(loop.body(), Stmt.Shuffle.class) ? (long) WIDEST * count : 0;
    }

    private void shuffle(Stmt.Shuffle shuffle, List<AbstractItem> items) {
        BitSet strays = new BitSet();
        items.forEach(item -> strays.set(item.index, isStray(shuffle.value(), item)));
        List<Interval> sources =
                items.stream().map(item -> evaluate(shuffle.lane(), item)).toList();
        boolean alike = sources.stream().distinct().count() == 1;
        int reach = Integer.MAX_VALUE;
        for (int i = 0; i < items.size(); i++) {
            AbstractItem item = items.get(i);
            Interval from = sources.get(i);
            int lane = item.index % width;
            int first = item.index - lane;
            Interval live = new Interval(0, Math.min(width, count - first) - 1);
            // A lane that is picked at run time says something only if it is masked, as in n & 31.
            boolean known = from.isPoint() || new Interval(0, WIDEST / 2 - 1).contains(from);
            boolean hits =
                    live.contains(from) && from.low() / block == lane / block && from.high() / block == lane / block;
            boolean stray = known && (!hits || strays.get(first + (int) from.low()));
            item.facts.set(Objects.requireNonNull(shuffled.get(shuffle.target())), !stray);
            if (known && live.contains(from) && (alike || from.high() != lane)) {
                reach = Math.min(reach, Integer.highestOneBit(2 * Math.max(lane, (int) from.high()) + 1));
            }
        }
        if (reach != Integer.MAX_VALUE) {
            reaches.putIfAbsent(reach, shuffle.origin());
        }
        if (sources.stream().anyMatch(from -> !from.isPoint())) {
            unknown.add(shuffle);
        }
    }

    private boolean isStray(Expr expr, AbstractItem item) {
        if (expr instanceof Expr.Read(Variable variable)) {
            Integer fact = shuffled.get(variable);
            return fact != null && !item.facts.get(fact);
        }
        if (expr instanceof Expr.Select select) {
            Interval truth = evaluate(select.condition(), item);
            if (truth.isPoint()) {
                return isStray(truth.low() != 0 ? select.ifTrue() : select.ifFalse(), item);
            }
        }
        return expr.operands().stream().anyMatch(operand -> isStray(operand, item));
    }
}
