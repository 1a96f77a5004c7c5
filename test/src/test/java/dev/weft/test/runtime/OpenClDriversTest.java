package dev.weft.test.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.opencl.CL10.CL_OUT_OF_RESOURCES;
import static org.lwjgl.system.MemoryUtil.memGetInt;
import static org.lwjgl.system.MemoryUtil.memPutInt;
import static org.lwjgl.system.MemoryUtil.memPutLong;

import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.test.DeviceTest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** OpenCL drivers that are absent, broken or met before. Each case needs a process that has not loaded one. */
@EnabledOnOs(OS.LINUX)
class OpenClDriversTest {
    private static void assumeOpenCl(Device device) {
        assumeTrue(device.info().id().startsWith("opencl:"), "Only for OpenCL");
    }

    private static void assertWorks(Device device) {
        IntArray array = IntArray.allocate(device, 1);
        WorkKernels.add(device, Range.of(1), array, 7, array);
        assertEquals(7, array.get(0));
    }

    static final class NoLibrary {
        public static void main(String[] args) {
            System.setProperty("org.lwjgl.opencl.libname", "libAbsent.so");
            String refusal = assertThrows(IllegalArgumentException.class, () -> Device.open("opencl:0"))
                    .getMessage();
            assertTrue(refusal.contains("libAbsent.so, cannot be loaded") && refusal.contains("Install"), refusal);
            try (Device device = Device.open()) {
                assertWorks(device);
            }
        }
    }

    @Test
    void withNoLibraryTheOtherDevicesWorkAndNothingIsPrinted() throws Exception {
        assertEquals("", FreshJvm.run(NoLibrary.class, Map.of("WEFT_DEVICE", "")));
    }

    static final class NoLwjglLibrary {
        public static void main(String[] args) {
            System.setProperty("org.lwjgl.libname", "absent");
            System.out.println(assertThrows(DeviceException.class, () -> Device.open("opencl:0"))
                    .getMessage());
        }
    }

    /** LWJGL loads on other threads. */
    @DeviceTest
    void whatKeepsLwjglFromLoadingReachesTheCaller(Device device) throws Exception {
        assumeOpenCl(device);
        String output = FreshJvm.run(NoLwjglLibrary.class, device);
        assertTrue(output.contains("UnsatisfiedLinkError: Failed to locate library: libabsent.so"), output);
        assertFalse(output.contains("Exception in thread"), output);
    }

    static final class BadDriver {
        private static final long BAD_PLATFORM = 0xBAD;

        public static void main(String[] args) {
            OpenClSpy spy = OpenClSpy.install();
            listBadPlatformFirst(spy);
            Device device = Device.open();
            assertWorks(device);

            List<String> markers = List.of("clEnqueueMarkerWithWaitList", "clEnqueueReadBuffer");
            markers.forEach(call -> spy.replace(call, _ -> CL_OUT_OF_RESOURCES));
            IntArray array = IntArray.allocate(device, 1);
            WorkKernels.add(device, Range.of(1), array, 1, array);
            String failure = assertThrows(
                            DeviceException.class, device.defaultQueue().record()::await)
                    .getMessage();
            assertTrue(failure.endsWith("failed with CL_OUT_OF_RESOURCES."), failure);
            array.fill(1);
            assertThrows(DeviceException.class, device::close);
            assertEquals(0, spy.handles(), "even the context is given up");

            markers.forEach(call -> spy.replace(call, spy.original(call)));
            try (Device again = Device.open()) {
                assertWorks(again);
            }
        }

        private static void listBadPlatformFirst(OpenClSpy spy) {
            spy.replace("clGetPlatformIDs", arguments -> {
                long[] rest = arguments.clone();
                if (rest[1] != 0) {
                    memPutLong(rest[1], BAD_PLATFORM);
                    rest[0] = (int) rest[0] - 1L;
                    rest[1] += Long.BYTES;
                }
                long status = spy.original("clGetPlatformIDs").with(rest);
                memPutInt(rest[2], memGetInt(rest[2]) + 1);
                return status;
            });
            spy.replace(
                    "clGetDeviceIDs",
                    arguments -> arguments[0] == BAD_PLATFORM
                            ? CL_OUT_OF_RESOURCES
                            : spy.original("clGetDeviceIDs").with(arguments));
        }
    }

    @DeviceTest
    void aBadPlatformHidesNoOtherAndARefusedMarkerLeaksNothing(Device device) throws Exception {
        assumeOpenCl(device);
        String output = FreshJvm.run(BadDriver.class, device);
        assertTrue(output.contains("Leaving out an OpenCL driver: clGetDeviceIDs failed"), output);
    }

    static final class Builds {
        public static void main(String[] args) {
            OpenClSpy spy = OpenClSpy.install();
            try (Device device = Device.open()) {
                assertWorks(device);
            }
            System.out.print(spy.calls("clCreateProgramWithSource") + spy.calls("clCreateProgramWithIL") + " built, "
                    + spy.calls("clCreateProgramWithBinary") + " loaded");
        }
    }

    @DeviceTest
    void aSecondProcessLoadsWhatTheFirstBuilt(Device device, @TempDir Path cache) throws Exception {
        assumeOpenCl(device);
        assumeFalse(device.info().driver().startsWith("Portable"), "PoCL is left to its own cache");
        Map<String, String> variables = Map.of("WEFT_DEVICE", device.info().id(), "WEFT_CACHE", cache.toString());
        assertEquals("1 built, 0 loaded", FreshJvm.run(Builds.class, variables));
        assertEquals("0 built, 1 loaded", FreshJvm.run(Builds.class, variables));
    }
}
