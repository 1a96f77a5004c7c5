package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.ByteArray;
import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.FloatArray;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LaunchGraph;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.WorkItem;
import dev.weft.test.DeviceTest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The library's calls in a {@link LaunchGraph}. */
class RecordedCallsTest {
    /** Several chunks and tiles, so that there are partial results and a look-back. */
    private static final int LENGTH = 8203;

    @Kernel
    static void shift(WorkItem it, IntArray step, FloatArray x, FloatArray y) {
        y.set(it.index(), x.get(it.index() + step.get(0)));
    }

    /** Calls with every kind of temporary: scratch, zeros, and arrays that are returned. Gives all their results. */
    private static List<DeviceArray> callAll(CommandQueue queue, FloatArray x, LongArray longs) {
        Device device = queue.device();
        FloatArray sums = FloatArray.allocate(device, 2);
        Algorithms.sumInto(queue, x, sums.slice(0, 1));
        FloatArray sorted = FloatArray.allocate(device, 300);
        sorted.copyFrom(x.slice(0, 300));
        Algorithms.sort(queue, sorted);
        Algorithms.sumInto(sorted, sums.slice(1, 2));
        LongArray prefixes = LongArray.allocate(device, LENGTH);
        Algorithms.inclusiveScan(queue, longs, prefixes);
        LongArray counts = LongArray.allocate(device, 5);
        try (IntArray threes = IntArray.allocate(device, 100)) {
            threes.fill(3);
            Algorithms.histogram(queue, threes, 0, 5, counts);
        }
        ByteArray any = ByteArray.allocate(device, 1);
        Algorithms.anyInto(queue, x, any);
        FloatArray product = FloatArray.allocate(device, 9);
        Algorithms.matmul(queue, x.slice(0, 15).view(3, 5), x.slice(15, 30).view(5, 3), product.view(3, 3));
        FloatArray columns = Algorithms.sumAxes(queue, x.view(13, LENGTH / 13), 0);
        return List.of(sums, sorted, prefixes, counts, any, product, columns);
    }

    @DeviceTest
    void eachReplayGivesWhatTheCallsDo(Device device) {
        Trials.onEachRoute(device, () -> {
            CommandQueue queue = device.defaultQueue();
            FloatArray x = FloatArray.allocate(device, LENGTH);
            LongArray longs = LongArray.allocate(device, LENGTH);
            List<DeviceArray> replayed = new ArrayList<>();
            try (LaunchGraph graph = LaunchGraph.record(device, on -> replayed.addAll(callAll(on, x, longs)))) {
                for (int round = 0; round < 2; round++) {
                    x.copyFrom((FloatArray) Element.FLOAT.upload(device, Element.random(LENGTH, -60, 60 + round)));
                    longs.copyFrom((LongArray) Element.LONG.upload(device, Element.random(LENGTH, 0, 9 + round)));
                    queue.replay(graph);
                    List<DeviceArray> direct = callAll(queue, x, longs);
                    for (int result = 0; result < direct.size(); result++) {
                        assertArrayEquals(
                                Element.read(direct.get(result)),
                                Element.read(replayed.get(result)),
                                "result " + result);
                    }
                }
            }
        });
    }

    @DeviceTest
    void scratchCarriesNoFaultIntoALaterCallOrReplay(Device device) {
        CommandQueue queue = device.defaultQueue();
        IntArray step = IntArray.of(device, new int[] {1});
        FloatArray x = FloatArray.allocate(device, 16 * LENGTH);
        FloatArray y = FloatArray.allocate(device, x.length());
        FloatArray ofX = FloatArray.allocate(device, 1);
        FloatArray ofY = FloatArray.allocate(device, 1);
        x.fill(1);
        LaunchGraph graph = LaunchGraph.record(device, on -> {
            RecordedCallsTestKernels.shift(on, Range.over(y), step, x, y);
            Algorithms.sumInto(on, y, ofY);
            Algorithms.sumInto(on, x, ofX);
        });
        queue.replay(graph);
        assertThrows(KernelException.class, ofY::toArray);
        assertEquals((float) x.length(), ofX.get(0));
        step.fill(0);
        queue.replay(graph);
        assertEquals((float) x.length(), ofY.get(0));
    }

    @Test
    void aGraphSharesNoScratchWithAQueueEvenIfItsRecordingFails() {
        try (Device device = Device.open("cpu")) {
            CommandQueue other = device.newQueue();
            long[] values = LongStream.range(0, LENGTH).map(i -> -i).toArray();
            LongArray x = LongArray.of(device, values);
            Algorithms.sort(x);
            LaunchGraph graph = LaunchGraph.record(device, _ -> Algorithms.sort(x));
            String message = assertThrows(
                            IllegalStateException.class,
                            () -> LaunchGraph.record(device, queue -> Algorithms.sum(queue, x)))
                    .getMessage();
            assertTrue(message.contains("while recording"), message);
            assertThrows(IllegalStateException.class, () -> LaunchGraph.record(device, _ -> Algorithms.sort(other, x)));

            // These push the queue's earlier scratch out of its cache, which closes it.
            IntStream.range(1, 10).forEach(length -> Algorithms.sort(x.slice(0, length)));
            x.copyFrom(values);
            other.replay(graph);
            assertEquals(1 - LENGTH, x.get(0));
            graph.close();
            for (CommandQueue queue : List.of(device.defaultQueue(), other)) {
                x.copyFrom(values);
                Algorithms.sort(queue, x);
                assertEquals(1 - LENGTH, x.get(0));
            }
        }
    }

    /** That of {@code docs/runtime.md}. */
    @Test
    void theManualsExample() {
        try (Device device = Device.open("cpu")) {
            CommandQueue queue = device.defaultQueue();
            Range range = Range.of(2);
            IntArray step = IntArray.allocate(device, 1);
            FloatArray x = FloatArray.of(device, new float[] {1, 2, 4, 8});
            FloatArray y = FloatArray.allocate(device, 2);
            FloatArray total = FloatArray.allocate(device, 1);

            try (LaunchGraph graph = LaunchGraph.record(device, recorder -> {
                RecordedCallsTestKernels.shift(recorder, range, step, x, y);
                Algorithms.sumInto(recorder, y, total);
            })) {
                for (int i = 0; i < 3; i++) {
                    step.fill(i);
                    queue.replay(graph);
                }
            }

            assertEquals(12, total.get(0));
        }
    }
}
