package dev.weft.internal.device;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.weft.CommandQueue;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.HostEvent;
import dev.weft.IntArray;
import dev.weft.KernelException;
import dev.weft.LaunchGraph;
import dev.weft.Range;
import dev.weft.backend.Dispatch;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.GraphNode;
import dev.weft.internal.array.ApiAccess;
import dev.weft.spi.Launch;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the run time gives a driver's graph, and does in its place. With no lanes, the driver builds none. */
class GraphTest extends OnFakeDevice {
    /** An input on which {@link #addOne} faults. */
    private static final int POISON = -1;

    private static final int LARGE = 3 << 20;

    @BeforeEach
    void buildGraphs() {
        driver.lanes = 2;
        driver.body = GraphTest::addOne;
    }

    private static void addOne(Dispatch launch) {
        MemorySegment in = FakeDriver.contents(launch.buffer(0));
        MemorySegment out = FakeDriver.contents(launch.buffer(1));
        for (long index = 0; index < launch.word(3); index++) {
            int value = in.getAtIndex(JAVA_INT_UNALIGNED, launch.word(0) + index);
            if (value == POISON) {
                launch.report().fault(0, index, launch.word(0), launch.word(1));
                return;
            }
            out.setAtIndex(JAVA_INT_UNALIGNED, launch.word(2) + index, value + 1);
        }
    }

    private static void addOne(CommandQueue on, IntArray in, IntArray out) {
        Launch launch = Launch.begin(READ_AND_WRITE, on, Range.of(1));
        launch.array(in);
        launch.array(out);
        launch.submit(null);
    }

    private LaunchGraph counting(IntArray count, int launches) {
        return LaunchGraph.record(device, on -> {
            for (int launch = 0; launch < launches; launch++) {
                addOne(on, count, count);
            }
        });
    }

    private void stallThenAdd(CommandQueue on) {
        stall(on);
        driver.body = GraphTest::addOne;
    }

    private List<List<Integer>> dependencies(Consumer<CommandQueue> body) {
        LaunchGraph.record(device, body).close();
        return driver.nodes.stream().map(GraphNode::dependencies).toList();
    }

    @Test
    void aNodeDependsOnlyOnTheLatestThatItConflictsWith() {
        IntArray source = cell(0);
        IntArray pair = IntArray.allocate(device, 2);
        IntArray sink = IntArray.allocate(device, 2);
        assertEquals(
                List.of(List.of(), List.of(0), List.of(0), List.of(1, 2), List.of(1, 2), List.of(3, 4)),
                dependencies(on -> {
                    source.fill(1);
                    addOne(on, source, pair.slice(0, 1));
                    addOne(on, source, pair.slice(1, 2));
                    sink.copyFrom(pair);
                    source.fill(2);
                    addOne(on, source, sink.slice(1, 2));
                }));
    }

    @Test
    void aVeryLongChainKeepsEveryLink() {
        IntArray count = cell(0);
        int length = 8200;
        assertEquals(
                IntStream.range(0, length)
                        .mapToObj(node -> node == 0 ? List.of() : List.of(node - 1))
                        .toList(),
                dependencies(on -> IntStream.range(0, length).forEach(_ -> addOne(on, count, count))));
    }

    @Test
    void aTemporaryIsClearedUnlessItIsScratch() {
        IntArray out = cell(0);
        List<List<Integer>> found = dependencies(on -> {
            IntArray scratch = IntArray.allocate(device, 1);
            ApiAccess.reuse(scratch);
            try (IntArray zeros = IntArray.allocate(device, 1)) {
                addOne(on, zeros, scratch);
                addOne(on, scratch, out);
            }
        });
        assertEquals(List.of(List.of(), List.of(0), List.of(1)), found);
        assertTrue(driver.nodes.getFirst() instanceof GraphNode.Fill);
    }

    /** Each element, or the fault that has spoilt it. */
    private static List<String> contents(List<IntArray> arrays) {
        List<String> found = new ArrayList<>();
        for (IntArray array : arrays) {
            for (long index = 0; index < array.length(); index++) {
                try {
                    found.add(String.valueOf(array.get(index)));
                } catch (KernelException spoilt) {
                    found.add("spoilt");
                }
            }
        }
        return found;
    }

    private void randomCalls(long seed, CommandQueue on, List<IntArray> arrays) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int call = 0; call < 24; call++) {
            int length = 1 + random.nextInt(3);
            List<IntArray> slices = Stream.generate(() -> {
                        int from = random.nextInt(4);
                        return arrays.get(random.nextInt(arrays.size())).slice(from, from + length);
                    })
                    .limit(2)
                    .toList();
            IntArray in = slices.getFirst();
            IntArray out = slices.getLast();
            switch (random.nextInt(5)) {
                case 0 -> out.fill(random.nextInt(12) == 0 ? POISON : random.nextInt(1000));
                case 1 -> out.copyFrom(in);
                case 2 -> {
                    try (IntArray temporary = IntArray.allocate(device, length)) {
                        addOne(on, temporary, temporary);
                        addOne(on, in.slice(0, 1), temporary.slice(0, 1));
                        out.copyFrom(temporary);
                    }
                }
                default -> addOne(on, in, out);
            }
        }
    }

    private boolean faults() {
        try {
            device.synchronize();
            return false;
        } catch (KernelException fault) {
            return true;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aReplayComputesAndSpoilsWhatTheCallsDo(int lanes) {
        driver.lanes = lanes;
        int faulty = 0;
        for (long seed = 0; seed < 40; seed++) {
            long calls = seed;
            List<IntArray> all =
                    Stream.generate(() -> IntArray.allocate(device, 6)).limit(6).toList();
            List<IntArray> direct = all.subList(0, 3);
            List<IntArray> replayed = all.subList(3, 6);
            try (LaunchGraph graph = LaunchGraph.record(device, on -> randomCalls(calls, on, replayed))) {
                for (int round = 0; round < 2; round++) {
                    randomCalls(calls, queue, direct);
                    boolean faults = faults();
                    faulty += faults ? 1 : 0;
                    queue.replay(graph);
                    assertEquals(faults, faults(), "seed " + seed);
                    assertEquals(contents(direct), contents(replayed), "seed " + seed);
                }
            }
        }
        assertTrue(faulty > 0 && faulty < 60, faulty + " rounds had faults");
        assertEquals(lanes == 0 ? 0 : 80, driver.replays.get());
    }

    private long bytesToReplay(LaunchGraph graph) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        queue.replay(graph);
        queue.synchronize();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    @Test
    void aReplayIsOneCommandThatAllocatesNothingForEachLaunch() {
        int launches = 2 * DriverQueue.CAPACITY;
        LaunchGraph graph = counting(cell(0), launches);
        bytesToReplay(graph);
        int markers = driver.markers.get();
        long bytes = bytesToReplay(graph);
        assertEquals(markers + 1, driver.markers.get());
        assertTrue(bytes < 2L * launches, () -> bytes + " bytes");
    }

    @Test
    void withItsLanesFullAReplayWaitsForTheOldest() throws Exception {
        IntArray count = cell(0);
        LaunchGraph graph = counting(count, 1);
        stallThenAdd(queue);
        queue.replay(graph);
        queue.replay(graph);
        Thread third = Thread.ofPlatform().start(() -> queue.replay(graph));
        eventually(() -> driver.waitingThreads.contains(third));
        assertEquals(2, driver.replays.get());
        gate.complete(null);
        third.join();
        assertEquals(3, count.get(0));
    }

    @Test
    void replaysBehindAHostEventDoNotWaitForALane() {
        IntArray count = cell(0);
        LaunchGraph graph = counting(count, 2);
        HostEvent event = device.newHostEvent();
        queue.waitFor(event);
        IntStream.range(0, 10).forEach(_ -> queue.replay(graph));
        event.signal();
        assertEquals(20, count.get(0));
    }

    @Test
    void replaysTakeTurnsEvenIfTheyWriteNothing() {
        IntArray in = cell(0);
        LaunchGraph graph = LaunchGraph.record(
                device,
                on -> Launch.begin(new FakeKernel(_ -> {}), on, Range.of(1)).submit(null));
        CommandQueue other = device.newQueue();
        stall(queue);
        driver.body = _ -> assertTrue(gate.isDone());
        queue.replay(graph);
        other.replay(graph);
        CompletableFuture<Void> second = other.record().toFuture();
        increment(device.newQueue(), in, in);
        assertEquals(1, in.get(0));
        assertFalse(second.isDone());
        gate.complete(null);
        second.join();
    }

    @Test
    void nothingThatConflictsGetsIntoALoopThatIsWaitingForRoom() throws Exception {
        driver.lanes = 0;
        IntArray count = cell(0);
        IntArray seen = cell(0);
        IntArray unrelated = cell(0);
        int launches = DriverQueue.CAPACITY + 100;
        LaunchGraph graph = counting(count, launches);
        CommandQueue other = device.newQueue();
        stallThenAdd(queue);
        Thread replayer = Thread.ofPlatform().start(() -> queue.replay(graph));
        eventually(() -> driver.waitingThreads.contains(replayer));
        Thread reader = Thread.ofPlatform().start(() -> addOne(other, count, seen));
        eventually(() -> reader.getState() == Thread.State.WAITING || !reader.isAlive());
        addOne(device.newQueue(), unrelated, unrelated);
        assertEquals(1, unrelated.get(0));
        graph.close();
        gate.complete(null);
        replayer.join();
        reader.join();
        assertEquals(launches + 1, seen.get(0));
    }

    private LaunchGraph withLargeTemporary(IntArray out, Runnable last) {
        return LaunchGraph.record(device, on -> {
            try (IntArray temporary = IntArray.allocate(device, LARGE)) {
                addOne(on, temporary.slice(0, 1), out);
            }
            last.run();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void closingFreesTheGraphAndItsTemporariesAfterItsReplays(int lanes) throws Exception {
        driver.lanes = lanes;
        IntArray out = cell(0);
        LaunchGraph graph = withLargeTemporary(out, () -> {});
        stallThenAdd(queue);
        queue.replay(graph);
        graph.close();
        graph.close();
        assertTrue(driver.bytesInUse.get() > LARGE);
        gate.complete(null);
        eventually(() -> driver.bytesInUse.get() < LARGE);
        assertEquals(1, out.get(0));
    }

    @Test
    void aDroppedGraphIsFreed() throws Exception {
        IntArray out = cell(0);
        withLargeTemporary(out, () -> {}).close();
        eventually(() -> driver.bytesInUse.get() < LARGE);
        int handles = driver.openHandles.get();
        withLargeTemporary(out, () -> {});
        eventually(() -> driver.bytesInUse.get() < LARGE && driver.openHandles.get() <= handles);
        assertEquals(0, out.get(0));
    }

    @Test
    void aRecordingThatFailsFreesItsTemporariesWithNoCollection() throws Exception {
        List<CommandQueue> kept = new ArrayList<>();
        List<IntArray> temporaries = new ArrayList<>();
        assertThrows(
                ArithmeticException.class,
                () -> LaunchGraph.record(device, on -> {
                    kept.add(on);
                    temporaries.add(IntArray.allocate(device, LARGE));
                    temporaries.getFirst().close();
                    throw new ArithmeticException();
                }));
        eventually(() -> driver.bytesInUse.get() == 0);
        assertThrows(IllegalStateException.class, temporaries.getFirst()::toArray);
        assertThrows(IllegalStateException.class, kept.getFirst()::synchronize);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void buildingAndReplayingMakeRoom(int lanes) {
        driver.lanes = lanes;
        IntArray count = cell(0);
        driver.spareNeeded = FakeDriver.MEMORY - LARGE;
        IntArray.allocate(device, LARGE);
        LaunchGraph graph = counting(count, 3);
        IntArray.allocate(device, LARGE);
        queue.replay(graph);
        assertArrayEquals(new int[] {3}, count.toArray());
        try (IntArray _ = IntArray.allocate(device, LARGE)) {
            assertThrows(DeviceOutOfMemoryException.class, () -> queue.replay(graph));
        }
        queue.replay(graph);
        assertArrayEquals(new int[] {6}, count.toArray());
    }
}
