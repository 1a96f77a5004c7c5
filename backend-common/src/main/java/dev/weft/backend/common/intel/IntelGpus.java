package dev.weft.backend.common.intel;

import dev.weft.Fp64;
import java.util.List;

/** Knows which of Intel's GPUs have no FP64 hardware, since a driver told to emulate it may report it as native. */
public final class IntelGpus {
    /**
     * Ice, Elkhart, Jasper, Tiger, Rocket, Alder and Raptor Lake, DG1, Arc A and Flex, for drivers with an older encoding
     * of the IP version.
     */
    private static final List<Ids> WITHOUT_FP64 = List.of(
            new Ids(0x8A50, 0x8A71),
            new Ids(0x4500, 0x4571),
            new Ids(0x4E51, 0x4E71),
            new Ids(0x9A40, 0x9A78),
            new Ids(0x4C80, 0x4C9A),
            new Ids(0x4626, 0x46D4),
            new Ids(0xA720, 0xA7AD),
            new Ids(0x4905, 0x4909),
            new Ids(0x4F80, 0x4F88),
            new Ids(0x5690, 0x56C2));

    private record Ids(int first, int last) {}

    private IntelGpus() {}

    /** The verdict on a device that is one of Intel's GPUs and offers FP64. */
    public static Fp64 fp64(boolean saysSoftFloat, int ipVersion, int deviceId) {
        return saysSoftFloat || lacksFp64(ipVersion, deviceId) ? Fp64.EMULATED : Fp64.NATIVE;
    }

    static boolean lacksFp64(int ipVersion, int deviceId) {
        int architecture = ipVersion >>> 22;
        int release = ipVersion >>> 14 & 0xFF;
        return architecture == 11
                || (architecture == 12 && release < 60)
                || WITHOUT_FP64.stream().anyMatch(ids -> ids.first <= deviceId && deviceId <= ids.last);
    }
}
