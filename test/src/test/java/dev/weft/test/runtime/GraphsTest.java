package dev.weft.test.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceEvent;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.HostEvent;
import dev.weft.IntArray;
import dev.weft.Kernel;
import dev.weft.KernelException;
import dev.weft.LaunchGraph;
import dev.weft.Range;
import dev.weft.StructArray;
import dev.weft.UnsupportedKernelException;
import dev.weft.WorkItem;
import dev.weft.backend.DriverQueue;
import dev.weft.test.DeviceTest;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GraphsTest {
    private static final Range ONE = Range.of(1);
    private static final int[] TABLE = {10, 20};

    record Setting(byte level, long seed, float scale) {}

    @Kernel
    static void pick(WorkItem it, IntArray position, IntArray out) {
        out.set(0, TABLE[position.get(0)]);
    }

    @Kernel
    static void say(WorkItem it, int tag, IntArray value) {
        it.printf("%d:%d ", tag, value.get(0));
    }

    private static IntArray cell(Device device, int value) {
        return IntArray.of(device, new int[] {value});
    }

    private static LaunchGraph counting(IntArray count, int launches) {
        return LaunchGraph.record(
                count.device(),
                queue -> IntStream.range(0, launches).forEach(_ -> WorkKernels.add(queue, ONE, count, 1, count)));
    }

    private static String refusal(Executable call) {
        return assertThrows(IllegalStateException.class, call).getMessage();
    }

    @DeviceTest
    void nothingRunsUntilAReplayWhichReadsWhatTheArraysHoldThen(Device device) {
        IntArray step = cell(device, 0);
        IntArray results = IntArray.of(device, new int[] {-1, -1, -1});
        try (LaunchGraph graph = LaunchGraph.record(device, queue -> {
            results.slice(1, 3).copyFrom(results.slice(0, 2));
            results.slice(0, 1).fill(7);
            WorkKernels.add(queue, ONE, step, 100, results.slice(0, 1));
            WorkKernels.add(device, ONE, results, 1000, results);
            WorkKernels.add(queue, Range.of(0), results, 1, results);
        })) {
            assertSame(device, graph.device());
            assertArrayEquals(new int[] {-1, -1, -1}, results.toArray());
            for (int round = 0; round < 40; round++) {
                step.fill(round);
                device.defaultQueue().replay(graph);
            }
        }
        assertArrayEquals(new int[] {1139, 1138, 1137}, results.toArray());
    }

    @DeviceTest
    void recordsCanBeFilledAndAnEmptyGraphDoesNothing(Device device) {
        Setting setting = new Setting((byte) -3, 0x0102_0304_0506_0708L, 1.5f);
        Setting zero = new Setting((byte) 0, 0, 0);
        StructArray<Setting> settings = StructArray.allocate(device, Setting.class, 7);
        LaunchGraph fill = LaunchGraph.record(device, _ -> settings.slice(1, 6).fill(setting));
        device.defaultQueue().replay(LaunchGraph.record(device, _ -> {}));
        assertEquals(Collections.nCopies(7, zero), List.of(settings.toArray()));
        device.defaultQueue().replay(fill);
        assertEquals(List.of(zero, setting, setting, setting, setting, setting, zero), List.of(settings.toArray()));
    }

    /** A launch's input and output are apart, so that it has no race. */
    private static void randomCalls(long seed, CommandQueue queue, List<IntArray> arrays) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int call = 0; call < 30; call++) {
            int length = 1 + random.nextInt(8);
            int from = random.nextInt(8);
            int to = random.nextInt(8);
            IntArray in = arrays.get(random.nextInt(arrays.size())).slice(from, from + length);
            IntArray out = arrays.get(random.nextInt(arrays.size())).slice(to, to + length);
            switch (random.nextInt(6)) {
                case 0 -> out.fill(random.nextInt());
                case 1 -> out.copyFrom(in);
                case 2 -> {
                    try (IntArray temporary = IntArray.allocate(queue.device(), length)) {
                        WorkKernels.add(queue, Range.of(length), temporary, call, temporary);
                        out.copyFrom(temporary);
                    }
                }
                default -> WorkKernels.add(queue, Range.of(length), in.overlaps(out) ? out : in, call, out);
            }
        }
    }

    private static void assertReplaysMatchDirectCalls(Device device, long firstSeed, int seeds) {
        List<CommandQueue> queues = List.of(device.defaultQueue(), device.newQueue());
        for (long seed = firstSeed; seed < firstSeed + seeds; seed++) {
            long calls = seed;
            List<IntArray> all = Stream.generate(() -> IntArray.of(device, Work.counting(0, 16)))
                    .limit(8)
                    .toList();
            try (LaunchGraph graph =
                    LaunchGraph.record(device, queue -> randomCalls(calls, queue, all.subList(4, 8)))) {
                for (int round = 0; round < 3; round++) {
                    randomCalls(calls, device.defaultQueue(), all.subList(0, 4));
                    queues.get(round % 2).replay(graph);
                }
            }
            for (int array = 0; array < 4; array++) {
                assertArrayEquals(all.get(array).toArray(), all.get(4 + array).toArray(), "seed " + seed);
            }
        }
    }

    @DeviceTest
    void aReplayDoesWhatTheCallsDo(Device device) {
        assertReplaysMatchDirectCalls(device, 0, 6);
    }

    @DeviceTest
    void andSoItDoesUnderBothLtsPolicies(Device device) {
        DeviceOptions both = DeviceOptions.fromEnvironment()
                .with(DevicePolicy.LTS, true)
                .with(DevicePolicy.SYNC_EACH_SUBMISSION, true);
        try (Device careful = Device.open(device.info().id(), both)) {
            assertReplaysMatchDirectCalls(careful, 100, 2);
        }
    }

    @DeviceTest
    void aReplayIsOrderedWithOtherQueuesBeforeAndAfterIt(Device device) {
        IntArray early = cell(device, 0);
        IntArray middle = cell(device, 0);
        IntArray late = cell(device, 0);
        LaunchGraph graph =
                LaunchGraph.record(device, queue -> WorkKernels.addSlowly(queue, ONE, early, Work.SLOW, middle));
        WorkKernels.addSlowly(device.newQueue(), ONE, early, Work.SLOW, early);
        device.newQueue().replay(graph);
        WorkKernels.add(device.newQueue(), ONE, middle, 1, late);
        early.fill(0);
        assertEquals(2 * Work.churn(Work.SLOW) + 1, late.get(0));
    }

    @DeviceTest
    void replaysWaitForAHostEventThatTheirThreadSignalsLater(Device device) {
        IntArray count = cell(device, 0);
        LaunchGraph graph = counting(count, 2);
        HostEvent ready = device.newHostEvent();
        Device.suspendingSync(() -> {
            device.defaultQueue().waitFor(ready);
            IntStream.range(0, 20).forEach(_ -> device.defaultQueue().replay(graph));
        });
        ready.signal();
        assertEquals(40, count.get(0));
    }

    @DeviceTest
    void threadsMayShareAGraphThatIsLongerThanAQueue(Device device) {
        IntArray total = cell(device, 0);
        int launches = DriverQueue.CAPACITY + 10;
        LaunchGraph graph = LaunchGraph.record(device, queue -> {
            try (IntArray sum = IntArray.allocate(device, 1)) {
                sum.copyFrom(total);
                IntStream.range(0, launches).forEach(_ -> WorkKernels.add(queue, ONE, sum, 1, sum));
                total.copyFrom(sum);
            }
        });
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(() -> device.newQueue().replay(graph), Thread::startVirtualThread);
        device.defaultQueue().replay(graph);
        other.join();
        assertEquals(2 * launches, total.get(0));
    }

    @DeviceTest
    void aFaultHasItsLineAndHarmsNoOtherLaunchOrReplay(Device device) {
        CommandQueue queue = device.defaultQueue();
        IntArray position = cell(device, 2);
        IntArray picked = cell(device, 0);
        IntArray derived = cell(device, 0);
        IntArray count = cell(device, 0);
        GraphsTestKernels.pick(queue, ONE, position, picked);
        KernelException direct = assertThrows(KernelException.class, queue::synchronize);
        LaunchGraph graph = LaunchGraph.record(device, on -> {
            GraphsTestKernels.pick(on, ONE, cellOfZero(device), picked);
            GraphsTestKernels.pick(on, ONE, position, picked);
            WorkKernels.add(on, ONE, picked, 1, derived);
            WorkKernels.add(on, ONE, count, 1, count);
        });

        queue.replay(graph);
        assertEquals(
                direct.getMessage(),
                assertThrows(KernelException.class, queue::synchronize).getMessage());
        assertThrows(KernelException.class, derived::toArray);
        assertEquals(1, count.get(0));

        for (int index : new int[] {1, 5, 0, 1, 0, 1, 7, 0, 1}) {
            position.fill(index);
            queue.replay(graph);
        }
        KernelException first = assertThrows(KernelException.class, queue::synchronize);
        assertEquals(OptionalLong.of(5), first.index());
        assertEquals(
                List.of(OptionalLong.of(7)),
                Stream.of(first.getSuppressed())
                        .map(later -> ((KernelException) later).index())
                        .toList());
        assertEquals(21, derived.get(0));
        assertEquals(10, count.get(0));
    }

    private static IntArray cellOfZero(Device device) {
        return IntArray.allocate(device, 1);
    }

    @DeviceTest
    void aGraphKeepsItsArraysThroughCollections(Device device) {
        IntArray out = cell(device, 0);
        List<IntArray> dropped = new ArrayList<>(List.of(cell(device, 5)));
        LaunchGraph graph = LaunchGraph.record(device, queue -> {
            IntArray unclosed = cellOfZero(device);
            WorkKernels.add(queue, ONE, dropped.removeFirst(), 1, unclosed);
            System.gc();
            WorkKernels.add(queue, ONE, unclosed, 1, out);
        });
        for (int round = 0; round < 2; round++) {
            System.gc();
            IntStream.range(0, 8).forEach(_ -> cell(device, -1));
            out.fill(0);
            device.defaultQueue().replay(graph);
            assertEquals(7, out.get(0));
        }
    }

    @DeviceTest
    void anExceptionWhileRecordingRunsNothingAndHarmsNothing(Device device) {
        IntArray count = cell(device, 0);
        LaunchGraph earlier = counting(count, 1);
        RuntimeException own = new ArithmeticException();
        assertSame(
                own,
                assertThrows(
                        ArithmeticException.class,
                        () -> LaunchGraph.record(device, queue -> {
                            WorkKernels.add(queue, ONE, count, 100, count);
                            throw own;
                        })));
        count.copyFrom(cell(device, count.get(0) + 10));
        device.defaultQueue().replay(earlier);
        device.defaultQueue().replay(counting(count, 2));
        assertEquals(13, count.get(0));
    }

    @DeviceTest
    void whatIsClosedIsRefusedByNameBeforeAnythingRuns(Device device) {
        CommandQueue queue = device.defaultQueue();
        IntArray count = cell(device, 0);
        IntArray whole = IntArray.allocate(device, 2);
        IntArray slice = whole.slice(0, 1);
        IntArray source = cell(device, 0);
        LaunchGraph launch = LaunchGraph.record(device, on -> {
            WorkKernels.add(on, ONE, count, 1, count);
            try (IntArray brief = whole.slice(1, 2)) {
                WorkKernels.add(on, ONE, slice, 1, brief);
            }
        });
        LaunchGraph copy = LaunchGraph.record(device, _ -> count.copyFrom(source));
        queue.replay(launch);
        slice.close();
        source.close();
        assertEquals(
                "The graph cannot be replayed: Work.add: the argument in is closed.",
                refusal(() -> queue.replay(launch)));
        assertEquals(
                "The graph cannot be replayed: the source of a copy, of length 1, is closed.",
                refusal(() -> queue.replay(copy)));
        assertEquals(
                "The graph cannot be replayed: Work.add: the argument out is closed.",
                refusal(() -> LaunchGraph.record(device, on -> {
                    WorkKernels.add(on, ONE, count, 1, whole);
                    whole.close();
                })));
        copy.close();
        assertEquals("The graph is closed.", refusal(() -> queue.replay(copy)));
        assertEquals(1, count.get(0));
    }

    @DeviceTest
    void aGraphBelongsToItsDeviceAndClosesWithIt(Device device) {
        Device other = Device.open(device.info().id());
        LaunchGraph graph = counting(cell(other, 0), 1);
        assertThrows(IllegalArgumentException.class, () -> device.defaultQueue().replay(graph));
        other.defaultQueue().replay(graph);
        other.close();
        assertTrue(refusal(() -> other.defaultQueue().replay(graph)).endsWith("is closed."));
        assertTrue(refusal(() -> LaunchGraph.record(other, _ -> {})).endsWith("is closed."));
        graph.close();
    }

    @DeviceTest
    void aChangedTableIsNoticed(Device device) {
        IntArray out = cell(device, 0);
        LaunchGraph graph =
                LaunchGraph.record(device, queue -> GraphsTestKernels.pick(queue, ONE, cellOfZero(device), out));
        Array.setInt(TABLE, 0, 11); // javac would refuse a plain store.
        try {
            if (device.info().id().equals("reference")) {
                device.defaultQueue().replay(graph);
                assertEquals(11, out.get(0));
            } else {
                String message = assertThrows(
                                UnsupportedKernelException.class,
                                () -> device.defaultQueue().replay(graph))
                        .getMessage();
                assertTrue(message.contains("TABLE does not hold the values of its initialiser"), message);
            }
        } finally {
            Array.setInt(TABLE, 0, 10);
        }
        device.defaultQueue().replay(graph);
        assertEquals(10, out.get(0));
    }

    @DeviceTest
    void aWaitWhileRecordingThrowsAndSoDoesAllElseThatCannotBeRecorded(Device device) {
        IntArray array = cell(device, 3);
        CommandQueue other = device.newQueue();
        DeviceEvent event = other.record();
        LaunchGraph graph = counting(array, 1);
        List<Consumer<CommandQueue>> bodies = List.of(
                CommandQueue::synchronize,
                CommandQueue::record,
                CommandQueue::close,
                queue -> queue.waitFor(event),
                queue -> queue.waitFor(device.newHostEvent()),
                queue -> queue.replay(graph),
                _ -> other.synchronize(),
                _ -> device.synchronize(),
                _ -> device.close(),
                _ -> event.await(),
                _ -> array.get(0),
                _ -> array.toArray(),
                _ -> array.set(0, 1),
                _ -> cell(device, 1),
                _ -> WorkKernels.add(other, ONE, array, 1, array),
                _ -> counting(array, 1));
        for (Consumer<CommandQueue> body : bodies) {
            String message = refusal(() -> LaunchGraph.record(device, body));
            assertTrue(message.contains("while recording a LaunchGraph"), message);
        }
        assertEquals(3, array.get(0));
    }

    @DeviceTest
    void aRecordingIsItsThreadsAloneAndEndsWithItsBody(Device device) {
        IntArray count = cell(device, 0);
        List<CommandQueue> kept = new ArrayList<>();
        LaunchGraph graph = LaunchGraph.record(device, queue -> {
            kept.add(queue);
            WorkKernels.add(queue, ONE, count, 1, count);
            CompletableFuture<Integer> meanwhile = CompletableFuture.supplyAsync(() -> {
                count.fill(10);
                return count.get(0);
            });
            assertEquals(10, meanwhile.join());
            CompletableFuture<Void> intruder =
                    CompletableFuture.runAsync(() -> WorkKernels.add(queue, ONE, count, 1, count));
            assertInstanceOf(
                    IllegalStateException.class,
                    assertThrows(CompletionException.class, intruder::join).getCause());
        });
        String message = refusal(() -> WorkKernels.add(kept.getFirst(), ONE, count, 1, count));
        assertTrue(message.contains("only until the body returns"), message);
        device.defaultQueue().replay(graph);
        assertEquals(11, count.get(0));
    }

    @DeviceTest
    void eachReplayPrintsInTheOrderOfItsLaunches(Device device) {
        IntArray count = cell(device, 0);
        LaunchGraph graph = LaunchGraph.record(device, queue -> {
            GraphsTestKernels.say(queue, ONE, 1, count);
            GraphsTestKernels.say(queue, ONE, 2, count);
            WorkKernels.add(queue, ONE, count, 1, count);
        });
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            device.defaultQueue().replay(graph);
            device.defaultQueue().replay(graph);
            device.synchronize();
        } finally {
            System.setOut(original);
        }
        assertEquals("1:0 2:0 1:1 2:1 ", printed.toString(StandardCharsets.UTF_8));
    }
}
