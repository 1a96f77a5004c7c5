package dev.weft.backend.opencl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.lwjgl.opencl.CL10.clReleaseContext;
import static org.lwjgl.opencl.CL10.clReleaseKernel;

import dev.weft.DeviceException;
import dev.weft.DeviceOptions;
import dev.weft.backend.Buffer;
import dev.weft.backend.BufferShape;
import dev.weft.backend.Carrier;
import dev.weft.backend.DriverQueue;
import dev.weft.backend.Marker;
import dev.weft.backend.common.build.BinaryCache;
import dev.weft.internal.cache.DiskCache;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Takes the paths meant for GPUs' drivers on whichever driver is installed. */
class QuirksTest {
    private static final byte[] SOURCE = "__kernel void one(__global int *out) { *out = 1; }".getBytes(UTF_8);

    private PhysicalDevice physical;
    private long context;

    @BeforeEach
    void findDevice() {
        List<PhysicalDevice> devices = Discovery.run(null, 0).devices();
        assumeFalse(devices.isEmpty(), "No OpenCL driver is installed");
        physical = devices.getFirst()
                .with(new Quirks(
                        Quirks.SubGroups.NONE,
                        List.of(),
                        List.of(),
                        false,
                        Long.MAX_VALUE,
                        Quirks.Division.LOOSE,
                        false,
                        true,
                        false,
                        true,
                        16,
                        false,
                        false,
                        false,
                        false,
                        false,
                        Set.of()));
        context = physical.retainContext();
    }

    @AfterEach
    void release() {
        if (context != 0) {
            clReleaseContext(context);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 8})
    void fillsWithAKernelPastTheLimit(int width) {
        OpenClDevice device = new OpenClDevice(physical, BinaryCache.NONE, DeviceOptions.defaults());
        DriverQueue queue = device.newQueue();
        Buffer buffer = device.allocate(new BufferShape(Carrier.BYTE, 1, 64));
        PinnedBuffer host = device.allocateStaging(64);
        queue.fill(buffer, 0, 64, 0, width);
        queue.fill(buffer, 8, 40, 0x0807060504030201L, width);
        queue.copy(buffer, 0, host, 0, 64);
        Marker end = queue.mark(false);
        end.await();
        end.close();
        byte[] actual = host.hostMemory().toArray(JAVA_BYTE);
        queue.close();
        buffer.close();
        host.close();
        device.close();

        byte[] expected = new byte[64];
        for (int at = 8; at < 48; at++) {
            expected[at] = (byte) (1 + at % width);
        }
        assertArrayEquals(expected, actual);
    }

    @Test
    void loadsACachedBinaryInsteadOfTheSource(@TempDir Path folder) {
        DiskCache cache = cacheIn(folder);
        ProgramBuilder builder = new ProgramBuilder(physical, context, new BinaryCache(Optional.of(cache)));
        clReleaseKernel(builder.build("one", SOURCE, "", "one"));

        byte[] broken = "not OpenCL C".getBytes(UTF_8);
        DeviceException refusal =
                assertThrows(DeviceException.class, () -> builder.build("Foo.bar", broken, "", "one"));
        assertTrue(refusal.getMessage().contains("could not build Foo.bar"), refusal::getMessage);
        cache.store(keyOf(broken), cache.load(keyOf(SOURCE)).orElseThrow());
        assertEquals(0, clReleaseKernel(builder.build("Foo.bar", broken, "", "one")));
    }

    @Test
    void replacesABinaryThatTheDriverRejects(@TempDir Path folder) {
        DiskCache cache = cacheIn(folder);
        byte[] junk = new byte[256];
        cache.store(keyOf(SOURCE), junk);
        clReleaseKernel(new ProgramBuilder(physical, context, new BinaryCache(Optional.of(cache)))
                .build("one", SOURCE, "", "one"));
        assertFalse(Arrays.equals(junk, cache.load(keyOf(SOURCE)).orElseThrow()));
    }

    private static DiskCache cacheIn(Path folder) {
        return DiskCache.of(Map.of("WEFT_CACHE", folder.toString())).orElseThrow();
    }

    private String keyOf(byte[] source) {
        return DiskCache.key(source, "", physical.identity());
    }
}
