package dev.weft.backend.common.build;

import dev.weft.DeviceException;
import dev.weft.internal.driver.DeviceFacts;
import java.lang.System.Logger.Level;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Words the outcome of a build. */
public final class BuildLog {
    private static final int MAX_LINES = 40;

    private BuildLog() {}

    /** Logs, for debugging, the sub-group size that the driver says a kernel requires: 0 for none. */
    public static void noteBuilt(DeviceFacts device, String kernel, LongSupplier requiredSize) {
        System.getLogger("dev.weft").log(Level.DEBUG, () -> {
            long size = requiredSize.getAsLong();
            return "Built " + kernel + " on " + device + ". Required sub-group size, by the driver: "
                    + (size == 0 ? "none" : size);
        });
    }

    public static DeviceException failure(
            DeviceFacts device, String kernel, String options, String log, DeviceException cause) {
        return new DeviceException(
                "The driver of " + device + " could not build " + kernel + (options.isEmpty() ? "" : " with " + options)
                        + ":\n" + log.lines().limit(MAX_LINES).collect(Collectors.joining("\n")),
                cause);
    }
}
