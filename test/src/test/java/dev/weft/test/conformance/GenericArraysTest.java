package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.Real;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Private and local arrays whose elements have type arguments, which Java does not keep. */
@SuppressWarnings({"unchecked", "EnumOrdinal"}) // Java has no other way to create such an array.
class GenericArraysTest {
    record Pair<A, B>(A first, B second) {}

    record Complex<R extends Real<R>>(R re, R im) {
        Complex<R> times(Complex<R> other) {
            return new Complex<>(
                    re.times(other.re).minus(im.times(other.im)),
                    re.times(other.im).plus(im.times(other.re)));
        }
    }

    sealed interface Maybe<T> {}

    record Some<T>(T value) implements Maybe<T> {}

    record None<T>() implements Maybe<T> {}

    enum Side {
        LEFT,
        RIGHT
    }

    interface Scored {
        int score();
    }

    record Flat(int score) implements Scored {}

    record Product(int one, int other) implements Scored {
        @Override
        public int score() {
            return one * other;
        }
    }

    static final Pair<Pair<Integer, long[]>, Side> COMPUTED =
            new Pair<>(new Pair<>(Integer.parseInt("12"), new long[] {5, 1L << 40}), Side.RIGHT);

    static final Pair<Short, Float>[] TABLE =
            (Pair<Short, Float>[]) new Pair<?, ?>[] {new Pair<>((short) -1, 2f), new Pair<>((short) 3, 4f)};

    static final class Stack<T> {
        private final T[] items = (T[]) new Object[3];
        private int size;

        void push(T item) {
            items[size++] = item;
        }

        T pop() {
            return items[--size];
        }
    }

    @SafeVarargs
    static <T> T pick(int index, T... options) {
        return options[Math.floorMod(index, options.length)];
    }

    static <A, B> Pair<B, A>[] swapped(Pair<A, B>[] pairs) {
        Pair<B, A>[] result = (Pair<B, A>[]) new Pair<?, ?>[pairs.length];
        for (int i = 0; i < pairs.length; i++) {
            result[i] = new Pair<>(pairs[i].second(), pairs[i].first());
        }
        return result;
    }

    private static void arrays(int a, int b, LongConsumer out) {
        Pair<Integer, Long>[] pairs = (Pair<Integer, Long>[]) new Pair<?, ?>[3];
        for (int i = 0; i < pairs.length; i++) {
            // The array is read before any store to it has been seen.
            long before = i > 0 ? pairs[i - 1].second() : b;
            pairs[i] = new Pair<>(a + i, before << 20 | i);
        }
        out.accept(swapped(pairs)[a & 1].first());
        for (int i = 0; i < (b & 3); i++) {
            pairs = swapped(swapped(pairs.clone()));
            pairs[0] = new Pair<>(pairs[2].first() * 3, 7L);
        }
        out.accept(pairs[b & 1].first());

        Maybe<Pair<Side, Float>>[] none = (Maybe<Pair<Side, Float>>[]) new Maybe<?>[] {new None<>(), null};
        Maybe<Pair<Side, Float>>[] some = (Maybe<Pair<Side, Float>>[]) new Maybe<?>[2];
        Arrays.fill(some, new Some<>(new Pair<>(a > 0 ? Side.LEFT : Side.RIGHT, b * 0.5f)));
        Maybe<Pair<Side, Float>>[] either = a > b ? none : some;
        out.accept(
                switch (either[a & 1]) {
                    case null -> -1;
                    case None<Pair<Side, Float>> _ -> -2;
                    case Some<Pair<Side, Float>>(Pair<Side, Float> pair) ->
                        pair.first().ordinal() + (long) (pair.second() * 4);
                });

        Stack<Short> shorts = new Stack<>();
        Stack<Pair<Side, Integer>> sides = new Stack<>();
        for (int i = 0; i <= (a & 1); i++) {
            shorts.push((short) (b + i));
            sides.push(new Pair<>(pick(a + i, Side.LEFT, Side.RIGHT), pick(b, 5, a, 9)));
        }
        out.accept(shorts.pop());
        Pair<Side, Integer> top = sides.pop();
        out.accept(top.first().ordinal() + 2L * top.second());

        Object[] mixed = {a, Side.RIGHT, null};
        mixed[b & 1] = top;
        out.accept(mixed[a & 1] instanceof Integer number ? number : mixed[a & 1] instanceof Side ? -3 : -4);

        Scored[] scores = {new Flat(a), new Product(a, b)};
        scores[a & 1] = new Product(b, scores[b & 1].score());
        out.accept(scores[0].score() + 3L * scores[1].score());
        out.accept(COMPUTED.first().first()
                + COMPUTED.first().second()[a & 1]
                + COMPUTED.second().ordinal());
        out.accept(TABLE[a & 1].first() + (long) (TABLE[b & 1].second() * 8));
    }

    @Kernel
    static void probe(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, GenericArraysTest::arrays);
    }

    @DeviceTest
    void aPrivateArrayHoldsWhatIsStoredInIt(Device device) {
        Jvm.agreesOnInts(device, GenericArraysTestKernels::probe, GenericArraysTest::arrays, Edges.smallInts());
    }

    static int misuse(int how) {
        Pair<Integer, Integer>[] pairs = (Pair<Integer, Integer>[]) new Pair<?, ?>[2];
        Object[] alias = pairs;
        alias[0] = how == 0 ? Side.LEFT : new Pair<>(how, 1);
        return pairs[how].first();
    }

    @Kernel
    static void misused(WorkItem it, int how, IntArray out) {
        out.set(0, misuse(how));
    }

    @DeviceTest
    void aWrongClassAndAnUnsetElementAreFaults(Device device) {
        for (int how : new int[] {0, 1}) {
            GenericArraysTestKernels.misused(device, Range.of(1), how, IntArray.allocate(device, 1));
            KernelException fault = Faults.next(device, "misuse " + how);
            assertEquals(Faults.lineOnHost(() -> misuse(how)), fault.line(), fault::getMessage);
        }
    }

    @Kernel(groupSize = 4)
    static <R extends Real<R>> void neighbours(GroupItem it, NumArray<R> x) {
        R zero = x.zero();
        int own = it.localIndex();
        StructArray<Complex<R>> shared = it.localStructs(new Complex<>(zero, zero), 5);
        StructArray<Pair<Side, Pair<Byte, Long>>> marks =
                it.localStructs(new Pair<>(Side.RIGHT, new Pair<>((byte) 1, 2L)), it.groupSize());
        shared.set(own, new Complex<>(x.load(own), zero.valueOf(1)));
        marks.set(own, new Pair<>(marks.get(own).first(), new Pair<>((byte) -own, 1L << 40)));
        it.barrier();
        Complex<R>[] both = (Complex<R>[]) new Complex<?>[] {shared.get(own), shared.get(own + 1)};
        Pair<Side, Pair<Byte, Long>> mark = marks.get(3 - own);
        long extra =
                mark.first().ordinal() + mark.second().first() + (mark.second().second() >> 40);
        x.store(own, both[own & 1].times(both[~own & 1]).re().plus(zero.valueOf(extra)));
    }

    @DeviceTest
    void aLocalArrayIsLikeItsExample(Device device) {
        FloatArray x = FloatArray.of(device, new float[] {2, 3, 5, 7});
        GenericArraysTestKernels.neighbours(device, Range.of(4), x);
        // The last neighbour is still zeros, as each side is.
        assertArrayEquals(new float[] {2 * 3 - 1 - 2, 3 * 5 - 1 - 1, 5 * 7 - 1, 1}, x.toArray());
    }
}
