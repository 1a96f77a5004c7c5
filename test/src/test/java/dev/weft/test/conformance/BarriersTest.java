package dev.weft.test.conformance;

import static dev.weft.test.conformance.Probes.bits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.Device;
import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.util.Arrays;

/** Barriers in every kind of uniform control flow, and the values that live across them. */
class BarriersTest {
    @Kernel(groupSize = 64)
    static void countLiveItems(GroupItem it, IntArray counts) {
        IntArray live = it.localInts(1);
        if (it.localIndex() == 0) {
            live.set(0, 0);
        }
        it.barrier();
        if (it.inRange()) {
            live.atomicAdd(0, 1);
        }
        it.barrier();
        if (it.localIndex() != 63) {
            return; // no barrier lies ahead
        }
        counts.set(it.groupIndex(), live.get(0));
    }

    @DeviceTest
    void paddingItemsMeetTheBarriers(Device device) {
        IntArray counts = IntArray.allocate(device, 2);
        BarriersTestKernels.countLiveItems(device, Range.of(70), counts);
        assertArrayEquals(new int[] {64, 6}, counts.toArray());
    }

    @Kernel(groupSize = 64)
    static void treeSum(GroupItem it, IntArray values) {
        IntArray shared = it.localInts(64);
        int i = it.localIndex();
        int sum = values.get(i);
        for (int stride = 32; stride > 0; stride /= 2) {
            shared.set(i, sum);
            it.barrier();
            sum += shared.get(i ^ stride);
            it.barrier();
        }
        values.set(i, sum);
    }

    @DeviceTest
    void aLocalLivesAcrossABarrierInALoop(Device device) {
        IntArray values = IntArray.of(device, Ints.tabulate(64, i -> i + 1));
        BarriersTestKernels.treeSum(device, Range.of(64), values);
        assertArrayEquals(Ints.repeat(2080, 64), values.toArray());
    }

    private static final int GROUP = 24;

    private interface Step {
        void take(int kind);
    }

    /** Every decision here is the same for a whole group. */
    @SuppressWarnings("fallthrough") // A barrier may be fallen into.
    private static void itinerary(int group, int rounds, Step step) {
        outer:
        for (int round = 0; round < rounds; round++) {
            if ((group + round) % 4 == 0) {
                continue;
            }
            int inner = 0;
            do {
                if (inner * round == group + 2) {
                    break outer;
                }
                step.take(1);
            } while (++inner < round);
            switch ((group + round) % 3) {
                case 0:
                    step.take(2);
                case 1:
                    step.take(3);
                    break;
                default:
                    if (round > 3) {
                        return;
                    }
            }
        }
        if (group % 2 == 0) {
            step.take(4);
        } else {
            step.take(5);
        }
    }

    private static int mix(int own, int neighbours, int kind) {
        for (int i = 0; i < (own & 3); i++) { // items differ in how long they take to arrive
            neighbours = neighbours * 3 + i;
        }
        return own * 31 + neighbours + kind;
    }

    @Kernel(groupSize = GROUP)
    static void followItinerary(GroupItem it, int rounds, IntArray cells) {
        long neighbour = it.groupIndex() * GROUP + (it.localIndex() + 1) % GROUP;
        itinerary(it.groupX(), rounds, kind -> {
            int next = mix(cells.get(it.index()), cells.get(neighbour), kind);
            it.barrier();
            cells.set(it.index(), next);
            it.barrier();
        });
    }

    @DeviceTest
    void barriersOrderGlobalMemoryInAnyUniformFlow(Device device) {
        int groups = 12;
        int[] expected = Ints.random(groups * GROUP, -99, 100);
        IntArray cells = IntArray.of(device, expected);
        BarriersTestKernels.followItinerary(device, Range.ofGroups(groups), 7, cells);
        for (int group = 0; group < groups; group++) {
            int first = group * GROUP;
            itinerary(group, 7, kind -> {
                int[] old = expected.clone();
                for (int i = 0; i < GROUP; i++) {
                    expected[first + i] = mix(old[first + i], old[first + (i + 1) % GROUP], kind);
                }
            });
        }
        assertArrayEquals(expected, cells.toArray());
    }

    private record Carried(byte tiny, boolean flag, float real) {}

    private static int afterBarrier(GroupItem it, int value) {
        it.barrier();
        return value;
    }

    @Kernel(groupSize = {4, 4})
    static void carry(GroupItem it, IntArray in, LongArray out) {
        int seed = in.get(it.index());
        var carried = new Carried((byte) seed, seed > 0, seed * 0.5f);
        long wide = (long) seed << 32;
        char letter = (char) seed;
        in.set(it.index(), 0);
        long sum = seed++ * 3L + afterBarrier(it, seed) * wide + afterBarrier(it, letter);
        out.set(it.index(), sum + carried.tiny() + (carried.flag() ? bits(carried.real()) : 0));
    }

    @DeviceTest
    void halfEvaluatedExpressionsLiveAcrossBarriers(Device device) {
        int[] seeds = Ints.random(64, -1000, 1000);
        LongArray out = LongArray.allocate(device, 64);
        BarriersTestKernels.carry(device, Range.of(8, 8), IntArray.of(device, seeds), out);
        long[] expected = Arrays.stream(seeds)
                .mapToLong(
                        s -> s * 3L + (s + 1) * ((long) s << 32) + (char) s + (byte) s + (s > 0 ? bits(s * 0.5f) : 0))
                .toArray();
        assertArrayEquals(expected, out.toArray());
    }
}
