package dev.weft.processor.version;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import java.util.LinkedHashSet;
import java.util.Set;

/** Conditions on the numbers of a launch, all of which must hold. */
record Preconditions(Set<Expr> conditions) {
    static final Preconditions NONE = new Preconditions(Set.of());

    static Preconditions that(Expr condition) {
        return condition.equals(Exprs.TRUE) ? NONE : new Preconditions(Set.of(condition));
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
        Set<Expr> both = new LinkedHashSet<>(conditions);
        both.addAll(other.conditions);
        return new Preconditions(both);
    }

    Preconditions without(Preconditions other) {
        Set<Expr> rest = new LinkedHashSet<>(conditions);
        rest.removeAll(other.conditions);
        return new Preconditions(rest);
    }

    Preconditions onlyIf(Expr condition) {
        return conditions.stream()
                .map(demand -> that(Exprs.or(Exprs.not(condition), demand)))
                .reduce(NONE, Preconditions::and);
    }

    boolean arePossible() {
        return !conditions.contains(Exprs.FALSE);
    }
}
