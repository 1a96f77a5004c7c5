package dev.weft.processor.analysis;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A sum of products of integer expressions. It stands for the low 32 bits of a number, so it needs no proof that nothing
 * wraps: two indices that are in bounds and have the same form are equal.
 *
 * @param terms each with its coefficient, which is not 0
 */
public record Polynomial(Map<Product, Integer> terms) {
    public static final Polynomial ZERO = new Polynomial(Map.of());

    /** Factors, each with its power. */
    public record Product(Map<Expr, Integer> powers) {
        private static final Product ONE = new Product(Map.of());

        public Set<Expr> factors() {
            return powers.keySet();
        }

        private Product times(Product other) {
            Map<Expr, Integer> both = new LinkedHashMap<>(powers);
            other.powers.forEach((factor, power) -> both.merge(factor, power, Integer::sum));
            return new Product(both);
        }

        private Product without(Expr factor) {
            Map<Expr, Integer> rest = new LinkedHashMap<>(powers);
            rest.computeIfPresent(factor, (_, power) -> power == 1 ? null : power - 1);
            return new Product(rest);
        }

        private Expr toExpr() {
            Expr product = Exprs.ofInt(1);
            for (Map.Entry<Expr, Integer> factor : powers.entrySet()) {
                for (int i = 0; i < factor.getValue(); i++) {
                    product = Exprs.binary(Op.MULTIPLY, product, factor.getKey().toInt());
                }
            }
            return product;
        }
    }

    public static Polynomial of(int constant) {
        return of(Product.ONE, constant);
    }

    public static Polynomial of(Expr factor) {
        return of(new Product(Map.of(factor, 1)), 1);
    }

    private static Polynomial of(Product product, int coefficient) {
        return coefficient == 0 ? ZERO : new Polynomial(Map.of(product, coefficient));
    }

    /** Takes sums and products apart, and leaves the rest to {@code leaf}. So too a product that would be unwieldy. */
    public static Polynomial of(Expr expr, Function<Expr, Polynomial> leaf) {
        if (expr instanceof Expr.Constant constant) {
            return of((int) constant.bits());
        }
        if (!(expr instanceof Expr.Apply apply) || !apply.first().type().isInteger()) {
            return leaf.apply(expr);
        }
        return switch (apply.op().wrapping()) {
            case CONVERT -> of(apply.first(), leaf);
            case NEGATE -> of(apply.first(), leaf).times(-1);
            case ADD -> of(apply.first(), leaf).plus(of(apply.second(), leaf));
            case SUBTRACT -> of(apply.first(), leaf).minus(of(apply.second(), leaf));
            case MULTIPLY ->
                Optional.of(of(apply.first(), leaf).times(of(apply.second(), leaf)))
                        .filter(Polynomial::isSmall)
                        .orElseGet(() -> leaf.apply(expr));
            case SHIFT_LEFT ->
                apply.second() instanceof Expr.Constant(Type _, long count) && count >= 0 && count < Integer.SIZE
                        ? of(apply.first(), leaf).times(1 << count)
                        : leaf.apply(expr);
            default -> leaf.apply(expr);
        };
    }

    /** Whether it is no larger than the index of a view with four axes can be. */
    public boolean isSmall() {
        int factors = 0;
        for (Product product : terms.keySet()) {
            for (int power : product.powers.values()) {
                factors += power;
            }
        }
        return factors <= 48;
    }

    public int constant() {
        return terms.getOrDefault(Product.ONE, 0);
    }

    public Polynomial withoutConstant() {
        return minus(of(constant()));
    }

    public boolean isConstant() {
        return terms.size() == (constant() == 0 ? 0 : 1);
    }

    /** Whether the two are never equal, because they differ by a constant. */
    public boolean isApartFrom(Polynomial other) {
        return constant() != other.constant() && minus(other).isConstant();
    }

    public Stream<Expr> factors() {
        return terms.keySet().stream().flatMap(product -> product.factors().stream());
    }

    /** The expressions in its factors, nested ones too. */
    Stream<Expr> parts() {
        return factors().flatMap(Expr::walk);
    }

    /** How many low bits are zero, whatever the factors are. */
    public int lowZeros() {
        return Integer.numberOfTrailingZeros(terms.values().stream().reduce(0, (a, b) -> a | b));
    }

    /** What it is multiplied by, in the terms that have the factor. */
    public Polynomial coefficientOf(Expr factor) {
        return terms.entrySet().stream()
                .filter(term -> term.getKey().factors().contains(factor))
                .map(term -> of(term.getKey().without(factor), term.getValue()))
                .reduce(ZERO, Polynomial::plus);
    }

    public Polynomial plus(Polynomial other) {
        if (terms.isEmpty() || other.terms.isEmpty()) {
            return terms.isEmpty() ? other : this;
        }
        Map<Product, Integer> sum = new LinkedHashMap<>(terms);
        other.terms.forEach((product, coefficient) -> add(sum, product, coefficient));
        return new Polynomial(sum);
    }

    public Polynomial minus(Polynomial other) {
        return plus(other.times(-1));
    }

    public Polynomial times(int factor) {
        Map<Product, Integer> scaled = new LinkedHashMap<>();
        terms.forEach((product, coefficient) -> add(scaled, product, coefficient * factor));
        return new Polynomial(scaled);
    }

    public Polynomial times(Polynomial other) {
        Map<Product, Integer> all = new LinkedHashMap<>();
        terms.forEach((left, a) -> other.terms.forEach((right, b) -> add(all, left.times(right), a * b)));
        return new Polynomial(all);
    }

    private static void add(Map<Product, Integer> sum, Product product, int coefficient) {
        if (sum.merge(product, coefficient, Integer::sum) == 0) {
            sum.remove(product);
        }
    }

    /** As an {@code int}, in arithmetic that may wrap. */
    public Expr toExpr() {
        Expr sum = Exprs.ofInt(0);
        for (Map.Entry<Product, Integer> term : withoutConstant().terms.entrySet()) {
            sum = Exprs.binary(
                    Op.ADD, sum, Exprs.binary(Op.MULTIPLY, term.getKey().toExpr(), Exprs.ofInt(term.getValue())));
        }
        return Exprs.binary(Op.ADD, sum, Exprs.ofInt(constant()));
    }
}
