package dev.weft.internal.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
    private static final Activity WORK = new Activity.NativeWork("a \"device\"");

    @TempDir
    Path folder;

    private static List<BigDecimal> starts(Path file) throws IOException {
        return Pattern.compile("\"ts\":([\\d.]+)")
                .matcher(Files.readString(file))
                .results()
                .map(match -> new BigDecimal(match.group(1)))
                .toList();
    }

    @Test
    void aDevicesClockIsSetByTheCommandThatWaitedLeast() throws IOException {
        Path file = folder.resolve("run.json");
        Trace trace = new Trace(file.toString(), 9);
        long now = System.nanoTime();
        Object device = new Object();
        Object other = new Object();
        trace.add(WORK, new Profiler.Place(other, "first", now, 0), 1);
        trace.add(WORK, new Profiler.Place(device, "second", now, 7_000_000), 1);
        trace.add(WORK, new Profiler.Place(device, "third", now + 5_000, 7_002_000), 1);
        trace.save();

        List<BigDecimal> starts = starts(file);
        assertEquals(
                List.of("0.000", "3.000", "5.000"),
                starts.stream()
                        .map(start -> start.subtract(starts.getFirst()).toPlainString())
                        .toList());
        assertTrue(Files.readString(file).contains("\"a \\u0022device\\u0022\""));
    }

    @Test
    void aLongRunKeepsItsStartAndSaysSo() throws IOException {
        Path file = folder.resolve("run.json");
        Trace trace = new Trace(file.toString(), 2);
        for (int i = 0; i < 5; i++) {
            trace.addOnHost(WORK, 0);
        }
        assertEquals("Weft's timeline is in " + file + ", without its last 3 events", trace.save());
        assertEquals(2, starts(file).size());
    }

    @Test
    void aFileThatCannotBeWrittenIsNamed() {
        Path file = folder.resolve("missing/run.json");
        String message = new Trace(file.toString(), 1).save();
        assertTrue(message.contains("WEFT_PROFILE") && message.contains(file.toString()), message);
    }
}
