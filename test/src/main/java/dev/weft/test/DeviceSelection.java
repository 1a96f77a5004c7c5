package dev.weft.test;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** The configuration parameters that {@link DeviceTest} describes. */
record DeviceSelection(List<String> devices, String driver, boolean required) {
    static DeviceSelection read(Function<String, Optional<String>> parameters) {
        String driver = normalize(parameters.apply("weft.test.driver").orElse(""));
        return new DeviceSelection(
                split(parameters.apply("weft.test.devices")),
                driver,
                split(parameters.apply("weft.test.required")).contains(driver));
    }

    boolean includes(String id) {
        return devices.isEmpty() || devices.stream().anyMatch(name -> id.equals(name) || id.startsWith(name + ":"));
    }

    String absence(List<String> present) {
        String cause = driver.isEmpty() ? "No device" : "Driver '" + driver + "' is not installed: no device";
        return cause + " matches " + devices + " among " + present;
    }

    private static List<String> split(Optional<String> list) {
        return Arrays.stream(list.orElse("").split(","))
                .map(DeviceSelection::normalize)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static String normalize(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
