package dev.weft;

import dev.weft.internal.launch.Planner;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How a kernel would be launched on a device. A plan knows no arguments: where Weft chooses the group, a launch takes a
 * smaller one if its arguments make the local arrays too large.
 */
public sealed interface LaunchPlan permits Planner.Plan {
    /** The number of items in a group. */
    int groupSize();

    /** The group's size along x. */
    int groupSizeX();

    /** The group's size along y. */
    int groupSizeY();

    /** The group's size along z. */
    int groupSizeZ();

    /** The sub-group size that was requested of the driver, if any. */
    OptionalInt subGroupSize();

    /** The sub-group size that the driver reported after building the kernel. */
    int actualSubGroupSize();

    /** Why that sub-group size was requested, or none was, in words. */
    String reason();

    /** For a kernel that takes a {@link TileItem}, the route that its launches on the device take. */
    Optional<TileRoute> tileRoute();

    /** Why they take that route and no earlier one, in words. It is empty for other kernels. */
    String tileReason();

    /** The kernel as written, and then those of its twins that the device may run: their checks, optimisations and code. */
    List<KernelVersion> versions();
}
