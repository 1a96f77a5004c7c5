package dev.weft.internal.runtime;

import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.backend.Backend;
import dev.weft.backend.support.DeviceFacts;
import dev.weft.backend.support.Expectant;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds devices among the back ends, asking only those that it must: a driver is costly to load. */
public final class DeviceCatalog {
    private final Backends backends;
    private final DeviceOptions options;

    DeviceCatalog(Backends backends, DeviceOptions options) {
        this.backends = backends;
        this.options = Objects.requireNonNull(options, "options");
    }

    public static DeviceCatalog installed(DeviceOptions options) {
        return new DeviceCatalog(Backends.INSTALLED, options);
    }

    /**
     * Asks OpenCL before Level Zero. An OpenCL driver may bring a newer C++ library of its own, and cannot load once
     * Level Zero's loader has brought in the system's.
     */
    public List<DeviceFacts> list() {
        List<DeviceFacts> devices = new ArrayList<>();
        for (Backend backend : backends.loaded().reversed()) {
            try {
                devices.addAll(0, devicesOf(backend));
            } catch (DeviceException e) {
                System.getLogger("dev.weft").log(Level.WARNING, e.getMessage());
            }
        }
        return devices;
    }

    /** For each back end that offers no device, why not. */
    public List<String> absences() {
        List<String> absences = new ArrayList<>(backends.failures());
        for (Backend backend : backends.loaded()) {
            try {
                if (devicesOf(backend).isEmpty()) {
                    absences.add(absence(backend));
                }
            } catch (DeviceException e) {
                absences.add(e.getMessage());
            }
        }
        return absences;
    }

    private String absence(Backend backend) {
        return backend.name() + " has no device. " + backend.whyNoDevices(options);
    }

    /** Takes the value of {@code WEFT_DEVICE}. */
    public Device openDefault(@Nullable String variable) {
        if (variable != null && !variable.isBlank()) {
            Device device = openIfPresent(variable);
            if (device == null) {
                throw refusal(variable, "WEFT_DEVICE is '" + variable + "', which is not a device");
            }
            return device;
        }
        DeviceFacts best = null;
        for (DeviceFacts device : list()) {
            if (device.isGpu() && (best == null || isBetter(device, best))) {
                best = device;
            }
        }
        return open(best == null ? "cpu" : best.id());
    }

    /**
     * Two back ends may list one GPU, and need not agree on its memory. The first by name wins, which for Intel's is
     * Level Zero: it takes larger arrays, and has the precautions for LTS drivers.
     */
    private boolean isBetter(DeviceFacts one, DeviceFacts other) {
        if (one.name().equals(other.name()) && !Objects.equals(backendOf(one.id()), backendOf(other.id()))) {
            return false;
        }
        return one.kind() == other.kind()
                ? one.globalMemoryBytes() > other.globalMemoryBytes()
                : one.kind().compareTo(other.kind()) > 0;
    }

    public Device open(String id) {
        Device device = openIfPresent(id);
        if (device == null) {
            throw refusal(id, "There is no device '" + id + "'");
        }
        return device;
    }

    private @Nullable Device openIfPresent(String typed) {
        Backend backend = backendOf(typed);
        if (backend instanceof Expectant expectant) {
            expectant.expect(normalized(typed));
        }
        if (backend != null) {
            for (DeviceFacts device : devicesOf(backend)) {
                if (device.id().equals(normalized(typed))) {
                    warnIfInexact(device);
                    return new DeviceHandle(new DeviceState(device, backend.open(device, options)));
                }
            }
        }
        return null;
    }

    private @Nullable Backend backendOf(String typed) {
        String name = normalized(typed).split(":", -1)[0];
        for (Backend backend : backends.loaded()) {
            if (backend.name().equals(name)) {
                return backend;
            }
        }
        return null;
    }

    private static String normalized(String typed) {
        return typed.strip().toLowerCase(Locale.ROOT);
    }

    private IllegalArgumentException refusal(String typed, String complaint) {
        List<DeviceFacts> devices = list();
        List<String> sentences = new ArrayList<>(List.of(complaint + "."));
        sentences.add(
                devices.isEmpty()
                        ? "No back end offers one: depend on dev.weft:weft."
                        : devices.stream()
                                .map(DeviceFacts::toString)
                                .collect(Collectors.joining(", ", "The devices are: ", ".")));
        Backend backend = backendOf(typed);
        if (backend == null) {
            sentences.addAll(backends.failures());
        } else if (devicesOf(backend).isEmpty()) {
            sentences.add(absence(backend));
        }
        return new IllegalArgumentException(String.join(" ", sentences));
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

    private List<DeviceFacts> devicesOf(Backend backend) {
        List<DeviceFacts> devices = new ArrayList<>();
        try {
            for (DeviceInfo device : backend.devices(options)) {
                devices.add(((DeviceFacts) device).under(options));
            }
        } catch (RuntimeException | LinkageError e) {
            throw new DeviceException("Cannot list the " + backend.name() + " devices: " + e, e);
        }
        return devices;
    }
}
