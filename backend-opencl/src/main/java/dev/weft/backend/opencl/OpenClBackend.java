package dev.weft.backend.opencl;

import static org.lwjgl.opencl.CL10.CL_DEVICE_TYPE_GPU;

import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.backend.Backend;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.support.BinaryCache;
import dev.weft.backend.support.DeviceFacts;
import dev.weft.backend.support.Expectant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The devices of every OpenCL platform, numbered in the order that the loader gives. */
public final class OpenClBackend implements Backend, Expectant {
    private final Optional<BinaryCache> cache = BinaryCache.of(System.getenv());
    private @Nullable Discovery discovery;
    private @Nullable String expected;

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
        return discovery().devices().stream().map(PhysicalDevice::facts).toList();
    }

    @Override
    public String whyNoDevices(DeviceOptions options) {
        return discovery().whyNoDevices();
    }

    @Override
    public DriverDevice open(DeviceInfo device, DeviceOptions options) {
        int index = Integer.parseInt(device.id().substring(name().length() + 1));
        PhysicalDevice physical = discovery().devices().get(index);
        if (options.openClSpirv() && device.spirvVersions().isEmpty()) {
            throw new IllegalArgumentException(
                    "The driver of " + device + " takes no SPIR-V, which the options ask for."
                            + " Unset WEFT_OPENCL_SPIRV, or open it withOpenClSpirv(false), to run OpenCL C.");
        }
        return new OpenClDevice(physical, cache, options.openClSpirv());
    }

    private synchronized Discovery discovery() {
        if (discovery == null) {
            // A driver for the CPU must be known before its context is made: see PhysicalDevice.
            discovery = Discovery.run(expected, CL_DEVICE_TYPE_GPU);
        }
        return discovery;
    }
}
