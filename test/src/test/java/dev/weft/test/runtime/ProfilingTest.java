package dev.weft.test.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.LaunchGraph;
import dev.weft.Range;
import dev.weft.Tuner;
import dev.weft.test.DeviceTest;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfilingTest {
    static final class Job {
        public static void main(String[] args) {
            runOn(Device.open());
        }

        /** The quick launch waits for the slow one, in another queue. The last work is left in flight. */
        static void runOn(Device device) {
            IntArray array = IntArray.of(device, new int[4]);
            WorkKernels.addSlowly(device, Range.of(4).groupSize(2), array, Work.SLOW, array);
            WorkKernels.add(device.newQueue(), Range.of(4), array, 1, array);
            if (array.get(3) != Work.churn(Work.SLOW) + 1) {
                throw new AssertionError("Profiling changed the result");
            }
            array.fill(0);
            array.fill(1);
        }
    }

    @DeviceTest
    void theTableHasEachKernelAndCopyWithItsDeviceTime(Device device) throws Exception {
        String id = device.info().id();
        List<String> lines = FreshJvm.run(Job.class, Map.of("WEFT_DEVICE", id, "WEFT_PROFILE", "Yes"))
                .lines()
                .dropWhile(line -> !line.startsWith("Weft"))
                .toList();
        assertLinesMatch(List.of("Weft's profile.*", " +count +total ms .*", ">> 5 >>"), lines);
        List<String[]> rows =
                lines.stream().skip(2).map(line -> line.strip().split(" +", 7)).toList();
        assertEquals(
                List.of("1 Work.add", "1 Work.addSlowly", "1 copy to the device", "1 copy to the host", "2 fill"),
                rows.stream()
                        .map(row -> row[0] + " " + row[6].replaceAll("( .(tuned )?shortcut.)? on " + id, ""))
                        .sorted()
                        .toList());
        String[] slow = rows.stream()
                .filter(row -> row[6].contains("Slowly"))
                .findFirst()
                .orElseThrow();
        // No device takes a step in a tenth of a nanosecond.
        assertTrue(Double.parseDouble(slow[1]) * 1e6 > Work.SLOW / 10.0, lines::toString);
    }

    @Test
    void aRecordingMayStartWhileADeviceIsInUse(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("weft.jfr");
        try (Device device = Device.open("cpu")) {
            IntArray early = IntArray.allocate(device, 1);
            WorkKernels.add(device, Range.of(1), early, 1, early);
            try (Recording recording = new Recording()) {
                recording.start();
                Job.runOn(device);
                device.synchronize();
                recording.dump(file);
            }
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        List<RecordedEvent> launches = ofType("Launch", events);
        assertEquals(
                List.of("Work.addSlowly", "Work.add"),
                launches.stream().map(event -> event.getString("kernel")).toList());
        RecordedEvent slow = launches.getFirst();
        assertEquals(
                List.of("cpu", 4L, 2),
                List.of(slow.getString("device"), slow.getLong("items"), slow.getInt("groupSize")));
        assertTrue(slow.getDuration("deviceTime").toNanos() > Work.SLOW / 10);
        assertEquals("Work.addSlowly", ofType("Build", events).getFirst().getString("kernel"));
        assertEquals(
                List.of("TO_DEVICE 16", "TO_HOST 4", "FILL 16", "FILL 16"),
                ofType("Copy", events).stream()
                        .map(event -> event.getString("route") + " " + event.getLong("bytes"))
                        .toList());
    }

    @DeviceTest
    void eachCommandOfAReplayIsTimed(Device device, @TempDir Path folder) throws Exception {
        Path file = folder.resolve("weft.jfr");
        IntArray array = IntArray.allocate(device, 1);
        LaunchGraph graph = LaunchGraph.record(device, queue -> {
            array.fill(1);
            WorkKernels.add(queue, Range.of(1), array, 1, array);
        });
        try (Recording recording = new Recording()) {
            recording.start();
            device.defaultQueue().replay(graph);
            device.defaultQueue().replay(graph);
            device.synchronize();
            recording.dump(file);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        assertEquals(
                List.of("Work.add", "Work.add"),
                ofType("Launch", events).stream()
                        .map(event -> event.getString("kernel"))
                        .toList());
        assertEquals(2, ofType("Copy", events).size());
    }

    @DeviceTest
    void planningTuningRecordingAndLaunchingShareOneBuild(Device shared, @TempDir Path folder) throws Exception {
        Path file = folder.resolve("weft.jfr");
        Range range = Range.of(64);
        try (Recording recording = new Recording();
                Device device = Device.open(shared.info().id())) {
            recording.start();
            IntArray in = IntArray.allocate(device, 64);
            IntArray out = IntArray.allocate(device, 64);
            WorkKernels.addPlan(device, range);
            Tuner.tune(device, range, (queue, tried) -> WorkKernels.add(queue, tried, in, 1, out));
            device.defaultQueue()
                    .replay(LaunchGraph.record(device, queue -> WorkKernels.add(queue, range, in, 2, out)));
            WorkKernels.add(device, range, in, 3, out);
            device.synchronize();
            recording.dump(file);
        }
        assertEquals(1, ofType("Build", RecordingFile.readAllEvents(file)).size());
    }

    private static List<RecordedEvent> ofType(String name, List<RecordedEvent> events) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("dev.weft." + name))
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .toList();
    }

    @Test
    void theTableNeedsOnlyJavaBase() throws Exception {
        String output = FreshJvm.run(
                Job.class,
                Map.of("WEFT_DEVICE", "cpu", "WEFT_PROFILE", "1", "JDK_JAVA_OPTIONS", "--limit-modules java.base"));
        assertTrue(output.contains("fill on cpu"), output);
    }

    @Test
    void whenOffNeitherFlightRecorderNorLoggingStarts() throws Exception {
        String classes = FreshJvm.run(Job.class, Map.of("WEFT_DEVICE", "cpu", "JDK_JAVA_OPTIONS", "-verbose:class"));
        assertTrue(classes.contains("dev.weft.internal.profile.Profiler "));
        for (String costly : List.of("jdk.jfr.internal.", "FlightEvents", "ProfileTable", "java.util.logging.")) {
            assertFalse(classes.contains(costly), costly);
        }
    }
}
