package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.ByteArray;
import dev.weft.Device;
import dev.weft.FloatArray;
import dev.weft.FloatView2;
import dev.weft.GroupItem;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.SealedArray;
import dev.weft.StructArray;
import dev.weft.StructType;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sealed interfaces and the patterns that take them apart, as values, as arguments and in arrays. */
class SealedTypesTest {
    sealed interface Figure {
        default int corners() {
            return 0;
        }
    }

    record Disc(int radius) implements Figure {}

    sealed interface Polygon extends Figure {}

    record Box(int width, long height) implements Polygon {
        @Override
        public int corners() {
            return 4;
        }
    }

    enum Sign implements Polygon {
        YIELD {
            @Override
            public int corners() {
                return 3;
            }
        },
        STOP;

        @Override
        public int corners() {
            return 8;
        }
    }

    record Nothing() implements Figure {}

    record Placed(Figure figure, short depth) {}

    sealed interface Maybe<T> {}

    record Some<T>(T value) implements Maybe<T> {}

    record None<T>() implements Maybe<T> {}

    record Pair<A, B>(A first, B second) {}

    /** Its accessor runs when a pattern takes it apart. */
    record Clamped(int value) {
        @Override
        public int value() {
            return Math.max(0, value);
        }
    }

    static Figure figure(int a, int b) {
        return switch (a & 3) {
            case 0 -> new Disc(b);
            case 1 -> new Box(a, b);
            case 2 -> b > 1 ? Sign.YIELD : Sign.STOP;
            default -> new Nothing();
        };
    }

    static long area(Figure figure) {
        return switch (figure) {
            case Disc(int radius) when radius < 0 -> -1;
            case Disc disc -> 3L * disc.radius() * disc.radius();
            case Box(var width, long height) -> width * height;
            case Sign.YIELD -> 30;
            case Sign _, Nothing() -> 40;
        };
    }

    @SuppressWarnings("fallthrough")
    private static void patterns(int a, int b, LongConsumer out) {
        Figure figure = figure(a, b);
        out.accept(area(figure));
        out.accept(figure.corners());
        out.accept(bits(figure instanceof Polygon));
        out.accept(figure instanceof Box box && box.width() > b ? box.height() : -7);
        out.accept(new Placed(figure, (short) b) instanceof Placed(Disc(int r), short depth) ? r + depth : 9);
        out.accept(new Clamped(a - b) instanceof Clamped(int value) ? value : -1);

        int[] guards = {0};
        switch (figure(b, a)) {
            case Disc _
            when guards[0]++ > a:
                out.accept(1);
                break;
            case Polygon polygon:
                out.accept(polygon.corners());
            // fall through
            case Nothing _:
                out.accept(2);
                break;
            default:
                out.accept(3);
        }
        out.accept(guards[0]);

        Object number = a > b ? (Object) (short) a : a == b ? (Object) (b * 0.5f) : figure;
        out.accept(
                switch (number) {
                    case Short value -> value + 1;
                    case Number value -> (long) (value.floatValue() * 4);
                    default -> area((Figure) number);
                });
        Maybe<Figure> maybe = a > 0 ? new Some<>(figure) : new None<>();
        out.accept(maybe instanceof Some<Figure>(Box box) ? box.width() : -2);

        // Each turn meets a class that the variable has not had, after it has been read.
        Figure walker = new Nothing();
        for (int i = 0; i < a; i++) {
            out.accept(area(walker));
            walker =
                    walker instanceof Nothing ? new Disc(i) : walker instanceof Disc(int r) ? new Box(r, b) : Sign.STOP;
        }
        Figure[] gallery = {figure, walker, figure(b, a)};
        gallery[b & 1] = gallery[2];
        for (Figure each : gallery) {
            out.accept(area(each));
        }
        if (!(walker instanceof Box last)) {
            return;
        }
        out.accept(last.width());
    }

    @Kernel
    static void match(WorkItem it, LongArray operands, LongArray results) {
        Probes.ints(it, operands, results, SealedTypesTest::patterns);
    }

    @DeviceTest
    void patternsAndDispatch(Device device) {
        Jvm.agreesOnInts(device, SealedTypesTestKernels::match, SealedTypesTest::patterns, Edges.smallInts());
    }

    sealed interface Weights {
        float at(long index);
    }

    record Quantised(ByteArray values, float scale) implements Weights {
        @Override
        public float at(long index) {
            return values.get(index) * scale;
        }
    }

    record Column(FloatView2 matrix, Maybe<Integer> column) implements Weights {
        @Override
        public float at(long index) {
            return matrix.get(index, column instanceof Some<Integer>(Integer chosen) ? chosen : 0);
        }
    }

    record Ones() implements Weights {
        @Override
        public float at(long index) {
            return 1;
        }
    }

    @Kernel
    static void weigh(WorkItem it, Weights weights, Figure figure, Pair<FloatArray, Pair<Character, Boolean>> out) {
        Pair<Character, Boolean> extra = out.second();
        out.first().set(it.index(), weights.at(it.index()) + area(figure) + (extra.second() ? extra.first() : 0));
    }

    @DeviceTest
    void anArgumentMayBeAnyCase(Device device) {
        FloatView2 matrix = FloatArray.of(device, new float[] {1, 2, 3, 4}).view(2, 2);
        List<Weights> all = List.of(
                new Quantised(ByteArray.of(device, new byte[] {-3, 5}), 0.5f),
                new Column(matrix, new Some<>(1)),
                new Column(matrix, new None<>()),
                new Ones());
        FloatArray out = FloatArray.allocate(device, 2);
        for (int i = 0; i < all.size(); i++) {
            Figure figure = figure(i, 2);
            SealedTypesTestKernels.weigh(
                    device, Range.of(2), all.get(i), figure, new Pair<>(out, new Pair<>('A', i > 1)));
            float rest = area(figure) + (i > 1 ? 'A' : 0);
            assertArrayEquals(new float[] {all.get(i).at(0) + rest, all.get(i).at(1) + rest}, out.toArray());
        }
        assertThrows(
                NullPointerException.class,
                () -> SealedTypesTestKernels.weigh(
                        device, Range.of(2), null, Sign.STOP, new Pair<>(out, new Pair<>('A', true))));
    }

    record Entry<T>(Nothing mark, byte rank, Maybe<T> extra) {}

    static Placed turned(Placed placed) {
        return new Placed(figure(placed.depth() + 1, (int) area(placed.figure())), placed.depth());
    }

    @Kernel(groupSize = 4)
    static void turn(GroupItem it, StructArray<Placed> placed, StructArray<Entry<Pair<Long, Figure>>> entries) {
        Placed mine = placed.get(it.index());
        StructArray<Placed> shared = it.localStructs(Placed.class, 4);
        shared.set(it.localIndex(), turned(mine));
        it.barrier();
        placed.set(it.index(), shared.get(3 - it.localIndex()));
        Figure chosen = it.broadcast(figure(it.localIndex(), 5), 1);
        Entry<Pair<Long, Figure>> entry = entries.get(it.index());
        entries.set(
                it.index(),
                new Entry<>(
                        entry.mark(),
                        (byte) (entry.rank() + 1),
                        switch (entry.extra()) {
                            case Some<Pair<Long, Figure>>(Pair<Long, Figure> pair) ->
                                new Some<>(new Pair<>(pair.first() + area(pair.second()), chosen));
                            case None<Pair<Long, Figure>> none -> none;
                        }));
    }

    @DeviceTest
    void elementsMayBeSealedOrGeneric(Device device) {
        Placed[] values = IntStream.range(0, 4)
                .mapToObj(i -> new Placed(figure(i, 2), (short) i))
                .toArray(Placed[]::new);
        StructArray<Placed> placed = StructArray.of(device, values);
        Nothing mark = new Nothing();
        Entry<Pair<Long, Figure>> none = new Entry<>(mark, (byte) 1, new None<>());
        Entry<Pair<Long, Figure>> some = new Entry<>(mark, (byte) 2, new Some<>(new Pair<>(1L << 40, Sign.YIELD)));
        StructArray<Entry<Pair<Long, Figure>>> entries =
                StructArray.of(device, new StructType<Entry<Pair<Long, Figure>>>() {}, List.of(none, some, some, none));
        SealedTypesTestKernels.turn(device, Range.of(4), placed, entries);
        assertEquals(Stream.of(values).map(SealedTypesTest::turned).toList().reversed(), List.of(placed.toArray()));
        assertEquals(new Entry<>(mark, (byte) 2, new None<>()), entries.get(0));
        assertEquals(
                new Entry<>(mark, (byte) 3, new Some<>(new Pair<>((1L << 40) + 30, new Box(1, 5)))),
                entries.slice(1, 3).get(1));
    }

    @Kernel
    static void advance(WorkItem it, SealedArray<Figure> figures, LongArray areas) {
        Figure mine = figures.get(it.index());
        areas.set(it.index(), area(mine) + figures.length());
        figures.slice(it.index(), figures.length()).set(0, figure(it.x() + 1, mine.corners()));
    }

    @DeviceTest
    void anInterfaceMayBeTheElementItself(Device device) {
        Figure[] before = IntStream.range(0, 5).mapToObj(i -> figure(i, 2)).toArray(Figure[]::new);
        try (SealedArray<Figure> figures = SealedArray.of(device, before)) {
            LongArray areas = LongArray.allocate(device, before.length);
            SealedTypesTestKernels.advance(device, Range.over(figures), figures, areas);
            assertArrayEquals(
                    Stream.of(before).mapToLong(each -> area(each) + 5).toArray(), areas.toArray());
            Figure[] after = figures.toArray();
            assertArrayEquals(
                    IntStream.range(0, 5)
                            .mapToObj(i -> figure(i + 1, before[i].corners()))
                            .toArray(),
                    after);

            figures.slice(1, 3).fill(Sign.YIELD);
            figures.set(2, new Disc(7));
            assertEquals(
                    List.of(after[0], Sign.YIELD, new Disc(7)),
                    List.of(figures.slice(0, 3).toArray()));

            SealedTypesTestKernels.advance(device, Range.of(3), figures.slice(0, 2), areas);
            KernelException fault = Faults.next(device, "an index past the end");
            assertEquals(2, fault.index().orElseThrow(), fault::getMessage);
            assertEquals("SealedTypesTest.java", fault.file(), fault::getMessage);
        }
    }

    @DeviceTest
    void aSealedArrayHoldsOnlyTheCasesOfAnInterface(Device device) {
        assertEquals(
                new Box(0, 0), SealedArray.allocate(device, Figure.class, 1).get(0));
        assertThrows(NullPointerException.class, () -> SealedArray.of(device, new Figure[] {null}));
        String message = assertThrows(
                        IllegalArgumentException.class, () -> SealedArray.of(device, new Disc[] {new Disc(1)}))
                .getMessage();
        assertTrue(message.contains("not a sealed interface"), message);
    }
}
