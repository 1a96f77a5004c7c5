package dev.weft.cli;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.Fp64;
import dev.weft.internal.device.DeviceCatalog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** What the {@code devices} command prints: each device, then why any back end has none. */
final class DevicesReport {
    private static final String VECTORS = "jdk.incubator.vector";

    private DevicesReport() {}

    static List<String> lines(DeviceOptions options) {
        List<String> lines = new ArrayList<>();
        for (DeviceInfo device : Device.list(options)) {
            lines.addAll(describe(device, options));
            if (device.id().equals("cpu")) {
                lines.add("  vectors     "
                        + vectors(ModuleLayer.boot().findModule(VECTORS).isPresent()));
            }
            lines.add("");
        }
        lines.addAll(DeviceCatalog.installed(options).absences());
        return lines;
    }

    private static List<String> describe(DeviceInfo device, DeviceOptions options) {
        boolean overridden = options.fp64().filter(device.fp64()::equals).isPresent();
        return List.of(
                device.id() + ": " + device.name(),
                "  driver      " + device.driver(),
                "  hardware    " + (device.isGpu() ? "GPU" : "CPU") + ", compute units: " + device.computeUnits(),
                "  memory      " + (device.globalMemoryBytes() >> 20) + " MiB, " + (device.maxAllocationBytes() >> 20)
                        + " MiB in one array",
                "  groups      " + device.maxGroupSize() + " items, " + (device.localMemoryBytes() >> 10)
                        + " KiB of local memory",
                "  sub-groups  " + listOr(device.subGroupSizes(), "the driver's choice"),
                "  float       " + (device.hasExactFloats() ? "as in Java" : "subnormals are flushed to zero"),
                "  FP64        " + verdict(device.fp64()) + (overridden ? " (set by WEFT_FP64)" : ""),
                "  policies    " + listOr(device.policies(), "none"),
                "  SPIR-V      " + listOr(device.spirvVersions(), "none"),
                "  OpenCL C    "
                        + listOr(
                                device.openClC().versions(),
                                "none. " + device.openClC().reason()));
    }

    private static String vectors(boolean areOn) {
        return areOn
                ? "on"
                : "off. Most kernels run several times as fast if java is given --add-modules=" + VECTORS
                        + ", as it is by weft:run";
    }

    private static String verdict(Fp64 fp64) {
        return switch (fp64) {
            case NATIVE -> "native";
            case EMULATED -> "emulated: kernels that use double get sub-groups below 32";
            case NONE -> "none: kernels that use double are refused";
        };
    }

    private static String listOr(Collection<?> values, String otherwise) {
        return values.isEmpty()
                ? otherwise
                : values.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }
}
