package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.DevicePolicy;
import dev.weft.Fp64;
import dev.weft.TileRoute;
import dev.weft.algorithms.internal.DeviceProfile;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Which routes, types and lengths a device is tested on. A GPU gets them all; the others get what they have time for. */
final class Trials {
    private Trials() {}

    /** Runs the body as the device would, and on a CPU with sub-groups also as a GPU would. */
    static void onEachRoute(Device device, Runnable body) {
        body.run();
        if (!DeviceProfile.of(device.defaultQueue()).groups()
                && device.info().subGroupSizes().contains(32)) {
            asGpu(body);
        }
    }

    static void asGpu(Runnable body) {
        ScopedValue.where(DeviceProfile.AS_GPU, true).run(body);
    }

    /** The first type gets 0, 1 and the lengths around each power of two, and the others get a few. */
    static void sweep(Device device, List<Element> types, Element first, BiConsumer<Element, Integer> body) {
        onEachRoute(device, () -> {
            for (Element type : types(device, types, first)) {
                for (int length : type == first || isRealGpu(device) ? lengths(device) : few(device)) {
                    try {
                        body.accept(type, length);
                    } catch (AssertionError e) {
                        throw new AssertionError(
                                type + "[" + length + "] on " + DeviceProfile.of(device.defaultQueue()) + ": "
                                        + e.getMessage(),
                                e);
                    }
                }
            }
        });
    }

    /** A driver for the CPU takes seconds to build a kernel, so it gets only the first type. */
    static List<Element> types(Device device, List<Element> types, Element first) {
        List<Element> wanted = isSlowToBuild(device) ? List.of(first) : types;
        return wanted.stream()
                .map(type -> type == Element.DOUBLE ? widestReal(device) : type)
                .distinct()
                .toList();
    }

    static Element widestReal(Device device) {
        return device.info().fp64() == Fp64.NONE ? Element.FLOAT : Element.DOUBLE;
    }

    static boolean isSlowToBuild(Device device) {
        return !isRealGpu(device) && !device.info().id().equals("cpu") && !isReference(device);
    }

    static int[] lengths(Device device) {
        int most = isRealGpu(device) ? 19 : isReference(device) ? 13 : 16;
        return IntStream.rangeClosed(0, most)
                .flatMap(power -> IntStream.of((1 << power) - 1, 1 << power, (1 << power) + 1))
                .distinct()
                .toArray();
    }

    /** The longest takes several groups. */
    private static int[] few(Device device) {
        return new int[] {0, 1, 77, isReference(device) ? 8203 : 20_011};
    }

    static boolean isRealGpu(Device device) {
        return device.info().isGpu() && !isTestDriver(device);
    }

    /** The Level Zero test driver plays GPUs on the CPU. */
    static boolean isTestDriver(Device device) {
        return device.info().name().startsWith("test-");
    }

    static boolean isReference(Device device) {
        return device.info().id().equals("reference");
    }

    /** Runs the body on the same device, opened anew for each of its routes for tiles. */
    static void onEachTileRoute(Device device, Consumer<Device> body) {
        for (TileRoute route : device.info().tileRoutes()) {
            try (Device routed = Device.open(
                    device.info().id(), DeviceOptions.fromEnvironment().withTileRoute(route))) {
                assertAll(route.name(), () -> body.accept(routed));
            }
        }
    }

    /** The same device, opened anew with one policy on. */
    static Device with(Device device, DevicePolicy policy) {
        return Device.open(device.info().id(), DeviceOptions.fromEnvironment().with(policy, true));
    }
}
