package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_GPU;

import dev.weft.DeviceException;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.backend.Backend;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.common.build.BinaryCache;
import dev.weft.backend.common.build.PtxCompiler;
import dev.weft.internal.driver.BrokenBackendException;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.EagerBackend;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The devices of every OpenCL platform, numbered in the order that the loader gives. */
public final class OpenClBackend implements Backend, EagerBackend, PtxCompiler.Lender {
    private @Nullable Discovery discovery;
    private @Nullable String expected;

    /** Kept, since the JVM gives the cause only the first time that a class fails to initialise. */
    private @Nullable Throwable breakage;

    /** For the service loader. */
    public OpenClBackend() {}

    @Override
    public String name() {
        return "opencl";
    }

    @Override
    public synchronized void expect(String id) {
        expected = id;
    }

    @Override
    public List<DeviceFacts> devices(DeviceOptions options) {
        return discovery().devices().stream()
                .map(PhysicalDevice::facts)
                .map(facts -> options.isOn(OpenClDevice.FROM_SPIRV)
                                && facts.languages().subGroupsNeedSource()
                        ? facts.offering(List.of(1))
                        : facts)
                .toList();
    }

    @Override
    public String whyNoDevices(DeviceOptions options) {
        return discovery().whyNoDevices();
    }

    @Override
    public DriverDevice open(DeviceInfo device, DeviceOptions options) {
        int index = Integer.parseInt(device.id().substring(name().length() + 1));
        PhysicalDevice physical = discovery().devices().get(index);
        if (options.isOn(OpenClDevice.FROM_SPIRV) && device.spirvVersions().isEmpty()) {
            throw new IllegalArgumentException(
                    "The driver of " + device + " takes no SPIR-V, which the options ask for."
                            + " Unset WEFT_OPENCL_SPIRV, or open it withOpenClSpirv(false), to run OpenCL C.");
        }
        return new OpenClDevice(physical, BinaryCache.SHARED, options);
    }

    @Override
    public PtxCompiler ptxCompiler(String gpu, int pciBus) {
        return NvidiaCompiler.among(discovery().devices(), gpu, pciBus)
                .orElseThrow(() -> new DeviceException("NVIDIA's OpenCL is not installed, or does not list this GPU."
                        + " Debian has it in nvidia-opencl-icd, and its loader in ocl-icd-libopencl1."));
    }

    private synchronized Discovery discovery() {
        if (breakage != null) {
            throw broken(breakage);
        }
        if (discovery == null) {
            try {
                // A driver for the CPU must be known before its context is made: see PhysicalDevice.
                discovery = Discovery.run(expected, CL_DEVICE_TYPE_GPU);
            } catch (LinkageError e) {
                breakage = e;
                throw broken(e);
            }
        }
        return discovery;
    }

    private static BrokenBackendException broken(Throwable failure) {
        return new BrokenBackendException(
                "Weft calls OpenCL through LWJGL, which does not load: " + failure
                        + (failure.getCause() == null ? "" : ": " + failure.getCause())
                        + ". Give org.lwjgl:lwjgl, lwjgl-opencl and lwjgl's natives for this platform one version,"
                        + " 3.4 or later, and keep all three in a jlink image or a shaded jar.",
                failure);
    }
}
