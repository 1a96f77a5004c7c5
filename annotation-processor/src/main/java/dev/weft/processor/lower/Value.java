package dev.weft.processor.lower;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.model.Term;
import dev.weft.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** What a Java expression is at compile time: a known structure, with IR expressions at its leaves. */
sealed interface Value
        permits Value.Scalar, Value.Box, Value.MaybeNull, Value.Ordinal, Value.Struct, Value.Static, ArrayValue {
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

    /** An object from the named array, in which it may never have been set. */
    record MaybeNull(String array, Expr isPresent, Value object) implements Value {
        @Override
        public Value map(String name, BiFunction<String, Expr, Expr> mapper) {
            return new MaybeNull(array, mapper.apply(name + "_present", isPresent), object.map(name, mapper));
        }

        MaybeNull holding(Value other) {
            return new MaybeNull(array, isPresent, other);
        }

        static Value objectOf(Value value) {
            return value instanceof MaybeNull maybe ? maybe.object : value;
        }

        static Expr presenceOf(Value value) {
            return value instanceof MaybeNull maybe ? maybe.isPresent : Exprs.TRUE;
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
