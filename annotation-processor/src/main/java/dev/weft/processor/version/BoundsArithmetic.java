package dev.weft.processor.version;

import dev.weft.processor.analysis.Bisection;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Interval arithmetic, written out for the host to do. Every result is demanded to fit an {@code int}, so the host's
 * {@code long}s cannot wrap, and neither can the kernel's own arithmetic.
 *
 * <p>One failed demand costs a launch its whole shortcut. So what intervals would overestimate gets no bounds at all,
 * and keeps its check.
 */
record BoundsArithmetic(HostTerms terms) {
    /** An odd factor above this is a hash's, which is meant to wrap. */
    private static final int LARGEST_ODD_FACTOR = 1 << 20;

    /** Of a constant, an argument or a size of the range. */
    Optional<Bounds> known(Expr value) {
        Expr wide = value.toLong();
        return new Bounds(wide, wide, value.toInt(), Preconditions.fitsInt(wide)).ifPossible();
    }

    Optional<Bounds> apply(Op op, Bounds a, Bounds b) {
        return switch (op.wrapping()) {
            case ADD -> fitting(combine(Op.ADD_EXACT, a, b, b.low(), b.high()));
            case SUBTRACT -> fitting(combine(Op.SUBTRACT_EXACT, a, b, b.high(), b.low()));
            case MULTIPLY -> rank(a) > rank(b) ? multiply(b, a) : multiply(a, b);
            case DIVIDE -> dividing(op, a, b, combine(op, a, b, divisor(b.high()), divisor(b.low())));
            case REMAINDER ->
                dividing(
                        op,
                        a,
                        b,
                        a.isPoint() && b.isPoint()
                                ? combine(op, a, b, divisor(b.low()), divisor(b.low()))
                                : result(
                                        op,
                                        a,
                                        b,
                                        Exprs.ofLong(0),
                                        terms.of(Op.MIN, a.high(), terms.of(Op.SUBTRACT, b.high(), 1))));
            case MIN, MAX -> Optional.of(combine(op, a, b, b.low(), b.high()));
            case AND -> mask(a, b);
            case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> shift(op, a, b);
            default -> Optional.empty();
        };
    }

    /** A value that is one of the two. */
    Bounds union(Bounds a, Bounds b) {
        return a.between(terms.of(Op.MIN, a.low(), b.low()), terms.of(Op.MAX, a.high(), b.high()))
                .given(b.demands());
    }

    /** A value that is the one or the other, as the host can tell. */
    Bounds choice(HostPredicate test, Bounds a, Bounds b) {
        Expr holds = test.condition();
        return new Bounds(
                terms.named(Exprs.select(holds, a.low(), b.low())),
                terms.named(Exprs.select(holds, a.high(), b.high())),
                a.asInt(),
                test.demands().and(a.demands()).and(b.demands()));
    }

    /** Of a table's elements, at the indices that there may be. */
    Optional<Bounds> element(List<Expr.Constant> table, Bounds index) {
        if (table.isEmpty() || table.stream().anyMatch(element -> element.bits() != (int) element.bits())) {
            return Optional.empty();
        }
        LongSummaryStatistics all =
                table.stream().mapToLong(Expr.Constant::bits).summaryStatistics();
        Expr low = Exprs.ofLong(all.getMax());
        Expr high = Exprs.ofLong(all.getMin());
        for (int i = 0; i < table.size(); i++) {
            Expr isReached =
                    Exprs.and(index.low().is(Op.LESS_OR_EQUAL, i), index.high().is(Op.GREATER_OR_EQUAL, i));
            low = terms.named(
                    Exprs.select(isReached, terms.of(Op.MIN, low, table.get(i).bits()), low));
            high = terms.named(
                    Exprs.select(isReached, terms.of(Op.MAX, high, table.get(i).bits()), high));
        }
        return index.between(low, index.isPoint() ? low : high)
                .given(natural(index).and(Preconditions.that(index.high().is(Op.LESS, table.size()))))
                .ifPossible();
    }

    /** Given where the search's ends begin. */
    Optional<Bounds> middle(Bisection search, Bounds low, Bounds high) {
        Bounds middle = new Bounds(
                terms.of(Op.ADD, low.low(), search.above()),
                terms.of(Op.SUBTRACT, high.high(), search.below()),
                search.middle().read().toInt(),
                low.demands().and(high.demands()));
        return middle.given(Stream.of(low.high(), high.high(), terms.of(Op.SUBTRACT, Exprs.ofLong(0), high.low()))
                        .map(end -> Preconditions.that(end.is(Op.LESS, Bisection.LARGEST_END)))
                        .reduce(natural(middle), Preconditions::and))
                .ifPossible();
    }

    /** A multiple of 8 that is below 32 is at most 24. */
    Bounds onStride(Bounds value, int lowZeros) {
        long mask = -1L << Math.min(lowZeros, Integer.SIZE - 1);
        return lowZeros == 0 ? value : value.between(value.low(), terms.of(Op.AND, value.high(), mask));
    }

    /** The bounds of {@code x}, given those of {@code x op second}, where the host knows the second operand. */
    Optional<Bounds> firstOperand(Op op, Bounds result, Bounds second) {
        return switch (op.wrapping()) {
            case ADD -> apply(Op.SUBTRACT, result, second);
            case SUBTRACT -> apply(Op.ADD, result, second);
            case DIVIDE ->
                apply(Op.MULTIPLY, result, second)
                        .map(least -> least.between(
                                least.low(), terms.of(Op.ADD, least.high(), terms.of(Op.SUBTRACT, second.high(), 1))));
            default -> Optional.empty();
        };
    }

    /** The better a factor is known, the higher. */
    private static int rank(Bounds factor) {
        return !factor.isPoint() ? 0 : factor.low() instanceof Expr.Constant ? 2 : 1;
    }

    private Optional<Bounds> multiply(Bounds a, Bounds b) {
        Bounds product = combine(Op.MULTIPLY_EXACT, a, b, b.low(), b.high());
        if (!b.isPoint()) {
            return fitting(product.given(natural(a).and(natural(b))));
        }
        Bounds reversed = product.between(product.high(), product.low());
        if (!(b.low() instanceof Expr.Constant factor)) {
            return fitting(union(product, reversed));
        }
        boolean hashes = factor.bits() % 2 != 0 && Math.abs(factor.bits()) > LARGEST_ODD_FACTOR;
        return hashes ? Optional.empty() : fitting(factor.bits() < 0 ? reversed : product);
    }

    private Optional<Bounds> mask(Bounds a, Bounds b) {
        boolean roundsDown = b.low() instanceof Expr.Constant mask && Long.bitCount(-mask.bits()) == 1;
        if (b.isPoint() && (a.isPoint() || roundsDown)) {
            return Optional.of(combine(Op.AND, a, b, b.low(), b.low()));
        }
        Expr isNatural = a.low().is(Op.GREATER_OR_EQUAL, 0);
        Expr high = terms.named(Exprs.select(isNatural, terms.of(Op.MIN, a.high(), b.high()), b.high()));
        return result(Op.AND, a, b, Exprs.ofLong(0), high).given(natural(b)).ifPossible();
    }

    private Optional<Bounds> shift(Op op, Bounds a, Bounds b) {
        if (!b.isPoint()
                || !(b.low() instanceof Expr.Constant count)
                || count.bits() < 0
                || count.bits() >= Integer.SIZE - 1) {
            return Optional.empty();
        }
        if (op == Op.SHIFT_LEFT) {
            return known(Exprs.ofInt(1 << count.bits())).flatMap(factor -> multiply(a, factor));
        }
        Expr by = Exprs.ofInt((int) count.bits());
        return combine(Op.SHIFT_RIGHT, a, b, by, by)
                .given(op == Op.SHIFT_RIGHT ? Preconditions.NONE : natural(a))
                .ifPossible();
    }

    /** For an operation that never falls as {@code a} rises, given the second operands that make it least and greatest. */
    private Bounds combine(Op op, Bounds a, Bounds b, Expr forLow, Expr forHigh) {
        return result(op, a, b, terms.of(op, a.low(), forLow), terms.of(op, a.high(), forHigh));
    }

    private static Bounds result(Op op, Bounds a, Bounds b, Expr low, Expr high) {
        return new Bounds(
                low, high, Exprs.binary(op, a.asInt(), b.asInt()), a.demands().and(b.demands()));
    }

    private Expr divisor(Expr value) {
        return terms.of(Op.MAX, value, 1);
    }

    private static Optional<Bounds> dividing(Op op, Bounds a, Bounds b, Bounds result) {
        Expr quick = result.asInt();
        // Nothing is negative, which later passes could not tell.
        if (b.asInt() instanceof Expr.Constant by && Long.bitCount(by.bits()) == 1) {
            quick = op == Op.DIVIDE
                    ? Exprs.binary(Op.SHIFT_RIGHT, a.asInt(), Exprs.ofInt(Long.numberOfTrailingZeros(by.bits())))
                    : Exprs.binary(Op.AND, a.asInt(), by.plus(-1));
        }
        return result.computedAs(quick)
                .given(natural(a).and(Preconditions.atLeast(1, b.low())))
                .ifPossible();
    }

    private static Optional<Bounds> fitting(Bounds result) {
        return result.given(Preconditions.fitsInt(result.low()).and(Preconditions.fitsInt(result.high())))
                .ifPossible();
    }

    private static Preconditions natural(Bounds value) {
        return Preconditions.atLeast(0, value.low());
    }

    /** Names each value that the host works out, once. Bounds would otherwise double in size with each operation. */
    static final class HostTerms {
        private final Map<Expr, Variable> names = new LinkedHashMap<>();

        Expr of(Op op, Expr left, Expr right) {
            boolean either = (op == Op.MIN || op == Op.MAX) && left.equals(right);
            return either ? left : named(Exprs.binary(op, left, right));
        }

        Expr of(Op op, Expr left, long right) {
            return of(op, left, Exprs.ofLong(right));
        }

        Expr named(Expr value) {
            return value.operands().isEmpty()
                    ? value
                    : names.computeIfAbsent(value, _ -> Variable.value("bound", value.type()))
                            .read();
        }

        /** Leaves out the terms of proofs that came to nothing. */
        Contract.Guard guard(Origin origin, Preconditions demands) {
            List<Stmt.Assign> terms = names.entrySet().stream()
                    .map(term -> new Stmt.Assign(origin, term.getValue(), term.getKey()))
                    .toList();
            return new Contract.Guard(terms, List.copyOf(demands.conditions())).without(List.of());
        }
    }
}
