package dev.weft.backend.cuda;

import static dev.weft.backend.cuda.Constants.CUDA_ERROR_NO_DEVICE;
import static dev.weft.backend.cuda.Constants.CUDA_SUCCESS;

import dev.weft.DeviceException;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.backend.Backend;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.common.build.BinaryCache;
import dev.weft.backend.common.system.Preloader;
import dev.weft.internal.driver.BorrowingBackend;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** NVIDIA's GPUs, under the numbers that CUDA gives them. */
public final class CudaBackend implements Backend, BorrowingBackend {
    private static final String SYSTEM_DRIVER =
            System.getProperty("os.name").startsWith("Windows") ? "nvcuda.dll" : "libcuda.so.1";

    private final Map<Optional<String>, Discovery> byDriver = new HashMap<>();
    private List<Backend> installed = List.of();

    /** @param whyNone what to tell a user if there are no devices */
    private record Discovery(List<PhysicalDevice> devices, String whyNone) {
        static Discovery none(String why) {
            return new Discovery(List.of(), why);
        }
    }

    /** For the service loader. */
    public CudaBackend() {}

    @Override
    public String name() {
        return "cuda";
    }

    @Override
    public synchronized void meet(List<Backend> all) {
        installed = all;
    }

    /** Over OpenCL: it has graphs, and all of the GPU's local memory. */
    @Override
    public int preference() {
        return 1;
    }

    @Override
    public List<DeviceInfo> devices(DeviceOptions options) {
        return discover(options).devices.stream().map(PhysicalDevice::facts).toList();
    }

    @Override
    public String whyNoDevices(DeviceOptions options) {
        return discover(options).whyNone;
    }

    @Override
    public DriverDevice open(DeviceInfo device, DeviceOptions options) {
        return new CudaDevice(
                discover(options).devices.stream()
                        .filter(listed -> listed.facts().id().equals(device.id()))
                        .findFirst()
                        .orElseThrow(),
                BinaryCache.SHARED);
    }

    private synchronized Discovery discover(DeviceOptions options) {
        return byDriver.computeIfAbsent(options.get("WEFT_CUDA_DRIVER"), this::through);
    }

    /** Only a library that the user named has to exist. */
    private Discovery through(Optional<String> named) {
        String library =
                named.map(path -> Path.of(path).toAbsolutePath().toString()).orElse(SYSTEM_DRIVER);
        Optional<Driver> driver = Driver.load(library);
        if (driver.isEmpty() && named.isPresent()) {
            throw new DeviceException("Cannot load " + library + ", which was given as CUDA's driver.");
        }
        return driver.map(this::ask)
                .orElseGet(() -> Discovery.none("NVIDIA's driver, with its " + library
                        + ", is not installed. The CUDA toolkit is not needed."));
    }

    private Discovery ask(Driver driver) {
        int version = driver.version();
        if (version < Driver.LEAST_VERSION) {
            return Discovery.none("The driver has CUDA " + PhysicalDevice.versionText(version) + ", and Weft needs "
                    + PhysicalDevice.versionText(Driver.LEAST_VERSION)
                    + ". Install release 525 or later, or use the GPU through OpenCL.");
        }
        Thread.ofPlatform().name("weft-loader").daemon().start(CudaBackend::preload);
        int status = driver.call(Cu.cuInit, 0);
        if (status != CUDA_SUCCESS) {
            return Discovery.none(
                    status == CUDA_ERROR_NO_DEVICE
                            ? "The driver found no GPU, or CUDA_VISIBLE_DEVICES hides them all."
                            : "The driver did not start: "
                                    + driver.failure(status, Cu.cuInit).getMessage());
        }
        return new Discovery(
                IntStream.range(0, (int) driver.ask(Cu.cuDeviceGetCount))
                        .mapToObj(ordinal -> PhysicalDevice.describe(driver, ordinal, installed))
                        .filter(device -> device.capability() >= PhysicalDevice.LEAST_CAPABILITY)
                        .toList(),
                "No GPU has compute capability 7.5 or later. Use an older one through OpenCL.");
    }

    /** Starting the driver and making a context each take a tenth of a second or more, in which Java would be idle. */
    private static void preload() {
        Preloader.loadRunTimeAnd(PhysicalDevice.class, CudaDevice.class, CudaQueue.class, CudaProgram.class);
    }
}
