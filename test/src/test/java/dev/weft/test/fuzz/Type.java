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
        /** The hash code of an enum is its identity, which a kernel does not know. */
        boolean hasEnum() {
            return components.stream()
                    .anyMatch(each -> each instanceof Suit || (each instanceof Struct inner && inner.hasEnum()));
        }

        @Override
        public String zero() {
            return components.stream().map(Type::zero).collect(Collectors.joining(", ", "new " + name + "(", ")"));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A sealed interface, whose cases have a method {@code long weigh(long)}. */
    record Sealed(String name, List<Struct> cases) implements Type {
        @Override
        public String zero() {
            return "((" + name + ") " + cases.getFirst().zero() + ")";
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** A record, a sealed interface or an enum that may be null. */
    record OrNull(Type object) implements Type {
        @Override
        public String zero() {
            return "((" + object + ") null)";
        }

        @Override
        public String toString() {
            return object.toString();
        }
    }

    /** An {@code int[]} that is passed, returned and assigned as a whole. */
    record WholeArray() implements Type {
        static final Array ELEMENTS = new Array(Primitive.INT, 1);

        @Override
        public String zero() {
            return "(" + ELEMENTS.zero() + ")";
        }

        @Override
        public String toString() {
            return ELEMENTS.toString();
        }
    }

    /** The mutable class that every kernel of the language declares. */
    record Meter() implements Type {
        @Override
        public String zero() {
            return "new Meter(0)";
        }

        @Override
        public String toString() {
            return "Meter";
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
