package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** What a Java expression is at compile time: a known structure, with IR expressions at its leaves. */
sealed interface Value permits Value.Scalar, Value.Ordinal, Value.Struct, Value.Static, ArrayValue {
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

    record Scalar(Expr expr) implements Value {
        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> mapper) {
            return new Scalar(mapper.apply(name, expr));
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

    record Closure(Term.Lambda lambda, Frame captured) implements Static {}

    record Text(String text) implements Static {}

    record ClassLiteral(TypeRef type) implements Static {}

    enum Token implements Static {
        ITEM,
        SUB_GROUP,
        /** The result of what gives none. */
        NOTHING
    }
}
