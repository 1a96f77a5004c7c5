package dev.weft.test.levelzero;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import java.util.List;
import java.util.Locale;

/** The devices of the test driver. {@code profiles.c} says what each does. */
public enum Profile {
    LTS_2350,
    LTS,
    LTS_BANNING_ANY_FREE,
    LTS_LOSING_TAILS,
    LTS_STUCK,
    LTS_SPOILING_STRIDES,
    PLAIN,
    INTEGRATED,
    RESETTING,
    A750,
    A750_LOOKING_NATIVE,
    MAX;

    /** The tests with this tag run in the JVM that has the test driver. */
    public static final String TAG = "levelzero";

    static final DeviceOptions POLICIES_OFF = DeviceOptions.defaults().with(DevicePolicy.LTS, false);
    static final DeviceOptions LTS_ON = POLICIES_OFF.with(DevicePolicy.LTS, true);

    String id() {
        String name = "test-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
        List<DeviceInfo> found = Device.list().stream()
                .filter(device -> device.name().equals(name))
                .toList();
        Needed.driver(
                TAG,
                !found.isEmpty(),
                "The Level Zero test driver needs a C compiler, the loader, the headers and Intel's CPU runtime");
        return found.getFirst().id();
    }

    public Device open() {
        return open(POLICIES_OFF);
    }

    Device open(DeviceOptions options) {
        return Device.open(id(), options);
    }
}
