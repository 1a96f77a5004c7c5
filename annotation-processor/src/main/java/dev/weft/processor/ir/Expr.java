package dev.weft.processor.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A pure expression. Build them through {@link Exprs}, which folds constants. */
public sealed interface Expr {
    Type type();

    default List<Expr> operands() {
        return List.of();
    }

    /** This and the next two are for integers, and promise not to wrap. */
    default Expr plus(Expr other) {
        return Exprs.binary(Op.ADD_EXACT, this, other);
    }

    default Expr minus(Expr other) {
        return Exprs.binary(Op.SUBTRACT_EXACT, this, other);
    }

    default Expr times(Expr other) {
        return Exprs.binary(Op.MULTIPLY_EXACT, this, other);
    }

    default Expr plus(long other) {
        return plus(Exprs.integer(type(), other));
    }

    default Expr times(long other) {
        return times(Exprs.integer(type(), other));
    }

    default Expr is(Op comparison, Expr other) {
        return Exprs.binary(comparison, this, other);
    }

    default Expr is(Op comparison, long other) {
        return is(comparison, Exprs.integer(type(), other));
    }

    default Expr toInt() {
        return Exprs.convert(Type.INT, this);
    }

    default Expr toLong() {
        return Exprs.convert(Type.LONG, this);
    }

    /** This expression and all those inside it, outermost first. */
    default Stream<Expr> walk() {
        List<Expr> all = new ArrayList<>();
        visit(all::add);
        return all.stream();
    }

    default void visit(Consumer<Expr> visitor) {
        visit(this, visitor);
    }

    /** Compiling spends more time here than anywhere else, so this makes no list, and no call that depends on the class. */
    private static void visit(Expr expr, Consumer<Expr> visitor) {
        visitor.accept(expr);
        if (expr instanceof Apply apply) {
            visitAll(apply.operands, visitor);
        } else if (expr instanceof Select select) {
            visit(select.condition, visitor);
            visit(select.ifTrue, visitor);
            visit(select.ifFalse, visitor);
        } else if (expr instanceof Load load) {
            visit(load.address.index(), visitor);
        } else if (expr instanceof Call call) {
            visitAll(call.operands, visitor);
        }
    }

    private static void visitAll(List<Expr> all, Consumer<Expr> visitor) {
        for (int i = 0; i < all.size(); i++) {
            visit(all.get(i), visitor);
        }
    }

    private static boolean isLeaf(Expr expr) {
        return expr instanceof Read || expr instanceof Constant || expr instanceof Query;
    }

    /** Whether the test holds for this expression or any inside it. */
    default boolean has(Predicate<Expr> test) {
        List<Expr> operands = operands();
        boolean found = test.test(this);
        for (int i = 0; !found && i < operands.size(); i++) {
            found = operands.get(i).has(test);
        }
        return found;
    }

    /** In expressions. */
    default int size() {
        List<Expr> operands = operands();
        int size = 1;
        for (int i = 0; i < operands.size(); i++) {
            size += operands.get(i).size();
        }
        return size;
    }

    /** Replaces each variable once, folding as it goes. */
    default Expr substitute(Function<Variable, Expr> values) {
        if (this instanceof Read(Variable variable)) {
            Expr value = values.apply(variable);
            return value instanceof Read(Variable same) && same.equals(variable) ? this : value;
        }
        return mapOperands(operand -> operand.substitute(values));
    }

    /**
     * Replaces every expression inside this one, then this one, folding as it goes. Where {@code x + 0} folds to
     * {@code x} the rule meets its own result, so meeting that must be harmless.
     */
    default Expr rewrite(UnaryOperator<Expr> rule) {
        return rewrite(this, rule);
    }

    private static Expr rewrite(Expr expr, UnaryOperator<Expr> rule) {
        return rule.apply(isLeaf(expr) ? expr : expr.mapOperands(operand -> rewrite(operand, rule)));
    }

    /** As {@link #rewrite}, but only what is certain to be evaluated: the arms of a {@link Select} stay as they are. */
    default Expr rewriteStrict(UnaryOperator<Expr> rule) {
        return this instanceof Select(Expr condition, Expr ifTrue, Expr ifFalse)
                ? Exprs.select(condition.rewriteStrict(rule), ifTrue, ifFalse)
                : rule.apply(mapOperands(operand -> operand.rewriteStrict(rule)));
    }

    /** Gives this very expression if no operand changes. Most passes change few, so that saves most of their time. */
    @SuppressWarnings("ReferenceEquality")
    default Expr mapOperands(UnaryOperator<Expr> mapper) {
        List<Expr> operands = operands();
        Expr[] results = null;
        for (int i = 0; i < operands.size(); i++) {
            Expr operand = operands.get(i);
            Expr result = mapper.apply(operand);
            if (result != operand) {
                results = results == null ? operands.toArray(new Expr[0]) : results;
                results[i] = result;
            }
        }
        if (results == null) {
            return this;
        }
        List<Expr> mapped = List.of(results);
        return switch (this) {
            case Constant _, Read _, Query _ -> this;
            case Apply apply -> Exprs.apply(apply.op, apply.type, mapped);
            case Select _ -> Exprs.select(mapped.get(0), mapped.get(1), mapped.get(2));
            case Load load -> Exprs.load(load.address.at(mapped.getFirst()));
            case Call call -> new Call(call.routine, mapped);
        };
    }

    /** Floating-point values are held as their raw bits, and ints sign-extended. */
    record Constant(Type type, long bits) implements Expr {
        public Constant {
            bits = type == Type.INT || type == Type.FLOAT ? (int) bits : bits;
        }

        /** The value of a {@code float} or a {@code double}. */
        public double real() {
            return type == Type.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        }
    }

    record Read(Variable variable) implements Expr {
        @Override
        public Type type() {
            return variable.type();
        }
    }

    record Query(Builtin builtin, int axis) implements Expr {
        @Override
        public Type type() {
            return builtin.type();
        }
    }

    record Apply(Op op, Type type, List<Expr> operands) implements Expr {
        public Expr first() {
            return operands.get(0);
        }

        public Expr second() {
            return operands.get(1);
        }
    }

    /** Evaluates only the operand that it picks. */
    record Select(Expr condition, Expr ifTrue, Expr ifFalse) implements Expr {
        @Override
        public Type type() {
            return ifTrue.type();
        }

        @Override
        public List<Expr> operands() {
            return List.of(condition, ifTrue, ifFalse);
        }
    }

    record Load(Address address) implements Expr {
        @Override
        public Type type() {
            return address.type();
        }

        @Override
        public List<Expr> operands() {
            return List.of(address.index());
        }
    }

    record Call(Routine routine, List<Expr> operands) implements Expr {
        @Override
        public Type type() {
            return routine.result();
        }
    }
}
