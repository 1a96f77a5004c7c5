package dev.weft.cli;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import java.util.Locale;

/** The command line. {@code devices} lists what {@code WEFT_DEVICE} may name. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (args.length != 1 || !args[0].equalsIgnoreCase("devices")) {
            System.err.println("Usage: " + Main.class.getName() + " devices");
            System.exit(2);
        }
        Device.list().forEach(device -> System.out.print(describe(device)));
    }

    static String describe(DeviceInfo device) {
        return String.format(
                Locale.ROOT,
                """
                %s: %s (%s)
                  %s with %d compute units, FP64 %s, sub-group sizes %s
                  %d MiB of memory, %d MiB in one array; groups of %d items with %d KiB of local memory
                """,
                device.id(),
                device.name(),
                device.driver(),
                device.isGpu() ? "GPU" : "CPU",
                device.computeUnits(),
                device.fp64(),
                device.subGroupSizes(),
                device.globalMemoryBytes() >> 20,
                device.maxAllocationBytes() >> 20,
                device.maxGroupSize(),
                device.localMemoryBytes() >> 10);
    }
}
