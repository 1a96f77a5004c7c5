package dev.weft.test.lanes;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.*;
import dev.weft.test.DeviceTest;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;

/** When {@code cpu} runs items in lanes, if the JVM has the module for that. */
class LanesTest {
    private static final boolean HAS_VECTORS =
            ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
    private static final DeviceOptions EAGER = DeviceOptions.defaults().with(DevicePolicy.EAGER_SHORTCUTS, true);

    /** A race on purpose. An item that runs alone has ended before its neighbour stores. */
    @Kernel(groupSize = 64)
    static void peek(GroupItem it, IntArray seen) {
        IntArray marks = it.localInts(65);
        marks.set(it.localIndex(), 1);
        seen.set(it.index(), marks.get(it.localIndex() + 1));
    }

    private static boolean runsInLanes(Device cpu, int items) {
        try (IntArray seen = IntArray.allocate(cpu, items)) {
            LanesTestKernels.peek(cpu, Range.of(items), seen);
            return IntStream.of(seen.toArray()).anyMatch(mark -> mark == 1);
        }
    }

    private static void onlyOnCpu(Device device) {
        assumeTrue(device.info().id().equals("cpu"), "only cpu has these lanes");
    }

    @DeviceTest
    void anEagerDeviceUsesLanesAtOnceIfItCan(Device device) {
        onlyOnCpu(device);
        try (Device cpu = Device.open("cpu", EAGER)) {
            assertEquals(HAS_VECTORS, runsInLanes(cpu, 64));
        }
    }

    @DeviceTest
    void anOrdinaryDeviceTriesThemOnlyOnceTheKernelIsHot(Device device) {
        onlyOnCpu(device);
        try (Device cpu = Device.open("cpu", DeviceOptions.defaults())) {
            assertFalse(runsInLanes(cpu, 64));
            Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
            while (HAS_VECTORS && !runsInLanes(cpu, 1 << 18)) {
                assertTrue(Instant.now().isBefore(deadline), "lanes were never tried");
            }
        }
    }

    /** The jar has its source, and never changes. Its kernels use every word of the format. */
    @DeviceTest
    void codeInFormatOneRuns(Device device) throws Exception {
        onlyOnCpu(device);
        URL[] jar = {LanesTest.class.getResource("lanes-1.jar")};
        try (URLClassLoader loader = new URLClassLoader(jar, LanesTest.class.getClassLoader());
                Device cpu = Device.open("cpu", EAGER);
                Device reference = Device.open("reference")) {
            Class<?> sample = loader.loadClass("lanes.Sample");
            assertEquals(
                    HAS_VECTORS, sample.getMethod("runsInLanes", Device.class).invoke(null, cpu));
            Method run = sample.getMethod("run", Device.class);
            assertArrayEquals((long[]) run.invoke(null, reference), (long[]) run.invoke(null, cpu));
        }
    }
}
