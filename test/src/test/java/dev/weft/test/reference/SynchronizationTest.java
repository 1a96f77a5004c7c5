package dev.weft.test.reference;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.GroupItem;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.Range;
import dev.weft.SubGroup;
import dev.weft.WorkItem;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SynchronizationTest extends OnReference {
    @Kernel
    static void relay(WorkItem it, boolean releases, boolean acquires, IntArray values, IntArray ready) {
        long next = it.index() + 1;
        int sum = 0;
        if (next < it.size()) {
            int seen = 0;
            while (seen == 0) {
                seen = acquires ? ready.getAcquire(next) : ready.atomicOr(next, 0);
            }
            sum = values.get(next); // @take
        }
        values.set(it.index(), sum + 1); // @give
        if (releases) {
            ready.setRelease(it.index(), 1);
        } else {
            ready.atomicExchange(it.index(), 1);
        }
    }

    @Test
    void itemsMayWaitForLaterGroups() {
        IntArray values = zeros(40);
        SynchronizationTestKernels.relay(device, Range.of(40).groupSize(4), true, true, values, zeros(40));
        assertEquals(40, values.get(0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void releaseAndAcquireAreBothNeeded(boolean releases) {
        SynchronizationTestKernels.relay(device, Range.of(2), releases, !releases, zeros(2), zeros(2));
        assertRace("values[1]", "take", 0, "give", 1);
    }

    @Kernel
    static void locked(WorkItem it, IntArray lock, IntArray total) {
        boolean held = false;
        while (!held) {
            held = lock.atomicCompareAndSet(0, 0, 1);
        }
        it.fence();
        total.set(0, total.get(0) + 1);
        lock.setRelease(0, 0);
    }

    @Test
    void aLockOrdersALongChainOfItems() {
        IntArray total = zeros(1);
        SynchronizationTestKernels.locked(device, Range.of(50_000), zeros(1), total);
        assertEquals(50_000, total.get(0));
    }

    @Kernel(groupSize = 8)
    static void lastGroupSums(GroupItem it, int fences, IntArray parts, IntArray arrivals, IntArray total) {
        parts.set(it.index(), 1); // @part
        it.barrier();
        if (it.localIndex() != 0) {
            return;
        }
        if ((fences & 1) != 0) {
            it.fence();
        }
        if (arrivals.atomicAdd(0, 1) == it.groupCount() - 1) {
            if ((fences & 2) != 0) {
                it.fence();
            }
            for (long i = 1; i < it.size(); i++) {
                total.atomicAdd(0, parts.get(i)); // @gather
            }
            arrivals.set(0, 0);
        }
    }

    @Test
    void fencesAroundARelaxedAtomicPublishAWholeGroupsWrites() {
        IntArray total = zeros(1);
        SynchronizationTestKernels.lastGroupSums(device, Range.of(80), 3, zeros(80), zeros(1), total);
        assertEquals(79, total.get(0));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void bothFencesAreNeeded(int fences) {
        SynchronizationTestKernels.lastGroupSums(device, Range.of(80), fences, zeros(80), zeros(1), zeros(1));
        assertRace("parts[1]", "gather", 72, "part", 1);
    }

    @Kernel
    static void writeAfterRelease(WorkItem it, IntArray value, IntArray ready) {
        if (it.index() == 0) {
            ready.setRelease(0, 1);
            value.set(0, 1); // @tooLate
        } else if (ready.getAcquire(0) == 1) {
            value.set(0, 2); // @trusting
        }
    }

    @Test
    void aReleaseCoversOnlyWhatCameBeforeIt() {
        SynchronizationTestKernels.writeAfterRelease(device, Range.of(2), zeros(1), zeros(1));
        assertRace("value[0]", "trusting", 1, "tooLate", 0);
    }

    /** Each group reads the last element that the group before it wrote, which another item than the releaser did. */
    @Kernel(groupSize = 32, subGroupSize = 8)
    static void singlePassScan(GroupItem it, IntArray data, IntArray done) {
        int prefix = it.inclusiveScanInt(data.get(it.index()), Integer::sum);
        long group = it.groupIndex();
        SubGroup lanes = it.subGroup();
        if (group > 0 && lanes.index() == 0) {
            boolean waiting = true;
            while (waiting) {
                waiting = lanes.any(lanes.lane() == 5 && done.getAcquire(group - 1) == 0);
            }
        }
        it.barrier();
        data.set(it.index(), prefix + (group > 0 ? data.get(group * it.groupSize() - 1) : 0));
        it.barrier();
        if (it.localIndex() == 0) {
            done.setRelease(group, 1);
        }
    }

    @Test
    void aSinglePassScanRaisesNoAlarm() {
        IntArray data = zeros(3200);
        data.fill(1);
        SynchronizationTestKernels.singlePassScan(device, Range.of(3200), data, zeros(100));
        assertArrayEquals(IntStream.rangeClosed(1, 3200).toArray(), data.toArray());
    }
}
