package dev.weft.internal.runtime;

import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.backend.Backend;
import dev.weft.backend.DeviceFacts;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds devices among the back ends, asking only those that it must: a driver is costly to load. */
public final class DeviceCatalog {
    private final List<Backend> backends;

    public DeviceCatalog(List<Backend> backends) {
        this.backends =
                backends.stream().sorted(Comparator.comparing(Backend::name)).toList();
    }

    public static DeviceCatalog installed() {
        return Installed.CATALOG;
    }

    public List<DeviceFacts> list() {
        List<DeviceFacts> devices = new ArrayList<>();
        for (Backend backend : backends) {
            try {
                devices.addAll(backend.devices());
            } catch (RuntimeException | LinkageError e) {
                System.getLogger("dev.weft").log(Level.WARNING, "Cannot list the " + backend.name() + " devices: " + e);
            }
        }
        return devices;
    }

    /** Takes the value of {@code WEFT_DEVICE}. */
    public Device openDefault(@Nullable String variable) {
        if (variable != null && !variable.isBlank()) {
            return open(variable, "WEFT_DEVICE is '" + variable + "', which is not a device");
        }
        return open(list().stream()
                .filter(DeviceFacts::isGpu)
                .max(Comparator.comparing(DeviceFacts::kind).thenComparingLong(DeviceFacts::globalMemoryBytes))
                .map(DeviceFacts::id)
                .orElse("cpu"));
    }

    public Device open(String id) {
        return open(id, "There is no device '" + id + "'");
    }

    private Device open(String typed, String complaint) {
        String id = typed.strip().toLowerCase(Locale.ROOT);
        for (Backend backend : backends) {
            if (id.equals(backend.name()) || id.startsWith(backend.name() + ":")) {
                for (DeviceFacts device : devicesOf(backend)) {
                    if (device.id().equals(id)) {
                        warnIfInexact(device);
                        return new DeviceHandle(new DeviceState(device, backend.open(device)));
                    }
                }
            }
        }
        List<DeviceFacts> devices = list();
        throw new IllegalArgumentException(complaint
                + (devices.isEmpty()
                        ? ". No back end offers one: depend on dev.weft:weft."
                        : devices.stream()
                                .map(DeviceFacts::toString)
                                .collect(Collectors.joining(", ", ". The devices are: ", "."))));
    }

    private static void warnIfInexact(DeviceFacts device) {
        if (!device.hasExactFloats()) {
            System.getLogger("dev.weft")
                    .log(
                            Level.WARNING,
                            device + " reports that it rounds float division and square root loosely, or"
                                    + " flushes subnormal floats to zero, so such results may differ from Java's.");
        }
    }

    private static List<DeviceFacts> devicesOf(Backend backend) {
        try {
            return backend.devices();
        } catch (LinkageError e) {
            throw new DeviceException("Cannot load the " + backend.name() + " back end: " + e, e);
        }
    }

    private static final class Installed {
        static final DeviceCatalog CATALOG =
                new DeviceCatalog(ServiceLoader.load(Backend.class, Backend.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList());
    }
}
