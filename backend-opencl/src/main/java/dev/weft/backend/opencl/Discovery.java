package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.CL_DEVICE_NOT_FOUND;
import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_ALL;
import static org.lwjgl.opencl.CL10.CL_PLATFORM_NAME;
import static org.lwjgl.opencl.CL10.clGetDeviceIDs;
import static org.lwjgl.opencl.CL10.clGetPlatformIDs;
import static org.lwjgl.opencl.KHRICD.CL_PLATFORM_NOT_FOUND_KHR;

import dev.weft.DeviceException;
import dev.weft.backend.common.system.SignalHandlers;
import dev.weft.internal.driver.SharedLibrary;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.MemoryStack;

/** Loads OpenCL and lists its devices. A platform or device that fails is logged, and does not hide the others. */
final class Discovery {
    private static final String LOADER = "libOpenCL.so.1";
    private static final String DRIVERS = "Install your GPU's driver (on Debian and Ubuntu, intel-opencl-icd, "
            + "nvidia-opencl-icd or mesa-opencl-icd), or pocl-opencl-icd for the CPU.";

    private final List<PhysicalDevice> devices = new ArrayList<>();
    private final List<String> findings = new ArrayList<>();

    private Discovery() {}

    /** Takes the id of a device that is about to be opened, if any, and the types for which that may be begun early. */
    static Discovery run(@Nullable String expected, long earlyTypes) {
        Discovery discovery = new Discovery();
        for (String library : libraries()) {
            SymbolLookup loader = load(library);
            if (loader != null) {
                return discovery.start(library, loader, expected, earlyTypes);
            }
        }
        discovery.findings.add("The OpenCL loader, " + libraries().getLast()
                + ", cannot be loaded; Debian and Ubuntu have it in ocl-icd-libopencl1.");
        return discovery;
    }

    private Discovery start(String library, SymbolLookup loader, @Nullable String expected, long earlyTypes) {
        try (Arena arena = Arena.ofConfined()) {
            EarlyStart early = new EarlyStart(loader, arena);
            Bindings bindings = new Bindings(library);
            return SignalHandlers.keptThroughStart(() -> {
                long[] platforms = early.loadDrivers();
                // An application that gives LWJGL its own functions must see the context made through them.
                if (expected != null && !Configuration.OPENCL_EXPLICIT_INIT.get(false)) {
                    early.startContext(platforms, expected, earlyTypes);
                }
                try {
                    bindings.await();
                    listPlatforms();
                } catch (LinkageError broken) {
                    if (platforms.length > 0) {
                        throw broken;
                    }
                    // With no driver there is nothing to call, so LWJGL is not missed.
                    noteNoDriver();
                } finally {
                    early.handOver(devices, expected);
                }
                return this;
            });
        }
    }

    static String id(int index) {
        return "opencl:" + index;
    }

    List<PhysicalDevice> devices() {
        return devices;
    }

    String whyNoDevices() {
        return String.join(" ", findings) + " " + DRIVERS;
    }

    private static List<String> libraries() {
        String configured = Configuration.OPENCL_LIBRARY_NAME.get();
        if (configured != null) {
            return List.of(configured);
        }
        String system = System.getProperty("os.name");
        if (system.startsWith("Windows")) {
            return List.of("OpenCL.dll");
        } else if (system.startsWith("Mac")) {
            return List.of("/System/Library/Frameworks/OpenCL.framework/Versions/Current/OpenCL");
        }
        // Tools such as Oclgrind preload their own OpenCL, and the system's crashes if it is loaded beside that.
        // LWJGL's default, libOpenCL.so, comes only with a development package.
        String preloaded = System.getenv("LD_PRELOAD");
        return preloaded == null
                ? List.of(LOADER)
                : List.of((preloaded + " " + LOADER).strip().split("[ :]+"));
    }

    /** Asked before LWJGL is, which would print advice about a missing library. */
    private static @Nullable SymbolLookup load(String library) {
        SymbolLookup symbols = SharedLibrary.load(library).orElse(null);
        return symbols != null && symbols.find("clGetPlatformIDs").isPresent() ? symbols : null;
    }

    private void listPlatforms() {
        long[] platforms = handles((into, count) -> clGetPlatformIDs(into, count), "clGetPlatformIDs");
        if (platforms.length == 0) {
            noteNoDriver();
        }
        for (long platform : platforms) {
            try {
                listDevices(platform);
            } catch (DeviceException e) {
                leaveOut("an OpenCL driver", e);
            }
        }
    }

    private void noteNoDriver() {
        String vendors = System.getenv("OCL_ICD_VENDORS");
        findings.add("The OpenCL loader found no driver"
                + (vendors == null ? "." : " in OCL_ICD_VENDORS, which is " + vendors + "."));
    }

    private void listDevices(long platform) {
        long[] handles =
                handles((into, count) -> clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, into, count), "clGetDeviceIDs");
        if (handles.length == 0) {
            Query info = Query.of(CL10::nclGetPlatformInfo, platform);
            findings.add("The driver " + info.text(CL_PLATFORM_NAME)
                    + " sees no hardware of its own; on Linux, a user may have to join the group render.");
        }
        for (long device : handles) {
            try {
                DeviceProbe probe = new DeviceProbe(platform, device);
                if (probe.isUsable()) {
                    devices.add(probe.describe(id(devices.size())));
                } else {
                    findings.add(
                            "A device is unavailable, big-endian, older than OpenCL 1.2, or lacks a compiler or long.");
                }
            } catch (DeviceException e) {
                leaveOut("an OpenCL device", e);
            }
        }
    }

    private void leaveOut(String what, DeviceException failure) {
        findings.add("Leaving out " + what + ": " + failure.getMessage());
        System.getLogger("dev.weft").log(Level.WARNING, findings.getLast());
    }

    private static long[] handles(ToIntBiFunction<@Nullable PointerBuffer, IntBuffer> list, String call) {
        try (MemoryStack stack = MemoryStack.stackPush()) {
            IntBuffer count = stack.callocInt(1);
            int status = list.applyAsInt(null, count);
            if (status != CL_PLATFORM_NOT_FOUND_KHR && status != CL_DEVICE_NOT_FOUND) {
                Status.check(status, call);
            }
            long[] handles = new long[count.get(0)];
            if (handles.length > 0) {
                PointerBuffer found = stack.mallocPointer(handles.length);
                Status.check(list.applyAsInt(found, count), call);
                found.get(handles);
            }
            return handles;
        }
    }
}
