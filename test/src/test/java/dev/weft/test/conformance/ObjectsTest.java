package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;

import dev.weft.Device;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/** Mutable objects, the implicit methods of records, functions as values, and recursion that ends at compile time. */
class ObjectsTest {
    static final class Generator implements IntSupplier {
        private final int step;
        private long state = 5;

        Generator(int step) {
            this.step = step;
        }

        Generator() {
            this(3);
            advance();
        }

        private void advance() {
            state = state * 31 + step;
        }

        @Override
        public int getAsInt() {
            advance();
            return (int) (state >> 2);
        }
    }

    record Sample(int value, int place) {}

    abstract static class Summary {
        int count;
        final int[] parities;

        Summary(int bins) {
            parities = new int[bins];
        }

        abstract void take(int value);

        void add(int value) {
            parities[value & 1]++;
            take(value);
            count++;
        }
    }

    static final class Largest extends Summary {
        Sample best;

        Largest() {
            super(2);
        }

        @Override
        void take(int value) {
            if (best == null || value > best.value()) {
                best = new Sample(value, count);
            }
        }
    }

    static final class Total extends Summary {
        final int sign;
        byte sum;

        Total(boolean negates) {
            super(2);
            if (negates) {
                sign = -1;
            } else {
                sign = 1;
            }
        }

        @Override
        void take(int value) {
            sum += (byte) (sign * value);
        }

        @Override
        void add(int value) {
            super.add(value + 1);
        }
    }

    static Generator seeded(int a) {
        for (int i = 0; i < a; i++) {
            if (i == 2) {
                return new Generator(i + a);
            }
        }
        return new Generator();
    }

    private static void objects(int a, int b, LongConsumer out) {
        Generator generator = seeded(a);
        Generator alias = generator;
        out.accept(generator.state + alias.getAsInt() + generator.state++ + alias.state);

        Largest largest = new Largest();
        Total total = new Total(a > b);
        Summary current = total;
        IntConsumer both = ((IntConsumer) largest::add).andThen(total::add);
        for (int i = 0; i < b; i++) {
            current.add(generator.getAsInt() % 100);
            current = current == total ? largest : total;
            Generator fresh = new Generator(i);
            both.accept(fresh.getAsInt() - a);
        }
        out.accept(Objects.hashCode(largest.best));
        out.accept(total.sum + 1000L * total.count + 100_000L * current.parities[1]);
        out.accept(current instanceof Total found ? found.sign : ((Largest) current).count);
        out.accept(bits(current.equals(largest)));
    }

    record Key(byte small, char letter, long wide, float real, boolean flag, Sample inner) {}

    record Wrapped<T>(T value) {}

    record Loose(int value) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Loose(int theirs) && theirs / 2 == value / 2;
        }

        @Override
        public int hashCode() {
            return Objects.hash(value / 2, true, 7L);
        }
    }

    static Key key(int n) {
        return new Key((byte) -n, (char) n, (long) n << 33, n == 2 ? Float.NaN : n * 0f, n > 1, new Sample(n, 1));
    }

    private static void equality(int a, int b, LongConsumer out) {
        out.accept(bits(key(a).equals(key(b))));
        out.accept(key(a - b).hashCode());
        out.accept(bits(new Wrapped<>((a - 2) * 0f).equals(new Wrapped<>((b - 2) * 0f))));
        out.accept(bits(new Wrapped<Object>(a).equals(new Wrapped<Object>(a > 1 ? (Object) (short) b : (Object) b))));
        out.accept(bits(new Wrapped<>(new Loose(a)).equals(new Wrapped<>(new Loose(b)))));
        out.accept(new Wrapped<>(new Loose(a)).hashCode());
    }

    interface Ring<T extends Ring<T>> {
        T plus(T other);

        T times(T other);
    }

    record Whole(int value) implements Ring<Whole> {
        @Override
        public Whole plus(Whole other) {
            return new Whole(value + other.value);
        }

        @Override
        public Whole times(Whole other) {
            return new Whole(value * other.value);
        }
    }

    record Dual<T extends Ring<T>>(T value, T slope) implements Ring<Dual<T>> {
        @Override
        public Dual<T> plus(Dual<T> other) {
            return new Dual<>(value.plus(other.value), slope.plus(other.slope));
        }

        @Override
        public Dual<T> times(Dual<T> other) {
            return new Dual<>(value.times(other.value), value.times(other.slope).plus(slope.times(other.value)));
        }
    }

    static <T extends Ring<T>> T power(T base, int exponent) {
        return exponent == 1 ? base : base.times(power(base, exponent - 1));
    }

    static IntUnaryOperator difference(IntUnaryOperator f, int order) {
        return order == 0 ? f : difference(i -> f.applyAsInt(i + 1) - f.applyAsInt(i), order - 1);
    }

    /** Where it stops depends on the run, but it stops by a depth that does not. */
    static int halvings(int value, int depth) {
        if (depth == 4 || value % 2 != 0) {
            return depth;
        }
        return halvings(value / 2, depth + 1);
    }

    private static void functions(int a, int b, LongConsumer out) {
        Dual<Whole> one = new Dual<>(new Whole(1), new Whole(0));
        out.accept(power(new Dual<>(new Dual<>(new Whole(a), new Whole(1)), one), 3)
                .slope()
                .slope()
                .value());
        out.accept(difference(i -> i * i * i * b, 2).applyAsInt(a));
        out.accept(halvings(a * b, 0));

        IntUnaryOperator chosen = a > b ? i -> i + a : Math::abs;
        out.accept(
                chosen.andThen(i -> i * 3).compose(IntUnaryOperator.identity()).applyAsInt(-b));
        IntPredicate even = i -> i % 2 == 0;
        out.accept(bits(even.negate().and(i -> i > b).or(i -> i == 0).test(a)));
        Function<Integer, Sample> sample = i -> new Sample(i, b);
        out.accept(sample.andThen(Sample::value)
                .compose(Function.<Integer>identity())
                .apply(a));
        out.accept(BinaryOperator.<Sample>maxBy((x, y) -> x.value() - y.value())
                .apply(new Sample(a, 1), new Sample(b, 2))
                .place());
        out.accept(bits(Predicate.not(Predicate.isEqual(new Sample(a, b))).test(new Sample(b, a))));
    }

    private static void all(int a, int b, LongConsumer out) {
        objects(a, b, out);
        equality(a, b, out);
        functions(a, b, out);
    }

    @Kernel
    static void probe(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, ObjectsTest::all);
    }

    @DeviceTest
    void theyBehaveAsOnTheJvm(Device device) {
        Jvm.agreesOnInts(device, ObjectsTestKernels::probe, ObjectsTest::all, Edges.smallInts());
    }
}
