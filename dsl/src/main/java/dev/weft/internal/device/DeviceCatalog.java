package dev.weft.internal.device;

import dev.weft.Device;
import dev.weft.DeviceException;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.backend.Backend;
import dev.weft.internal.driver.BrokenBackendException;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.driver.EagerBackend;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds devices among the back ends, asking only those that it must: a driver is costly to load. */
public final class DeviceCatalog {
    private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

    private final Backends backends;
    private final DeviceOptions options;

    DeviceCatalog(Backends backends, DeviceOptions options) {
        this.backends = backends;
        this.options = Objects.requireNonNull(options, "options");
    }

    public static DeviceCatalog installed(DeviceOptions options) {
        return new DeviceCatalog(Backends.INSTALLED, options);
    }

    public List<DeviceFacts> list() {
        List<BrokenBackendException> breakages = new ArrayList<>();
        List<DeviceFacts> devices = list(breakages);
        breakages.forEach(DeviceCatalog::warn);
        return devices;
    }

    private List<DeviceFacts> list(List<BrokenBackendException> breakages) {
        Map<String, List<DeviceFacts>> byBackend = new TreeMap<>();
        for (Backend backend : backends.loaded()) {
            try {
                byBackend.put(backend.name(), devicesOf(backend));
            } catch (BrokenBackendException e) {
                breakages.add(e);
            } catch (DeviceException e) {
                warn(e);
            }
        }
        List<DeviceFacts> devices = new ArrayList<>();
        byBackend.values().forEach(devices::addAll);
        return devices;
    }

    private static void warn(DeviceException failure) {
        System.getLogger("dev.weft").log(Level.WARNING, failure.getMessage());
    }

    /** For each back end that offers no device, why not. */
    public List<String> absences() {
        List<String> absences = new ArrayList<>(backends.failureMessages());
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
        List<BrokenBackendException> breakages = new ArrayList<>();
        List<DeviceFacts> gpus =
                list(breakages).stream().filter(DeviceFacts::isGpu).toList();
        DeviceFacts best =
                best(gpus.stream().filter(DeviceFacts::hasExactFloats).toList());
        DeviceFacts passedOver = best(gpus);
        if (passedOver != null && !passedOver.hasExactFloats()) {
            sayOnce(passedOver + " is passed over, since it flushes subnormal floats to zero and so cannot give Java's"
                    + " answers. To use it anyway, set WEFT_DEVICE=" + passedOver.id() + " or call Device.open(\""
                    + passedOver.id() + "\").");
        }
        if (best != null) {
            breakages.forEach(DeviceCatalog::warn);
            return open(best.id());
        }
        breakages.addAll(backends.failures());
        if (breakages.isEmpty()) {
            return open("cpu");
        }
        throw new DeviceException(
                breakages.stream()
                        .map(Throwable::getMessage)
                        .collect(Collectors.joining(
                                " ",
                                "Cannot tell whether there is a GPU. ",
                                " To run without one, set WEFT_DEVICE=cpu or call Device.open(\"cpu\").")),
                breakages.getFirst());
    }

    public List<DeviceFacts> gpus() {
        return eachOnce(list().stream().filter(DeviceFacts::isGpu).toList());
    }

    /** Two back ends may list one GPU. They agree on its name, though not on its memory. */
    private List<DeviceFacts> eachOnce(List<DeviceFacts> devices) {
        Map<String, Backend> preferred = new HashMap<>();
        for (DeviceFacts device : devices) {
            preferred.merge(
                    device.name(),
                    Objects.requireNonNull(backendOf(device.id())),
                    (first, next) -> next.preference() > first.preference() ? next : first);
        }
        return devices.stream()
                .filter(device -> Objects.equals(backendOf(device.id()), preferred.get(device.name())))
                .toList();
    }

    private @Nullable DeviceFacts best(List<DeviceFacts> devices) {
        return eachOnce(devices).stream()
                .reduce((best, next) -> isBetter(next, best) ? next : best)
                .orElse(null);
    }

    private static boolean isBetter(DeviceFacts one, DeviceFacts other) {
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
        if (backend instanceof EagerBackend eager) {
            eager.expect(normalized(typed));
        }
        if (backend != null) {
            for (DeviceFacts device : devicesOf(backend)) {
                if (device.id().equals(normalized(typed))) {
                    if (!device.hasExactFloats()) {
                        sayOnce(device + " flushes subnormal floats to zero, so results may differ from Java's.");
                    }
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
            sentences.addAll(backends.failureMessages());
        } else if (devicesOf(backend).isEmpty()) {
            sentences.add(absence(backend));
        }
        return new IllegalArgumentException(String.join(" ", sentences));
    }

    private static void sayOnce(String warning) {
        if (SAID.add(warning)) {
            System.getLogger("dev.weft").log(Level.WARNING, warning);
        }
    }

    private List<DeviceFacts> devicesOf(Backend backend) {
        List<DeviceFacts> devices = new ArrayList<>();
        try {
            for (DeviceInfo device : backend.devices(options)) {
                devices.add(((DeviceFacts) device).under(options));
            }
        } catch (BrokenBackendException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            throw new DeviceException("Cannot list the " + backend.name() + " devices: " + e, e);
        }
        return devices;
    }
}
