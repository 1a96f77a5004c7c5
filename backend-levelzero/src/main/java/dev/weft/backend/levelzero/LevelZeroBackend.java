package dev.weft.backend.levelzero;

import static dev.weft.backend.levelzero.Ze.*;

import dev.weft.DeviceException;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.backend.Backend;
import dev.weft.backend.DriverDevice;
import dev.weft.backend.common.intel.IntelDriver;
import dev.weft.backend.common.system.SignalHandlers;
import dev.weft.internal.driver.DeviceFacts;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** The GPUs of every Level Zero driver, numbered in the order that the loader gives. */
public final class LevelZeroBackend implements Backend {
    /** Intel's LTS releases by their builds. Ordinary releases have shared these, so a match is only a hint. */
    private static final Map<Integer, String> LTS_RELEASES = Map.of(27642, "2350", 33578, "2523");

    private final Map<Optional<Path>, Discovery> byLoader = new HashMap<>();
    private final AtomicBoolean hinted = new AtomicBoolean();

    /** For the service loader. */
    public LevelZeroBackend() {}

    @Override
    public String name() {
        return "levelzero";
    }

    /**
     * Over OpenCL: it takes larger arrays, and has the precautions for LTS drivers. It must also be asked later, since an
     * OpenCL driver that brings a newer C++ library cannot load once Level Zero's loader has brought in the system's.
     */
    @Override
    public int preference() {
        return 1;
    }

    @Override
    public List<DeviceFacts> devices(DeviceOptions options) {
        return discover(options).devices().stream().map(PhysicalDevice::facts).toList();
    }

    @Override
    public String whyNoDevices(DeviceOptions options) {
        return discover(options).whyNone();
    }

    @Override
    public DriverDevice open(DeviceInfo device, DeviceOptions options) {
        PhysicalDevice physical = discover(options).devices().stream()
                .filter(listed -> listed.facts().id().equals(device.id()))
                .findFirst()
                .orElseThrow();
        String release = LTS_RELEASES.get(physical.build());
        if (release != null && options.get("ONEAPI_LTS").isEmpty() && !hinted.getAndSet(true)) {
            System.getLogger("dev.weft")
                    .log(
                            Level.INFO,
                            "The driver of " + device + " has the build number of Intel's LTS release " + release
                                    + ". If it is one, set ONEAPI_LTS=1; ONEAPI_LTS=0 silences this hint.");
        }
        return new LevelZeroDevice(physical, device);
    }

    private synchronized Discovery discover(DeviceOptions options) {
        return byLoader.computeIfAbsent(options.get("WEFT_LEVELZERO_LOADER").map(Path::of), Discovery::through);
    }

    /**
     * The devices that a loader gives. A driver or device that fails is logged, and does not hide the others.
     *
     * @param whyNone what to tell a user if there are none
     */
    private record Discovery(List<PhysicalDevice> devices, String whyNone) {
        private static final String SYSTEM_LOADER =
                System.getProperty("os.name").startsWith("Windows") ? "ze_loader.dll" : "libze_loader.so.1";
        private static final String ADVICE =
                " " + IntelDriver.INSTALL_ADVICE + " Also join the group that owns /dev/dri/renderD*.";
        private static final int INIT_GPU_ONLY = 1;

        /** Only a loader that the user named has to exist. */
        static Discovery through(Optional<Path> named) {
            String library = named.map(path -> path.toAbsolutePath().toString()).orElse(SYSTEM_LOADER);
            Optional<Loader> loader = Loader.load(library);
            if (loader.isPresent()) {
                return SignalHandlers.keptThroughStart(() -> ask(loader.get()));
            } else if (named.isPresent()) {
                throw new DeviceException("Cannot load " + library + ", which was given as Level Zero's loader.");
            }
            return new Discovery(List.of(), "The loader, " + library + ", is not installed (package libze1)." + ADVICE);
        }

        private static Discovery ask(Loader loader) {
            int result = loader.call(zeInit, INIT_GPU_ONLY);
            if (result != Result.SUCCESS.code) {
                return new Discovery(
                        List.of(), "No driver started: zeInit gave " + Result.nameOf(result) + "." + ADVICE);
            }
            List<PhysicalDevice> devices = new ArrayList<>();
            for (long driver : new DeviceProbe.Listing(loader, zeDriverGet).handles()) {
                tolerating(() -> {
                    for (long device : new DeviceProbe.Listing(loader, zeDeviceGet, driver).handles()) {
                        tolerating(() -> add(loader, driver, device, devices));
                    }
                });
            }
            return new Discovery(List.copyOf(devices), "No driver has a device that takes SPIR-V." + ADVICE);
        }

        private static void add(Loader loader, long driver, long device, List<PhysicalDevice> devices) {
            try (Arena arena = Arena.ofConfined()) {
                new DeviceProbe(loader, driver, device, arena)
                        .describe("levelzero:" + devices.size())
                        .ifPresent(devices::add);
            }
        }

        private static void tolerating(Runnable step) {
            try {
                step.run();
            } catch (DeviceException e) {
                System.getLogger("dev.weft")
                        .log(Level.WARNING, "Leaving out a Level Zero driver's devices: " + e.getMessage());
            }
        }
    }
}
