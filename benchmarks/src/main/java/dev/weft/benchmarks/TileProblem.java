package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.LaunchPlan;
import dev.weft.TileRoute;

/** A problem in bfloat16s. Its inputs are made anew from their seeds at each call, so only one problem's fill the heap. */
interface TileProblem extends Problem {
    /** Of the largest result. Rounding a result to a bfloat16 may alone move it by 0.4%. */
    double TOLERANCE = 1e-2;

    static TileRoute route(LaunchPlan plan) {
        return plan.tileRoute().orElseThrow();
    }

    /** The library shows no plans, so this is only the first route that its kernels may take. */
    default String libraryRoute(Device device) {
        TileRoute first = options().tileRoute();
        return "routes from "
                + device.info().tileRoutes().stream()
                        .filter(route -> route.compareTo(first) >= 0)
                        .findFirst()
                        .orElseThrow();
    }
}
