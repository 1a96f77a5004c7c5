package dev.weft.internal.tune;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.Range;
import dev.weft.SubGroup;
import dev.weft.backend.KernelFacts;
import dev.weft.internal.cache.DiskCache;
import dev.weft.internal.device.FakeDriver;
import dev.weft.internal.device.FakeKernel;
import dev.weft.internal.device.QueueHandle;
import dev.weft.internal.kernel.DescribedKernel;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.launch.RangeSpec;
import dev.weft.spi.KernelCode;
import dev.weft.spi.Launch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a device that sleeps through every launch but those in groups of one width. It refuses groups of 1,024. */
class TuningTest {
    private static final KernelCode KERNEL = new FakeKernel(_ -> {});
    private static final Range LINE = Range.of(4000);

    private final FakeDriver driver = new FakeDriver();
    private final Device device = driver.open();
    private final AtomicInteger launches = new AtomicInteger();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        device.close();
    }

    private void favour(int width) {
        driver.body = launch -> {
            launches.incrementAndGet();
            LockSupport.parkNanos(launch.groupSize(0) == width ? 0 : 10_000_000);
        };
    }

    private Optional<DiskCache> cache() {
        return DiskCache.of(Map.of("WEFT_CACHE", folder.toString()));
    }

    private Range tune(KernelCode kernel, Range range, TuningStore store) {
        launches.set(0);
        return Tuning.tune(
                device,
                (RangeSpec) range,
                (queue, tried) -> Launch.begin(kernel, queue, tried).submit(null),
                store);
    }

    /** With a store of its own, as a new process would have. */
    private Range tuneAfresh(Range range) {
        return tune(KERNEL, range, new TuningStore(cache()));
    }

    @Test
    void findsTheFastestAndRemembersItForRangesOfAboutThatSize() {
        favour(64);
        assertEquals(LINE.groupSize(64), tuneAfresh(LINE));
        favour(512);
        assertEquals(Range.of(3000).groupSize(64), tuneAfresh(Range.of(3000).groupSize(8)));
        assertEquals(0, launches.get());
        assertEquals(Range.of(5000).groupSize(512), tuneAfresh(Range.of(5000)));
    }

    @Test
    void aKernelFromElsewhereGetsGroupsThatDivideEachRange() {
        TuningStore store = new TuningStore(cache());
        KernelFacts facts = new DescribedKernel(
                "foreign",
                new KernelFacts.SourceLine("foreign.cl", 0),
                null,
                SubGroup.NEGOTIATED,
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List::of,
                null);
        LoadedKernel kernel = LoadedKernel.foreign(facts, new LoadedKernel.StoredAbi("", "", Set.of()), (_, _) -> 0);
        BiConsumer<CommandQueue, Range> launch =
                (queue, range) -> QueueHandle.siteOf(queue).begin(kernel, range).submit(null);

        favour(64);
        assertEquals(Range.of(256).groupSize(64), Tuning.tune(device, (RangeSpec) Range.of(256), launch, store));
        favour(32);
        assertEquals(Range.of(160).groupSize(32), Tuning.tune(device, (RangeSpec) Range.of(160), launch, store));
    }

    @Test
    void remembersInTheProcessWithoutACache() {
        TuningStore store = new TuningStore(Optional.empty());
        favour(32);
        assertEquals(tune(KERNEL, LINE, store), tune(KERNEL, LINE, store));
        assertEquals(0, launches.get());
    }

    /** Version 0.1.0 wrote that folder, which never changes. */
    @Test
    void findsAnAnswerThatTheFirstReleaseStored() {
        Optional<DiskCache> frozen = DiskCache.of(Map.of("WEFT_CACHE", "src/test/resources/cache-format-1"));
        favour(512);
        assertEquals(LINE.groupSize(64), tune(KERNEL, LINE, new TuningStore(frozen)));
        assertEquals(0, launches.get());
    }

    @Test
    void readsFormatOneAndMeasuresAgainForAnyOther() throws IOException {
        favour(64);
        tuneAfresh(LINE);
        String key;
        try (Stream<Path> files = Files.walk(folder)) {
            key = files.filter(Files::isRegularFile)
                    .findFirst()
                    .orElseThrow()
                    .getFileName()
                    .toString();
        }
        Map.of(
                        "weft-tuning 1\n16 2 1\n", LINE.groupSize(16, 2),
                        "weft-tuning 1\nfree\n", LINE,
                        "weft-tuning 2\n16 2 1\n", LINE.groupSize(64))
                .forEach((stored, expected) -> {
                    cache().orElseThrow().store(key, stored.getBytes(StandardCharsets.US_ASCII));
                    assertEquals(expected, tuneAfresh(LINE));
                });
    }

    @Test
    void leavesAloneWhatHasNoChoiceAndRefusesWhatItCannotTune() {
        TuningStore store = new TuningStore(cache());
        favour(64);
        assertEquals(LINE, tune(new FakeKernel(kernel -> kernel.groupSize(128, 1, 1)), LINE, store));
        assertEquals(0, launches.get());
        assertEquals(Range.of(0, 5), tuneAfresh(Range.of(0, 5)));
        assertThrows(IllegalArgumentException.class, () -> tuneAfresh(Range.ofGroups(4)));
        assertThrows(IllegalArgumentException.class, () -> Tuning.tune(device, (RangeSpec) LINE, (_, _) -> {}, store));
    }

    @Test
    void theShapesSuitTheRange() {
        Range plane = Range.of(4096, 4096);
        assertTrue(GroupShapes.worthTrying((RangeSpec) plane)
                .containsAll(List.of(plane.groupSize(256, 1), plane.groupSize(16, 16), plane.groupSize(32, 8))));
        Range box = Range.of(64, 64, 64);
        assertTrue(GroupShapes.worthTrying((RangeSpec) box).contains(box.groupSize(16, 4, 4)));
        assertTrue(GroupShapes.worthTrying((RangeSpec) Range.of(3, 1000)).stream()
                .allMatch(range -> range.group().x() == 4));
    }
}
