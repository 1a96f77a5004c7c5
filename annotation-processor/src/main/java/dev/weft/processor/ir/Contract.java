package dev.weft.processor.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What passes have come to ask of whoever runs a kernel.
 *
 * @param guard what the host must find true of a launch. Only a twin has one. It ensures that every coordinate fits an
 *     {@code int}, the padding's included
 * @param itemsPerThread how many items of a row one thread runs. The x coordinate then numbers the threads
 * @param needsDisjointArrays whether an array that is written may overlap no other
 * @param from the first x of a row that may be run
 * @param to the x after the last
 */
public record Contract(@Nullable Guard guard, int itemsPerThread, boolean needsDisjointArrays, Expr from, Expr to) {
    public static final Contract NONE = new Contract(null, 1, false, Exprs.ofLong(0), Exprs.ofLong(Long.MAX_VALUE));

    /** A guard leaves room for the padding of so many. */
    public static final int MOST_ITEMS_PER_THREAD = 4;

    /**
     * A test on the numbers of a launch. Its arithmetic never throws, and wraps only in a launch that fails the test.
     *
     * @param terms what the conditions share, each after those that it reads
     */
    public record Guard(List<Stmt.Assign> terms, List<Expr> conditions) {}

    public Contract guardedBy(Guard test) {
        return new Contract(test, itemsPerThread, needsDisjointArrays, from, to);
    }

    public Contract inThreadsOf(int items, boolean disjoint) {
        return new Contract(guard, items, disjoint, from, to);
    }

    public Contract between(Expr first, Expr end) {
        return new Contract(guard, itemsPerThread, needsDisjointArrays, first, end);
    }
}
