package dev.weft.test.fuzz;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A type in a random kernel. Its {@code toString} is its name in Java. */
sealed interface Type {
    /** The plainest expression of this type. */
    String zero();

    /** In the order in which Java widens them, but for {@code char}. */
    enum Primitive implements Type {
        BOOLEAN,
        BYTE,
        SHORT,
        CHAR,
        INT,
        LONG,
        FLOAT,
        DOUBLE;

        static final List<Primitive> ALL = List.of(values());

        static Primitive of(Class<?> type) {
            return valueOf(type.getName().toUpperCase(Locale.ROOT));
        }

        boolean isIntegral() {
            return this != BOOLEAN && compareTo(LONG) <= 0;
        }

        /** Whether Java has arithmetic with this type of result. */
        boolean isPromoted() {
            return compareTo(INT) >= 0;
        }

        /** The numeric types from {@code byte} up to this one. */
        List<Primitive> andNarrower() {
            return ALL.subList(1, ALL.indexOf(this) + 1);
        }

        String capitalized() {
            return name().charAt(0) + toString().substring(1);
        }

        @Override
        public String zero() {
            return this == BOOLEAN ? "false" : this == INT ? "0" : "((" + this + ") 0)";
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A record, whose components are called c0, c1 and so on. */
    record Struct(String name, List<Type> components) implements Type {
        @Override
        public String zero() {
            return components.stream().map(Type::zero).collect(Collectors.joining(", ", "new " + name + "(", ")"));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** The enum that every kernel declares. */
    record Suit() implements Type {
        static final List<String> CONSTANTS = List.of("CLUBS", "DIAMONDS", "HEARTS", "SPADES");

        @Override
        public String zero() {
            return "Suit.CLUBS";
        }

        @Override
        public String toString() {
            return "Suit";
        }
    }

    /** A private array or a table, with the same length on every axis. */
    record Array(Primitive element, int rank) implements Type {
        static final int LENGTH = 4;

        @Override
        public String zero() {
            return "new " + element + ("[" + LENGTH + "]").repeat(rank);
        }

        @Override
        public String toString() {
            return element + "[]".repeat(rank);
        }
    }
}
