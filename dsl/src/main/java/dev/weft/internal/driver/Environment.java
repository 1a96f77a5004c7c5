package dev.weft.internal.driver;

import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import java.lang.System.Logger.Level;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The environment variables that Weft itself knows, and what each takes. */
public final class Environment {
    public static final String FP64 = "WEFT_FP64";
    public static final String TILE_ROUTE = "WEFT_TILE_ROUTE";

    private static final Set<String> SWITCHES = Set.of(
            "ONEAPI_LTS",
            "ONEAPI_SYNC_EACH_SUBMISSION",
            "WEFT_DISTRUST_PROGRESS",
            "WEFT_DISTRUST_ROUNDING",
            "WEFT_EAGER_SHORTCUTS",
            "WEFT_NO_SHORTCUTS",
            "WEFT_OPENCL_SPIRV");
    private static final Set<String> ON = Set.of("1", "true", "yes", "on");
    private static final Set<String> OFF = Set.of("0", "false", "no", "off");

    private Environment() {}

    public static DeviceOptions processOptions() {
        return OfProcess.OPTIONS;
    }

    /** A value that is not understood counts as unset. */
    public static DeviceOptions options(Map<String, String> variables) {
        DeviceOptions options = DeviceOptions.defaults();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            if (variable.getKey().startsWith("WEFT_") || SWITCHES.contains(variable.getKey())) {
                try {
                    options = options.with(variable.getKey(), variable.getValue());
                } catch (IllegalArgumentException e) {
                    System.getLogger("dev.weft").log(Level.WARNING, "Ignoring " + e.getMessage());
                }
            }
        }
        return options;
    }

    public static String variableOf(DevicePolicy policy) {
        return (policy == DevicePolicy.LTS || policy == DevicePolicy.SYNC_EACH_SUBMISSION ? "ONEAPI_" : "WEFT_")
                .concat(policy.name());
    }

    public static boolean isOn(String value) {
        return ON.contains(value.toLowerCase(Locale.ROOT));
    }

    /** One spelling for each meaning. */
    public static String canonical(String variable, String value) {
        String word = value.toLowerCase(Locale.ROOT);
        if (SWITCHES.contains(variable)) {
            require(
                    ON.contains(word) || OFF.contains(word),
                    variable,
                    value,
                    "1, true, yes or on, or 0, false, no or off");
            return String.valueOf(isOn(word));
        } else if (variable.equals("WEFT_PROFILE") && !word.endsWith(".json")) {
            require(
                    ON.contains(word) || OFF.contains(word),
                    variable,
                    value,
                    "1, true, yes or on, or 0, false, no or off, or a file whose name ends in .json");
            return String.valueOf(isOn(word));
        } else if (variable.equals(FP64)) {
            require(Set.of("native", "emulated", "none").contains(word), variable, value, "native, emulated or none");
            return word.toUpperCase(Locale.ROOT);
        } else if (variable.equals(TILE_ROUTE)) {
            String name = word.replaceAll("[ .-]", "_");
            require(
                    Set.of("wgmma", "mma_sync", "dpas", "loops").contains(name),
                    variable,
                    value,
                    "wgmma, mma.sync, dpas or loops");
            return name.toUpperCase(Locale.ROOT);
        }
        return value;
    }

    private static void require(boolean isKnown, String variable, String value, String expected) {
        if (!isKnown) {
            throw new IllegalArgumentException(variable + "='" + value + "': it takes " + expected + ".");
        }
    }

    private static final class OfProcess {
        static final DeviceOptions OPTIONS = options(System.getenv());
    }
}
