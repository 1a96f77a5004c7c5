package dev.weft.test.levelzero;

import static dev.weft.test.levelzero.Profile.LTS_ON;
import static dev.weft.test.levelzero.Profile.POLICIES_OFF;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.IntArray;
import dev.weft.LaunchGraph;
import dev.weft.Range;
import dev.weft.ShortArray;
import dev.weft.backend.Buffer;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.DriverGraph;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.GraphNode;
import dev.weft.backend.Marker;
import dev.weft.backend.Replay;
import dev.weft.backend.levelzero.LevelZeroBackend;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Graphs as closed command lists. The test driver aborts if one is executed or destroyed in flight, or is leaked. */
@Tag(Profile.TAG)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClosedListsTest {
    private record InLane(int lane) implements Replay {
        @Override
        public void fault(int node, int site, long item, long value, long limit) {
            throw new AssertionError("Fills have no faults");
        }
    }

    private static GraphNode fill(Buffer target, int offset, int value, Integer... dependencies) {
        return new GraphNode.Fill(target, offset, 1, value, 1, List.of(dependencies));
    }

    private static LaunchGraph incrementingTwice(IntArray counts) {
        return LaunchGraph.record(counts.device(), queue -> {
            CountingKernels.increment(queue, Range.over(counts), counts);
            CountingKernels.increment(queue, Range.over(counts), counts);
        });
    }

    /** The test driver runs commands that no barrier separates newest first, so of two such fills the older wins. */
    @Test
    void onlyNodesThatDependOnEachOtherAreKeptInOrder() {
        DriverDevice driver = BareDevice.open(new LevelZeroBackend(), Profile.PLAIN, POLICIES_OFF);
        DriverQueue queue = driver.newQueue();
        Buffer bytes = driver.allocateStaging(2);
        DriverGraph graph = driver.buildGraph(
                        List.of(fill(bytes, 0, 1), fill(bytes, 1, 2), fill(bytes, 1, 3, 1), fill(bytes, 0, 4)))
                .orElseThrow();
        queue.replay(graph, new InLane(0));
        Marker end = queue.mark(false);
        end.await();
        end.close();
        assertArrayEquals(new byte[] {1, 3}, bytes.hostMemory().toArray(JAVA_BYTE));
        graph.close();
        bytes.close();
        queue.close();
        driver.close();
    }

    @Test
    void aFillOfManyCommandsKeepsTheirOrderBesideOtherNodes() {
        try (Device device = Profile.INTEGRATED.open()) {
            ShortArray array = ShortArray.allocate(device, 8);
            device.defaultQueue().replay(LaunchGraph.record(device, _ -> {
                array.slice(0, 3).fill((short) 0x0102);
                array.slice(3, 8).fill((short) 0x0304);
                array.slice(2, 4).copyFrom(array.slice(6, 8));
            }));
            assertArrayEquals(
                    new short[] {0x0102, 0x0102, 0x0304, 0x0304, 0x0304, 0x0304, 0x0304, 0x0304}, array.toArray());
        }
    }

    /** With no shortcut, a copy that fetches the faults follows the list, and a thread runs one item. */
    private static int[] replayLosingTails(DeviceOptions options) {
        try (Device device = Profile.LTS_LOSING_TAILS.open(options.with(DevicePolicy.NO_SHORTCUTS, true))) {
            IntArray counts = IntArray.allocate(device, 6);
            LaunchGraph graph = incrementingTwice(counts);
            device.defaultQueue().replay(graph);
            device.defaultQueue().replay(graph);
            return counts.toArray();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListLosesItsTailUnlessEachSubmissionIsWaitedFor(boolean lts) {
        DeviceOptions options = POLICIES_OFF.with(DevicePolicy.LTS, lts);
        assertArrayEquals(new int[] {4, 4, 4, 4, 0, 0}, replayLosingTails(options));
        assertArrayEquals(
                new int[] {4, 4, 4, 4, 4, 4}, replayLosingTails(options.with(DevicePolicy.SYNC_EACH_SUBMISSION, true)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void destroyingAListBansTheContextUnlessTheLtsPolicyDrainsTheQueues(boolean lts) {
        BareDevice device = new BareDevice(Profile.LTS_BANNING_ANY_FREE, POLICIES_OFF.with(DevicePolicy.LTS, lts));
        DriverGraph graph =
                device.driver.buildGraph(List.of(fill(device.source, 0, 1))).orElseThrow();
        CompletableFuture<Void> closed =
                CompletableFuture.runAsync(graph::close, Thread.ofPlatform().daemon()::start);
        if (lts) {
            assertThrows(TimeoutException.class, () -> closed.get(200, TimeUnit.MILLISECONDS));
            device.gate.open();
            closed.join();
            assertEquals(BareDevice.VALUE, device.delivered());
        } else {
            closed.join();
            assertThrows(DeviceException.class, device::delivered);
        }
        device.queue.close();
        device.source.close();
        device.close();
    }

    @Test
    void underTheLtsPolicyGraphsAndQueuesMayCloseWithReplaysInFlight() {
        try (Device device = Profile.LTS_BANNING_ANY_FREE.open(LTS_ON)) {
            IntArray counts = IntArray.allocate(device, 2);
            for (int round = 0; round < 10; round++) {
                try (CommandQueue queue = device.newQueue();
                        LaunchGraph graph = incrementingTwice(counts)) {
                    for (int replay = 0; replay < 5; replay++) {
                        queue.replay(graph);
                        device.defaultQueue().replay(graph);
                    }
                }
            }
            assertArrayEquals(new int[] {200, 200}, counts.toArray());
        }
    }

    @Test
    void aDeviceThatIsLostInAReplayStillCloses() {
        Device device = Profile.RESETTING.open();
        LaunchGraph graph = incrementingTwice(IntArray.allocate(device, 2));
        device.defaultQueue().replay(graph);
        String message =
                assertThrows(DeviceException.class, device::synchronize).getMessage();
        assertTrue(message.contains("ZE_RESULT_ERROR_DEVICE_LOST"), message);
        assertThrows(DeviceException.class, () -> device.defaultQueue().replay(graph));
        device.close();
    }

    static final class Replays {
        public static void main(String[] args) {
            for (boolean isCareful : new boolean[] {false, true}) {
                DeviceOptions options = DeviceOptions.defaults()
                        .with(DevicePolicy.NO_SHORTCUTS, true)
                        .with(DevicePolicy.LTS, isCareful)
                        .with(DevicePolicy.SYNC_EACH_SUBMISSION, isCareful);
                try (Device device = Device.open("levelzero:0", options)) {
                    IntArray counts = IntArray.allocate(device, 4);
                    LaunchGraph graph = LaunchGraph.record(device, queue -> {
                        counts.fill(0x01020304);
                        CountingKernels.increment(queue, Range.of(4), counts);
                        counts.slice(0, 2).copyFrom(counts.slice(2, 4));
                    });
                    for (int replay = 0; replay < 6; replay++) {
                        device.defaultQueue().replay(graph);
                    }
                }
                System.out.println("Replayed");
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"A750", "MAX"})
    void intelsDriverAcceptsThem(SimulatedGpu gpu) throws Exception {
        assertEquals("Replayed\nReplayed\n", gpu.run(Replays.class, Map.of()));
    }
}
