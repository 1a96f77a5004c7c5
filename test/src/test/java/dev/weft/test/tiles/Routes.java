package dev.weft.test.tiles;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.TileRoute;
import java.util.function.BiConsumer;

/** Opens a device again for each of its routes. */
final class Routes {
    private Routes() {}

    static void each(Device device, BiConsumer<Device, TileRoute> test) {
        device.info().tileRoutes().forEach(route -> {
            try (Device routed = open(device, route)) {
                assertAll(route.name(), () -> test.accept(routed, route));
            }
        });
    }

    static Device open(Device like, TileRoute route) {
        return Device.open(like.info().id(), DeviceOptions.fromEnvironment().withTileRoute(route));
    }
}
