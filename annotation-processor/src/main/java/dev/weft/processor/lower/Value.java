package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Op;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a Java expression is at compile time: a known structure, with IR expressions at its leaves. */
sealed interface Value
        permits Value.Scalar, Value.Box, Value.Union, Value.Ordinal, Value.Struct, Value.Static, ArrayValue {
    /** Replaces each leaf. The mapper is told a name for it, made from the given one. */
    Value map(String name, BiFunction<String, Expr, Expr> mapper);

    default List<Expr> leaves() {
        List<Expr> leaves = new ArrayList<>();
        map("", (_, leaf) -> {
            leaves.add(leaf);
            return leaf;
        });
        return leaves;
    }

    /** What it may be when the kernel runs. None is a union. */
    default List<Value> cases() {
        return List.of(this);
    }

    /** When it is one of these cases. */
    default Expr holds(Predicate<Value> test) {
        return Exprs.ofBoolean(test.test(this));
    }

    /** What it is, given that it is one of these cases, of which it must have some. */
    default Value narrowedTo(Predicate<Value> test) {
        return this;
    }

    default Value mapCases(UnaryOperator<Value> mapper) {
        return mapper.apply(this);
    }

    default boolean isNull() {
        return this instanceof Null;
    }

    default boolean isConstant() {
        return leaves().stream().allMatch(Expr.Constant.class::isInstance);
    }

    record Scalar(Expr expr) implements Value {
        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> mapper) {
            return new Scalar(mapper.apply(name, expr));
        }
    }

    /** A scalar that knows its class, for the casts that it may meet. */
    record Box(Primitive type, Expr expr) implements Value {
        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> mapper) {
            return new Box(type, mapper.apply(name, expr));
        }

        /** A box's scalar, and anything else as it is. */
        static Value unwrap(Value value) {
            return value instanceof Box box ? new Scalar(box.expr) : value;
        }
    }

    /**
     * A reference whose class, or whether it is null, depends on the run. The leaves of a case that does not hold may be
     * read, but mean nothing.
     *
     * @param guards when each case but the last holds. They exclude each other
     */
    record Union(List<Expr> guards, List<Value> cases) implements Value {
        /** Leaves out what constant guards rule out. */
        static Value of(List<Expr> guards, List<Value> cases) {
            if (guards.contains(Exprs.TRUE)) {
                return cases.get(guards.indexOf(Exprs.TRUE));
            }
            return new Union(guards, cases)
                    .keep(i -> i == guards.size() || !guards.get(i).equals(Exprs.FALSE));
        }

        /** The tag is the number of the case. */
        static Value tagged(Expr tag, List<Value> cases) {
            return of(guardsOf(tag, cases.size()), cases);
        }

        static List<Expr> guardsOf(Expr tag, int cases) {
            return IntStream.range(0, cases - 1)
                    .mapToObj(i -> tag.is(Op.EQUAL, i))
                    .toList();
        }

        /** The number that this function gives the case that holds. */
        static Expr tagOf(Value value, ToIntFunction<Value> number) {
            Expr tag = Exprs.ofInt(number.applyAsInt(value.cases().getLast()));
            if (value instanceof Union(List<Expr> guards, List<Value> cases)) {
                for (int i = guards.size() - 1; i >= 0; i--) {
                    tag = Exprs.select(guards.get(i), Exprs.ofInt(number.applyAsInt(cases.get(i))), tag);
                }
            }
            return tag;
        }

        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> mapper) {
            return new Union(
                    guards.stream()
                            .map(guard -> mapper.apply(name + "_is", guard))
                            .toList(),
                    cases.stream().map(each -> each.map(name, mapper)).toList());
        }

        @Override
        public Expr holds(Predicate<Value> test) {
            boolean byDefault = test.test(cases.getLast());
            Expr differs = IntStream.range(0, guards.size())
                    .filter(i -> test.test(cases.get(i)) != byDefault)
                    .mapToObj(guards::get)
                    .reduce(Exprs.FALSE, Exprs::or);
            return byDefault ? Exprs.not(differs) : differs;
        }

        @Override
        public Value narrowedTo(Predicate<Value> test) {
            return keep(i -> test.test(cases.get(i)));
        }

        @Override
        public Value mapCases(UnaryOperator<Value> mapper) {
            return new Union(guards, cases.stream().map(mapper).toList());
        }

        private Value keep(IntPredicate wanted) {
            List<Integer> kept =
                    IntStream.range(0, cases.size()).filter(wanted).boxed().toList();
            return kept.size() == 1
                    ? cases.get(kept.getFirst())
                    : new Union(
                            kept.stream()
                                    .limit(kept.size() - 1L)
                                    .map(guards::get)
                                    .toList(),
                            kept.stream().map(cases::get).toList());
        }
    }

    /** A constant of an enum. */
    record Ordinal(TypeRef.OfEnum type, Expr ordinal) implements Value {
        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> mapper) {
            return new Ordinal(type, mapper.apply(name, ordinal));
        }
    }

    /** A record, or the fields of an enum constant. */
    record Struct(ClassRef type, List<String> names, List<Value> fields) implements Value {
        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> mapper) {
            return new Struct(
                    type,
                    names,
                    IntStream.range(0, fields.size())
                            .mapToObj(i -> fields.get(i).map(name + "_" + names.get(i), mapper))
                            .toList());
        }

        Optional<Value> field(String name) {
            return names.contains(name) ? Optional.of(fields.get(names.indexOf(name))) : Optional.empty();
        }
    }

    /** A value that exists at compile time only. */
    sealed interface Static extends Value {
        @Override
        default Value map(String name, BiFunction<String, Expr, Expr> mapper) {
            return this;
        }
    }

    /** {@code unsetIn} names the array, if this is one of its elements that was never set. */
    record Null(@Nullable String unsetIn) implements Static {
        static final Null LITERAL = new Null(null);
    }

    /** An object that lives in the variables of the code that created it, which a loop's next iteration reuses. */
    sealed interface Resident extends Static {
        /** When it was created, by the clock of {@link Loops}. */
        int born();
    }

    record Closure(Term.Lambda lambda, Frame captured, int born) implements Resident {}

    /** An object of an ordinary class. */
    record Instance(ClassRef type, Instances.Fields fields, int born) implements Resident {}

    record Text(String text) implements Static {}

    record ClassLiteral(TypeRef type) implements Static {}

    enum Token implements Static {
        ITEM,
        SUB_GROUP,
        /** The result of what gives none. */
        NOTHING
    }
}
