package dev.weft.internal.cache;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
    private static final byte[] BINARY = {1, 2, 3, 4, 5};

    @TempDir
    Path root;

    private DiskCache cache() {
        return DiskCache.of(Map.of("WEFT_CACHE", " " + root + " ")).orElseThrow();
    }

    private Path file(String key) {
        return root.resolve("binaries-1").resolve(key);
    }

    @Test
    void outlivesItsInstance() {
        cache().store("k", BINARY);
        assertArrayEquals(BINARY, cache().load("k").orElseThrow());
        assertTrue(cache().load("other").isEmpty());
    }

    /** Version 0.1.0 wrote that folder, which never changes. */
    @Test
    void findsABinaryThatTheFirstReleaseStored() {
        DiskCache frozen = DiskCache.of(Map.of("WEFT_CACHE", "src/test/resources/cache-format-1"))
                .orElseThrow();
        String key = DiskCache.key(
                "kernel void k() {}".getBytes(StandardCharsets.UTF_8), "-cl-std=CL1.2", "A device", "1.0");
        assertArrayEquals(
                new byte[] {0x7f, 'E', 'L', 'F', 0, '\r', '\n', -1},
                frozen.load(key).orElseThrow());
    }

    @Test
    void canBeTurnedOff() {
        assertTrue(DiskCache.of(Map.of("WEFT_CACHE", "Off")).isEmpty());
    }

    @Test
    void everyPartOfTheKeyCounts() {
        Stream<String> keys = Stream.of(
                DiskCache.key(BINARY, "ab", "c"),
                DiskCache.key(BINARY, "a", "bc"),
                DiskCache.key(BINARY, "ab", "d"),
                DiskCache.key(new byte[] {1}, "ab", "c"));
        assertEquals(4, keys.distinct().count());
    }

    @Test
    void anyDamageIsAMiss() throws IOException {
        cache().store("k", BINARY);
        byte[] whole = Files.readAllBytes(file("k"));
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= 1;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
                Files.write(file("k"), damaged);
                assertTrue(cache().load("k").isEmpty());
            }
        }
        Files.write(file("misfiled"), whole);
        assertTrue(cache().load("misfiled").isEmpty());
    }

    @Test
    void aFolderThatCannotBeWrittenIsAMiss() throws IOException {
        Files.writeString(root.resolve("binaries-1"), "a file is in the way");
        cache().store("k", BINARY);
        assertTrue(cache().load("k").isEmpty());
    }

    @Test
    void readersAlwaysFindAWholeBinaryWhileOthersWrite() {
        cache().store("k", new byte[100_000]);
        IntStream.range(0, 200).parallel().forEach(round -> {
            byte[] binary = new byte[100_000];
            Arrays.fill(binary, (byte) round);
            cache().store("k", binary);
            byte[] found = cache().load("k").orElseThrow();
            assertEquals(found[0], found[99_999]);
        });
    }

    @Test
    void theOldestFilesGoWhenItIsTooLarge() throws IOException {
        for (int age = 1; age <= 3; age++) {
            cache().store("k" + age, BINARY);
            Files.setLastModifiedTime(file("k" + age), FileTime.fromMillis(1_000_000 - 10_000L * age));
        }
        new DiskCache(root, 2 * Files.size(file("k1"))).store("k0", BINARY);
        assertEquals(
                List.of("k0", "k1", "k2"),
                Stream.of("k0", "k1", "k2", "k3")
                        .filter(key -> cache().load(key).isPresent())
                        .toList());
    }
}
