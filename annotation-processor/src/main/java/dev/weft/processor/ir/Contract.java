package dev.weft.processor.ir;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What passes have come to ask of whoever runs a kernel.
 *
 * @param guard what the host must find true of a launch. Only a twin has one. It ensures that every coordinate fits an
 *     {@code int}, the padding's included, and that no array has more than {@link #LARGEST_INDEX} fields
 * @param from the first x of a row that may be run
 * @param to the x after the last
 */
public record Contract(@Nullable Guard guard, Items items, Overlap overlap, Expr from, Expr to) {
    public static final Contract NONE =
            new Contract(null, Items.ONE, Overlap.ANY, Exprs.ofLong(0), Exprs.ofLong(Long.MAX_VALUE));

    /** The most by which one index is worked out from another, by a constant. */
    public static final int LARGEST_OFFSET = 1 << 24;

    /** In a twin. It leaves room for such offsets. */
    public static final int LARGEST_INDEX = Integer.MAX_VALUE - LARGEST_OFFSET;

    /**
     * A test on the numbers of a launch. Its arithmetic never throws, and wraps only in a launch that fails the test.
     *
     * @param terms what the conditions share, each after those that it reads
     */
    public record Guard(List<Stmt.Assign> terms, List<Expr> conditions) {
        /** Without the conditions that are met, and the terms that no other needs. */
        public Guard without(Collection<Expr> met) {
            List<Expr> rest = conditions.stream()
                    .filter(condition -> !met.contains(condition))
                    .toList();
            Set<Variable> needed = rest.stream().flatMap(Exprs::reads).collect(Collectors.toCollection(HashSet::new));
            List<Stmt.Assign> kept = new ArrayList<>();
            for (Stmt.Assign term : terms.reversed()) {
                if (needed.contains(term.target())) {
                    Exprs.reads(term.value()).forEach(needed::add);
                    kept.add(term);
                }
            }
            return new Guard(kept.reversed(), rest);
        }
    }

    /**
     * The neighbouring items that one thread runs. The coordinate on that axis then numbers the threads.
     *
     * @param needThreads whether they are slower than single items unless the launch still has threads enough to fill the
     *     device
     */
    public record Items(int count, int axis, boolean needThreads) {
        public static final Items ONE = new Items(1, 0, false);

        /** A guard leaves room for the padding of so many. */
        public static final int MOST = 16;
    }

    public Contract guardedBy(Guard test) {
        return new Contract(test, items, overlap, from, to);
    }

    public Contract inThreadsOf(Items other) {
        return new Contract(guard, other, overlap, from, to);
    }

    public Contract given(Overlap other) {
        return new Contract(guard, items, other, from, to);
    }

    public Contract between(Expr first, Expr end) {
        return new Contract(guard, items, overlap, first, end);
    }
}
