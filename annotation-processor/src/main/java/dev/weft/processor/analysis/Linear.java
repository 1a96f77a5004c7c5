package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A constant plus multiples of some expressions. It stands for the low 32 bits of a number, so it needs no proof that
 * nothing wraps: two indices that are in bounds and have the same form are equal.
 */
record Linear(Map<Expr, Integer> terms, int constant) {
    static Linear of(int constant) {
        return new Linear(Map.of(), constant);
    }

    static Linear of(Expr term) {
        return new Linear(Map.of(term, 1), 0);
    }

    /** Takes sums and constant multiples apart, and leaves the rest to {@code leaf}. */
    static Linear of(Expr expr, Function<Expr, Linear> leaf) {
        if (expr instanceof Expr.Constant constant) {
            return of((int) constant.bits());
        }
        if (!(expr instanceof Expr.Apply apply) || !apply.first().type().isInteger()) {
            return leaf.apply(expr);
        }
        return switch (apply.op().wrapping()) {
            case CONVERT -> of(apply.first(), leaf);
            case ADD -> of(apply.first(), leaf).plus(of(apply.second(), leaf));
            case SUBTRACT -> of(apply.first(), leaf).minus(of(apply.second(), leaf));
            case MULTIPLY -> {
                Linear left = of(apply.first(), leaf);
                Linear right = of(apply.second(), leaf);
                yield left.isConstant()
                        ? right.times(left.constant)
                        : right.isConstant() ? left.times(right.constant) : leaf.apply(expr);
            }
            default -> leaf.apply(expr);
        };
    }

    boolean isConstant() {
        return terms.isEmpty();
    }

    /** The expressions in its terms, nested ones too. */
    Stream<Expr> parts() {
        return terms.keySet().stream().flatMap(Expr::walk);
    }

    Linear plus(Linear other) {
        Map<Expr, Integer> sum = new HashMap<>(terms);
        other.terms.forEach((term, factor) -> sum.merge(term, factor, Integer::sum));
        sum.values().removeIf(factor -> factor == 0);
        return new Linear(sum, constant + other.constant);
    }

    Linear minus(Linear other) {
        return plus(other.times(-1));
    }

    Linear times(int factor) {
        Map<Expr, Integer> product = new HashMap<>(terms);
        product.replaceAll((_, old) -> old * factor);
        product.values().removeIf(multiple -> multiple == 0);
        return new Linear(product, constant * factor);
    }
}
