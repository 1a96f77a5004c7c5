package dev.weft.backend.common.intel;

import dev.weft.Fp64;
import dev.weft.TileRoute;
import java.util.List;

/** Knows which of Intel's GPUs have hardware for FP64 and for matrices, since a driver may emulate either and not say so. */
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

    /** Arc A, Flex and Max, likewise. */
    private static final List<Ids> WITH_MATRIX_UNITS =
            List.of(new Ids(0x4F80, 0x4F88), new Ids(0x5690, 0x56C2), new Ids(0x0BD5, 0x0BDB));

    private record Ids(int first, int last) {
        boolean has(int deviceId) {
            return first <= deviceId && deviceId <= last;
        }
    }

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
                || WITHOUT_FP64.stream().anyMatch(ids -> ids.has(deviceId));
    }

    /** The routes for tiles, before plain loops, of one of Intel's GPUs that takes SPIR-V. */
    public static List<TileRoute> matrixUnits(int ipVersion, int deviceId) {
        int architecture = ipVersion >>> 22;
        int release = ipVersion >>> 14 & 0xFF;
        boolean has = architecture >= 20
                || (architecture == 12 && ((release >= 55 && release <= 60) || release == 74))
                || WITH_MATRIX_UNITS.stream().anyMatch(ids -> ids.has(deviceId));
        return has ? List.of(TileRoute.DPAS) : List.of();
    }
}
