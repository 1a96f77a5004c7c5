package dev.weft.benchmarks;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import dev.weft.TileRoute;
import dev.weft.test.DeviceTest;
import java.util.List;

/** The races of tiles compute the right things, on the routes that they name. Nothing here is timed. */
class TileProblemsTest {
    @DeviceTest
    void eachRaceAsksForTheBestRouteAndGivesPlainJavasResults(Device device) {
        assumeTrue(device.info().id().matches("cpu|cuda:.*"), "other drivers take long to build the same loops");
        assumeTrue(DeviceOptions.fromEnvironment().get("WEFT_TILE_ROUTE").isEmpty(), "the environment names a route");
        List<TileRoute> routes = device.info().tileRoutes();
        for (Benchmark benchmark : Benchmark.ofTiles()) {
            boolean isForced = benchmark == Benchmark.MMA_SYNC && routes.contains(TileRoute.MMA_SYNC);
            TileRoute route = isForced ? TileRoute.MMA_SYNC : routes.getFirst();
            for (Problem problem : benchmark.problems(Sizes.TINY)) {
                Expected expected = problem.expected();
                try (Device routed = Device.open(device.info().id(), problem.options())) {
                    for (Contender contender : problem.onWeft(routed)) {
                        assertTrue(contender.name().contains(route.name()), contender.name());
                        expected.check(contender);
                    }
                }
            }
        }
    }
}
