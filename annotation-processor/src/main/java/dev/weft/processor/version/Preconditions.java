package dev.weft.processor.version;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Conditions on the numbers of a launch, all of which must hold. Most are joined and never looked at, so joining is lazy. */
final class Preconditions {
    static final Preconditions NONE = new Preconditions(List.of(), List.of());

    private final List<Expr> own;
    private final List<Preconditions> parts;
    private final boolean arePossible;

    private Preconditions(List<Expr> own, List<Preconditions> parts) {
        this.own = own;
        this.parts = parts;
        boolean possible = !own.contains(Exprs.FALSE);
        for (Preconditions part : parts) {
            possible &= part.arePossible;
        }
        arePossible = possible;
    }

    static Preconditions that(Expr condition) {
        return condition.equals(Exprs.TRUE) ? NONE : of(List.of(condition));
    }

    static Preconditions of(Collection<Expr> conditions) {
        return new Preconditions(List.copyOf(conditions), List.of());
    }

    static Preconditions that(Expr left, Op comparison, Expr right) {
        return that(Exprs.binary(comparison, left, right));
    }

    static Preconditions atLeast(long least, Expr value) {
        return that(value, Op.GREATER_OR_EQUAL, Exprs.ofLong(least));
    }

    static Preconditions fitsInt(Expr value) {
        Expr truncated = value.toInt().toLong();
        return truncated.equals(value) ? NONE : that(value, Op.EQUAL, truncated);
    }

    Preconditions and(Preconditions other) {
        if (equals(NONE) || other.equals(NONE)) {
            return equals(NONE) ? other : this;
        }
        return new Preconditions(List.of(), List.of(this, other));
    }

    Preconditions onlyIf(Expr condition) {
        return of(conditions().stream()
                .map(demand -> Exprs.or(Exprs.not(condition), demand))
                .filter(demand -> !demand.equals(Exprs.TRUE))
                .toList());
    }

    boolean arePossible() {
        return arePossible;
    }

    Set<Expr> conditions() {
        Set<Expr> all = new LinkedHashSet<>();
        Set<Preconditions> seen = new HashSet<>();
        Deque<Preconditions> pending = new ArrayDeque<>(List.of(this));
        while (!pending.isEmpty()) {
            Preconditions next = pending.pop();
            if (seen.add(next)) {
                all.addAll(next.own);
                next.parts.reversed().forEach(pending::push);
            }
        }
        return all;
    }
}
