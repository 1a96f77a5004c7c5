package dev.weft.test.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import dev.weft.test.stress.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

class MemoryLevelsTest {
    private static final int MIB = 1 << 20;

    /** Runs the rounds, and compares the end with the point where a quarter of them had warmed the JVM up. */
    private static void assertLevel(Device device, int rounds, long allowedMib, IntConsumer round) {
        Footprint warm = null;
        for (int index = 0; index < rounds; index++) {
            if (index == rounds / 4) {
                device.synchronize();
                warm = Footprint.measure();
            }
            round.accept(index);
        }
        device.synchronize();
        Footprint end = Footprint.measure();
        assertTrue(end.heapMib() <= warm.heapMib() + 2, warm + " became " + end);
        assertTrue(end.residentMib() <= warm.residentMib() + allowedMib, warm + " became " + end);
        assertTrue(end.files() <= warm.files(), warm + " became " + end);
    }

    static final class Launches {
        public static void main(String[] args) {
            try (Device device = Device.open()) {
                IntArray count = IntArray.allocate(device, 1);
                assertLevel(device, 200_000, 32, _ -> WorkKernels.add(device, Range.of(1), count, 1, count));
                System.out.println(count.get(0));
            }
        }
    }

    @DeviceTest
    void launchesLeaveNothingBehind(Device device) throws Exception {
        assertEquals("200000\n", FreshJvm.run(Launches.class, device));
    }

    static final class Allocations {
        public static void main(String[] args) {
            try (Device device = Device.open()) {
                IntArray count = IntArray.allocate(device, 1);
                // Memory is resident only once it is used, which takes too long to do in every round.
                assertLevel(device, 1000, 160, round -> {
                    try (IntArray large = IntArray.allocate(device, 16 * MIB)) {
                        if (round % 10 == 0) {
                            WorkKernels.add(device, Range.of(1), count, 1, large);
                            count.copyFrom(large.slice(0, 1));
                            device.synchronize();
                        }
                    }
                });
                System.out.println(count.get(0));
            }
        }
    }

    @DeviceTest
    void closedArraysLeaveNothingBehind(Device device) throws Exception {
        assertEquals("100\n", FreshJvm.run(Allocations.class, device));
    }

    static final class Exhaustion {
        public static void main(String[] args) {
            try (Device device = Device.open()) {
                DeviceInfo info = device.info();
                long length = Math.min(info.globalMemoryBytes() / 8, info.maxAllocationBytes()) / Integer.BYTES;
                List<IntArray> held = new ArrayList<>();
                String message = assertThrows(DeviceOutOfMemoryException.class, () -> {
                            while (true) {
                                held.add(IntArray.allocate(device, length));
                            }
                        })
                        .getMessage();
                assertTrue(held.size() >= 4, () -> "Only " + held.size() + " arrays fitted: " + message);
                assertTrue(message.contains(length * Integer.BYTES + " bytes"), message);
                assertTrue(message.contains(info.globalMemoryBytes() + " bytes"), message);

                held.clear();
                IntArray.allocate(device, length).close();
                IntArray small = IntArray.allocate(device, 1);
                WorkKernels.add(device, Range.of(1), small, 7, small);
                System.out.println(small.get(0));
            }
        }
    }

    @DeviceTest
    void runningOutStatesTheSizesAndDroppingArraysCuresIt(Device device) throws Exception {
        assertEquals("7\n", FreshJvm.run(Exhaustion.class, device));
    }
}
