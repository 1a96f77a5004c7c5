package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.IntArray;
import dev.weft.test.DeviceTest;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;

/** A user's own reduction and scan hold a copy of the library's passes. Version 0.1.0 built this jar, which never changes. */
class FormatOneTest {
    @DeviceTest
    void anOldReductionAndScanAgreeWithTodaysHost(Device device, @TempDir Path folder) throws Exception {
        if (device.info().id().startsWith("cuda")) {
            assumeTrue(
                    device.info().openClC().isAvailable(),
                    device.info().openClC().reason());
        }
        Path jar = folder.resolve("old.jar");
        try (InputStream frozen = FormatOneTest.class.getResourceAsStream("format-1.jar")) {
            Files.copy(frozen, jar);
        }
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
            Class<?> hashes = loader.loadClass("frozen.Hashes");
            for (int length : new int[] {1, 300, 70_001}) {
                int[] values = new SplittableRandom(length).ints(length).toArray();
                int[] expected = values.clone();
                Arrays.setAll(expected, i -> i == 0 ? values[0] : 31 * expected[i - 1] + values[i]);
                IntArray x = IntArray.of(device, values);
                assertEquals(
                        expected[length - 1],
                        hashes.getMethod("reduce", IntArray.class).invoke(null, x));
                assertArrayEquals(expected, (int[])
                        hashes.getMethod("scan", IntArray.class).invoke(null, x));
            }
        }
    }
}
