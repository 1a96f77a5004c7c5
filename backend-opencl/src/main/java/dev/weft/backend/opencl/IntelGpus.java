package dev.weft.backend.opencl;

import java.util.List;

/** Knows which of Intel's GPUs have no FP64 hardware, since a driver told to emulate it may report it as native. */
final class IntelGpus {
    /** Tiger, Rocket, Alder and Raptor Lake, DG1, Arc A and Flex, for drivers with an older encoding of the IP version. */
    private static final List<Ids> WITHOUT_FP64 = List.of(
            new Ids(0x9A40, 0x9A78),
            new Ids(0x4C80, 0x4C9A),
            new Ids(0x4626, 0x46D4),
            new Ids(0xA720, 0xA7AD),
            new Ids(0x4905, 0x4909),
            new Ids(0x4F80, 0x4F88),
            new Ids(0x5690, 0x56C2));

    private record Ids(int first, int last) {}

    private IntelGpus() {}

    static boolean lacksFp64(int ipVersion, int deviceId) {
        int architecture = ipVersion >>> 22;
        int release = ipVersion >>> 14 & 0xFF;
        return architecture == 11
                || (architecture == 12 && release < 60)
                || WITHOUT_FP64.stream().anyMatch(ids -> ids.first <= deviceId && deviceId <= ids.last);
    }
}
