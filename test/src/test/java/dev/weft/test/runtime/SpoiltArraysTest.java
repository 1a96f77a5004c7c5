package dev.weft.test.runtime;

import static dev.weft.test.runtime.Work.counting;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.IntView2;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.function.Executable;

/** What a failed launch could write cannot be read until it is written again. */
class SpoiltArraysTest {
    record Cell(int value) {}

    @Kernel
    static void put(WorkItem it, int value, IntArray out) {
        assert value >= 0;
        out.set(it.index(), value);
    }

    @Kernel
    static void count(WorkItem it, IntArray total) {
        total.atomicAdd(0, 1);
    }

    @Kernel
    static void measure(WorkItem it, IntArray unread, IntArray out) {
        out.set(0, (int) unread.length());
    }

    @Kernel
    static void paint(WorkItem it, int value, IntView2 out) {
        assert value >= 0;
        out.set(it.y(), it.x(), value);
    }

    @Kernel
    static void overrun(WorkItem it, StructArray<Cell> cells) {
        cells.set(cells.length(), new Cell(1));
    }

    private static IntArray spoilt(Device device, int length) {
        IntArray array = IntArray.allocate(device, length);
        SpoiltArraysTestKernels.put(device, Range.of(1), -1, array);
        assertRefused(device::synchronize);
        return array;
    }

    private static void assertRefused(Executable read) {
        assertThrows(KernelException.class, read);
    }

    @DeviceTest
    void everyReadThrowsEveryTimeOnEveryThread(Device device) {
        IntArray array = spoilt(device, 4);
        try (Arena pinned = device.newPinnedArena();
                Device neighbour = Device.open("cpu")) {
            List<Executable> reads = List.of(
                    array::toArray,
                    () -> array.get(3),
                    () -> array.getInt4(0),
                    () -> array.atomicAdd(0, 1),
                    () -> array.slice(1, 2).toArray(),
                    () -> array.view(2, 2).get(1, 1),
                    () -> array.copyTo(MemorySegment.ofArray(new int[4])),
                    () -> array.copyTo(pinned.allocate(16)),
                    () -> array.copyTo(IntArray.allocate(neighbour, 4)));
            reads.forEach(SpoiltArraysTest::assertRefused);
            CompletableFuture.runAsync(() -> reads.forEach(SpoiltArraysTest::assertRefused), Thread::startVirtualThread)
                    .join();
        }
    }

    @DeviceTest
    void writingAllOfItMendsIt(Device device) {
        int[] sevens = {7, 7};
        try (Arena pinned = device.newPinnedArena();
                Device neighbour = Device.open("cpu")) {
            List<Consumer<IntArray>> writes = List.of(
                    array -> array.fill(7),
                    array -> array.copyFrom(sevens),
                    array -> array.copyFrom(pinned.allocate(8).copyFrom(MemorySegment.ofArray(sevens))),
                    array -> array.copyFrom(IntArray.of(device, sevens)),
                    array -> array.copyFrom(IntArray.of(neighbour, sevens)),
                    array -> SpoiltArraysTestKernels.put(device.newQueue(), Range.of(2), 7, array));
            for (Consumer<IntArray> write : writes) {
                IntArray array = spoilt(device, 2);
                write.accept(array);
                assertArrayEquals(sevens, array.toArray());
            }
        }
    }

    @DeviceTest
    void recordsAndLongCopiesMendToo(Device device) {
        StructArray<Cell> cells = StructArray.allocate(device, Cell.class, 3);
        SpoiltArraysTestKernels.overrun(device, Range.of(1), cells);
        assertRefused(() -> cells.get(2));
        assertRefused(cells::toArray);
        cells.fill(new Cell(5));
        assertEquals(new Cell(5), cells.toArray()[2]);

        int[] values = counting(0, 4_500_001);
        IntArray large = spoilt(device, values.length);
        large.slice(0, values.length - 1).fill(0);
        assertRefused(large::toArray);
        large.copyFrom(values);
        assertArrayEquals(values, large.toArray());
    }

    @DeviceTest
    void aLaunchThatReadsItOrRunsNothingMendsNothing(Device device) {
        IntArray array = spoilt(device, 1);
        SpoiltArraysTestKernels.count(device, Range.of(1), array);
        WorkKernels.add(device, Range.of(1), array, 1, array);
        SpoiltArraysTestKernels.put(device, Range.of(0), 7, array);
        array.copyFrom(array);
        device.synchronize();
        assertRefused(array::toArray);

        array.set(0, 40);
        SpoiltArraysTestKernels.count(device, Range.of(2), array);
        assertEquals(42, array.get(0));
    }

    @DeviceTest
    void itSpoilsWhatIsComputedFromItsElementsButNotFromItsLength(Device device) {
        IntArray array = spoilt(device, 3);
        IntArray computed = IntArray.allocate(device, 3);
        IntArray length = IntArray.allocate(device, 1);
        WorkKernels.add(device.newQueue(), Range.of(3), array, 1, computed);
        SpoiltArraysTestKernels.measure(device, Range.of(1), array, length);
        array.fill(0);
        assertArrayEquals(new int[3], array.toArray());
        assertRefused(computed::toArray);
        assertEquals(3, length.get(0));
    }

    @DeviceTest
    void aViewWithGapsMendsOnlyWhatItSpoilt(Device device) {
        IntArray array = IntArray.allocate(device, 6);
        IntView2 left = array.view(3, 2).slice(1, 0, 1, 1);
        IntView2 right = array.view(3, 2).slice(1, 1, 2, 1);
        SpoiltArraysTestKernels.paint(device, Range.of(1, 3), -1, left);
        SpoiltArraysTestKernels.paint(device, Range.of(1, 3), 2, right);
        assertRefused(() -> left.get(1, 0));
        SpoiltArraysTestKernels.paint(device, Range.of(1, 3), 1, left);
        assertArrayEquals(new int[] {1, 2, 1, 2, 1, 2}, array.toArray());

        IntArray whole = spoilt(device, 6);
        SpoiltArraysTestKernels.paint(
                device, Range.of(1, 3), 1, whole.view(3, 2).slice(1, 0, 1, 1));
        assertRefused(() -> whole.get(1));
        SpoiltArraysTestKernels.paint(
                device, Range.of(3, 2), 0, whole.view(3, 2).transposed());
        assertArrayEquals(new int[6], whole.toArray());
    }

    @DeviceTest
    void anotherViewWithTheSameEndsAndSizeMendsNothing(Device device) {
        IntArray array = IntArray.allocate(device, 18);
        IntView2 wide = array.view(2, 9).slice(1, 0, 3, 1);
        IntView2 tall = array.slice(0, 15).view(3, 5).slice(1, 0, 2, 1);
        SpoiltArraysTestKernels.paint(device, Range.of(3, 2), -1, wide);
        SpoiltArraysTestKernels.paint(device, Range.of(2, 3), 1, tall);
        assertRefused(() -> array.get(9));
        SpoiltArraysTestKernels.paint(device, Range.of(2, 3), 2, wide.transposed());
        assertEquals(2, array.get(9));
    }

    /** In the model, a spoilt element is negative. */
    @DeviceTest
    void slicesAreSpoiltAndMendedElementByElement(Device device) {
        SplittableRandom random = new SplittableRandom(6);
        List<CommandQueue> queues = List.of(device.defaultQueue(), device.newQueue());
        IntArray array = IntArray.allocate(device, 24);
        int[] model = new int[24];
        for (int step = 0; step < 600; step++) {
            int length = random.nextInt(1, 9);
            int from = random.nextInt(model.length - length + 1);
            int to = random.nextInt(model.length - length + 1);
            IntArray source = array.slice(from, from + length);
            IntArray target = array.slice(to, to + length);
            int[] read = Arrays.copyOfRange(model, from, from + length);
            boolean isSound = Arrays.stream(read).allMatch(value -> value >= 0);
            switch (random.nextInt(6)) {
                case 0, 1 -> {
                    int value = random.nextBoolean() ? step : -1;
                    SpoiltArraysTestKernels.put(queues.get(random.nextInt(2)), Range.of(length), value, target);
                    Arrays.fill(model, to, to + length, value);
                }
                case 2 -> {
                    target.copyFrom(counting(step, length));
                    System.arraycopy(counting(step, length), 0, model, to, length);
                }
                case 3 -> {
                    target.copyFrom(source);
                    if (isSound) {
                        System.arraycopy(read, 0, model, to, length);
                    } else if (from != to) {
                        Arrays.fill(model, to, to + length, -1);
                    }
                }
                default -> {
                    if (isSound) {
                        assertArrayEquals(read, source.toArray(), "step " + step);
                    } else {
                        assertThrows(KernelException.class, source::toArray, "step " + step);
                    }
                }
            }
        }
        SpoiltArraysTestKernels.put(device, Range.of(1), -1, array);
        assertRefused(device::synchronize);
    }
}
