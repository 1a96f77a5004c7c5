package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.HostEvent;
import dev.weft.IntArray;
import dev.weft.IntView1;
import dev.weft.IntView3;
import dev.weft.Kernel;
import dev.weft.LaunchGraph;
import dev.weft.Length;
import dev.weft.Range;
import dev.weft.Specialize;
import dev.weft.Specialized;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** A solver's state has more views than a driver has room for, and some of its arrays come in Java arrays. */
@SuppressWarnings("ArrayRecordComponent")
class ManyArgumentsTest {
    record Vector(IntView3 u, IntView3 v, IntView3 w) {
        int at(int k, int j, int i) {
            return u.get(k, j, i) + 2 * v.get(k, j, i) + 3 * w.get(k, j, i);
        }
    }

    record State(Vector a, Vector b, Vector c) {
        int at(int k, int j, int i) {
            return a.at(k, j, i) + 5 * b.at(k, j, i) + 7 * c.at(k, j, i);
        }
    }

    record Tracer(IntView1 values, int weight) {}

    record Model(int scale, @Length(2) Tracer[] tracers) {}

    interface Table {
        int at(int row);
    }

    /** Each view has values of its own, and every other one is transposed. */
    private static State state(Device device, int seed) {
        int[] next = {seed};
        IntSupplier number = () -> next[0]++;
        Vector[] vectors = IntStream.range(0, 3)
                .mapToObj(_ -> new Vector(view(device, number), view(device, number), view(device, number)))
                .toArray(Vector[]::new);
        return new State(vectors[0], vectors[1], vectors[2]);
    }

    private static IntView3 view(Device device, IntSupplier numbers) {
        int number = numbers.getAsInt();
        IntArray values = IntArray.of(
                device, IntStream.range(0, 13).map(i -> i * number + 1).toArray());
        return number % 2 == 0
                ? values.slice(0, 12).view(2, 2, 3)
                : values.slice(1, 13).view(3, 2, 2).transposed();
    }

    @Kernel
    static void combine(WorkItem it, State now, State before, State older, IntView3 out) {
        int k = it.z();
        int j = it.y();
        int i = it.x();
        out.set(k, j, i, now.at(k, j, i) - 11 * before.at(k, j, i) + 13 * older.at(k, j, i));
    }

    @DeviceTest
    void aKernelUsesTwentyEightViews(Device device) {
        IntView3 out = IntArray.allocate(device, 12).view(2, 2, 3);
        for (int seed = 0; seed < 2; seed++) {
            State now = state(device, seed);
            State before = state(device, seed + 10);
            State older = state(device, seed + 21);
            try (LaunchGraph graph = LaunchGraph.record(
                    device,
                    queue -> ManyArgumentsTestKernels.combine(queue, Range.over(out), now, before, older, out))) {
                device.defaultQueue().replay(graph);
            }
            assertEquals(now.at(1, 0, 2) - 11 * before.at(1, 0, 2) + 13 * older.at(1, 0, 2), out.get(1, 0, 2));
            ManyArgumentsTestKernels.combine(device, Range.over(out), now, now, now, out);
            assertEquals(3 * now.at(0, 1, 1), out.get(0, 1, 1));
        }
    }

    @DeviceTest
    void theLastOfThemStillFaults(Device device) {
        State state = state(device, 0);
        ManyArgumentsTestKernels.combine(
                device,
                Range.of(3),
                state,
                state,
                state,
                IntArray.allocate(device, 2).view(1, 1, 2));
        Faults.assertIndex(Faults.next(device, "x = 2"), 2, 2);
    }

    @Kernel(groupSize = 2)
    static void steered(GroupItem it, State now, State before, State older, IntView1 rounds, IntArray out) {
        // No launch can rule this out, so the loop must be safe for an item that has faulted.
        assert out.get(it.index()) == 0;
        for (int round = 0; round < rounds.get(it.groupIndex()); round++) {
            it.barrier();
            out.set(it.index(), out.get(it.index()) + now.at(0, 0, 0) + before.at(0, 0, 0) + older.at(0, 0, 0));
        }
    }

    @DeviceTest
    void oneThatThereIsNoRoomForSteersBarriers(Device device) {
        State state = state(device, 0);
        IntView1 rounds = IntArray.of(device, new int[] {2, 1}).view(2).slice(0, 1, -1, -1);
        IntArray out = IntArray.allocate(device, 4);
        ManyArgumentsTestKernels.steered(device, Range.of(4), state, state, state, rounds, out);
        int each = 3 * state.at(0, 0, 0);
        assertArrayEquals(new int[] {each, each, 2 * each, 2 * each}, out.toArray());
    }

    @Kernel
    static void pick(WorkItem it, float unused, State now, State before, int k, IntArray out) {
        out.set(it.index(), before.b().w().get(k, 0, it.x()) + (int) now.c().u().extent(2));
    }

    @DeviceTest
    void orOneOfEighteen(Device device) {
        State before = state(device, 5);
        IntArray out = IntArray.allocate(device, 3);
        ManyArgumentsTestKernels.pick(device, Range.of(3), 0, state(device, 0), before, 1, out);
        assertEquals(before.b().w().get(1, 0, 2) + 3, out.get(2));
    }

    @Kernel
    static void experts(WorkItem it, IntArray[] expert, IntArray chosen, IntArray out) {
        long total = 0;
        for (IntArray each : expert) {
            total += each.length();
        }
        IntArray own = expert[chosen.get(it.index())];
        out.set(it.index(), own.atomicAdd(own.length() - 1, 100) + 1000 * (int) total);
    }

    private static IntArray[] arrays(Device device, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> IntArray.of(device, IntStream.rangeClosed(0, i).toArray()))
                .toArray(IntArray[]::new);
    }

    @DeviceTest
    void anItemPicksAmongArrays(Device device) {
        IntArray out = IntArray.allocate(device, 2);
        IntArray[] three = arrays(device, 3);
        ManyArgumentsTestKernels.experts(device, Range.of(2), three, IntArray.of(device, new int[] {2, 0}), out);
        assertArrayEquals(new int[] {6002, 6000}, out.toArray());
        assertArrayEquals(new int[] {0, 1, 102}, three[2].toArray());
        ManyArgumentsTestKernels.experts(
                device, Range.of(2), arrays(device, 16), IntArray.of(device, new int[] {15, 7}), out);
        assertArrayEquals(new int[] {136_015, 136_007}, out.toArray());
    }

    @DeviceTest
    void anIndexPastTheirEndIsAFault(Device device) {
        IntArray three = IntArray.of(device, new int[] {3});
        ManyArgumentsTestKernels.experts(device, Range.of(1), arrays(device, 3), three, IntArray.allocate(device, 1));
        Faults.assertIndex(Faults.next(device, "expert 3"), 3, 3);
    }

    @DeviceTest
    void tooManyAndNullAreRefusedByName(Device device) {
        IntArray x = IntArray.allocate(device, 1);
        String many = assertThrows(
                        IllegalArgumentException.class,
                        () -> ManyArgumentsTestKernels.experts(device, Range.of(1), arrays(device, 17), x, x))
                .getMessage();
        assertTrue(many.contains("expert has 17 elements, but may have 16 unless @Length"), many);
        String absent = assertThrows(
                        NullPointerException.class,
                        () -> ManyArgumentsTestKernels.experts(device, Range.of(1), new IntArray[] {x, null}, x, x))
                .getMessage();
        assertTrue(absent.contains("expert[1] is null"), absent);
        Model model = new Model(1, new Tracer[] {new Tracer(x.view(1), 1)});
        String few = assertThrows(
                        IllegalArgumentException.class,
                        () -> ManyArgumentsTestKernels.weigh(device, Range.of(1), model, x))
                .getMessage();
        assertTrue(few.contains("tracers has 1 elements, but its @Length is 2"), few);
    }

    @Kernel
    static void weigh(WorkItem it, Model model, IntArray out) {
        int[] terms = new int[model.tracers().length];
        for (int t = 0; t < terms.length; t++) {
            terms[t] = model.tracers()[t].weight() * model.tracers()[t].values().get(it.index());
        }
        out.set(it.index(), model.scale() * (terms[0] - terms[1]));
    }

    @Kernel
    static void lookUp(WorkItem it, Table table, IntArray out) {
        out.set(it.index(), table.at(it.x()));
    }

    @Specialize
    static Table lastOfEach(@Length(2) IntArray[] rows) {
        return row -> rows[row].get(rows[row].length() - 1);
    }

    @DeviceTest
    void aLaunchKeepsTheElementsThatItWasGiven(Device device) {
        IntArray[] rows = arrays(device, 2);
        Tracer[] tracers = {new Tracer(rows[1].view(2), 7), new Tracer(rows[1].view(2), 2)};
        IntArray weighed = IntArray.allocate(device, 2);
        IntArray found = IntArray.allocate(device, 2);
        HostEvent start = device.newHostEvent();
        device.defaultQueue().waitFor(start);
        ManyArgumentsTestKernels.weigh(device, Range.of(2), new Model(10, tracers), weighed);
        Specialized<Table> table = ManyArgumentsTestKernels.lastOfEach(rows);
        tracers[0] = tracers[1];
        rows[0] = rows[1];
        ManyArgumentsTestKernels.lookUp(device, Range.of(2), table, found);
        start.signal();
        assertArrayEquals(new int[] {0, 50}, weighed.toArray());
        assertArrayEquals(new int[] {0, 1}, found.toArray());
    }
}
