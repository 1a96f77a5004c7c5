package dev.weft.benchmarks;

import dev.weft.Device;
import dev.weft.DeviceOptions;
import java.util.List;

/** One algorithm on one input, with Weft's kernels for it. Each {@link Peer} brings its own. */
interface Problem {
    /** What one launch does. */
    Work work();

    Expected expected();

    /** To open Weft's device with. */
    default DeviceOptions options() {
        return DeviceOptions.fromEnvironment();
    }

    List<Contender> onWeft(Device device);

    /** Other Weft kernels, to be measured against as peers are. */
    default List<Contender> baselines(Device device) {
        return List.of();
    }
}
