package dev.weft.internal.launch;

import dev.weft.DevicePolicy;
import dev.weft.Fp64;
import dev.weft.KernelVersion;
import dev.weft.LaunchPlan;
import dev.weft.TileRoute;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.GroupShape;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.kernel.LoadedKernel.Shortcut;
import dev.weft.internal.kernel.Negotiation;
import dev.weft.internal.launch.Kernels.BuiltKernel;
import dev.weft.spi.KernelDescription.Feature;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Plans the launches of one kernel on one device. Creating it refuses a kernel that the device cannot run. */
public final class Planner {
    /** Fills a GPU's multiprocessors whatever registers the kernel takes. */
    private static final int PREFERRED_GROUP_SIZE = 256;

    /** The fewest for each compute unit that hide the latency of memory. */
    private static final int FILLING_THREADS = 384;

    private final LoadedKernel kernel;
    private final KernelFacts facts;
    private final DeviceFacts device;
    private final Negotiation negotiation;
    private final Kernels.Builds builds;
    private final DefaultGroups defaultGroups;

    /** Those that the device may take, by their version less one. */
    private final List<Shortcut> twins;

    /** How many of them are left once the driver has refused some. */
    private volatile int twinsLeft;

    Planner(LoadedKernel kernel, DeviceFacts device, boolean runsCompiledCode, Kernels.Builds builds) {
        this.kernel = kernel;
        this.facts = kernel.facts();
        this.device = device;
        this.builds = builds;
        defaultGroups = new DefaultGroups(kernel, device);
        boolean takesAny = runsCompiledCode && !device.policies().contains(DevicePolicy.NO_SHORTCUTS);
        twins = kernel.twins().stream()
                .filter(twin -> takesAny && !(twin.kernel().isTuned() && device.runsOnlyJava()))
                .toList();
        twinsLeft = twins.size();
        require(Feature.FP64, device.fp64() != Fp64.NONE, "double", "FP64. Use float, and an f after each literal");
        require(Feature.INT64_ATOMICS, device.hasInt64Atomics(), "a 64-bit atomic", "such atomics");
        negotiation = Negotiation.of(kernel, device);
        requireRoomForFixedArrays();
        if (negotiation.risky()) {
            System.getLogger("dev.weft")
                    .log(
                            Level.WARNING,
                            facts.name() + " demands sub-groups of 32 and uses double, which " + device
                                    + " emulates. Drivers are known to miscompile that; leave subGroupSize to Weft.");
        }
    }

    private void require(Feature feature, boolean available, String use, String lack) {
        if (facts.uses(feature) && !available) {
            throw new UnsupportedKernelException(facts.name() + " uses " + use + " at "
                    + facts.features().get(feature) + ", but " + device + " has no " + lack + ".");
        }
    }

    /** Before the build, which would otherwise fail in the driver's words. */
    private void requireRoomForFixedArrays() {
        Draft launch = new Draft(kernel, null);
        if (facts.groupShape() != null) {
            setShape(launch, facts.groupShape());
        }
        launch.subGroupSize = negotiation.size().orElse(1);
        long bytes = launch.fixedLocalBytes();
        if (bytes > device.localMemoryBytes()) {
            throw launch.lackOfLocalMemory(bytes, device);
        }
    }

    LaunchPlan describe(RangeSpec range, TileRouter.@Nullable Choice tiles) {
        Draft launch = new Draft(kernel, null);
        GroupShape fixed = begin(range, launch);
        plan(range, launch, fixed, null, versionToDescribe(launch.rank, fixed));
        return new Plan(
                launch.group[0],
                launch.group[1],
                launch.group[2],
                negotiation.size(),
                launch.subGroupSize,
                negotiation.reason(),
                Optional.ofNullable(tiles).map(TileRouter.Choice::route),
                tiles == null ? "" : tiles.reason(),
                PlannedVersion.all(kernel, twins.subList(0, twinsLeft), builds, launch.rank));
    }

    /** The one that launches are likeliest to need anyway, unless the kernel can see what only its own build settles. */
    private int versionToDescribe(int rank, @Nullable GroupShape fixed) {
        if ((facts.uses(Feature.GROUPS) && fixed == null)
                || (facts.uses(Feature.SUB_GROUPS) && negotiation.size().isEmpty())) {
            return 0;
        }
        for (int version = twinsLeft; version >= 0; version--) {
            if (builds.ifBuilt(version == 0 ? kernel : twins.get(version - 1).kernel(), rank) != null) {
                return version;
            }
        }
        return twinsLeft;
    }

    /** Whether an empty launch is in order, going by no build. It cannot tell which version later ones will need. */
    boolean acceptsUnbuilt(RangeSpec range, long[] words) {
        if (twins.isEmpty()) {
            return false;
        }
        Draft launch = new Draft(kernel, words);
        return fit(range, launch, begin(range, launch), null, null);
    }

    /** Whether a launch that differs from a planned one only in its words takes the same version. */
    boolean choosesAlike(Draft planned, Draft launch) {
        launch.copyGeometryFrom(planned);
        return lastAdmitting(launch, planned.bestVersion) == planned.kernel.version();
    }

    private int lastAdmitting(Draft launch, int most) {
        int version = 0;
        while (version < most && twins.get(version).precondition().test(launch)) {
            version++;
        }
        return version;
    }

    /** Completes the draft, and returns the build that is to run it. */
    BuiltKernel plan(RangeSpec range, Draft launch, LaunchArrays arrays) {
        return plan(range, launch, begin(range, launch), arrays, twinsLeft);
    }

    /** Sets what no build can change, and returns the shape of the groups if that is fixed. */
    private @Nullable GroupShape begin(RangeSpec range, Draft launch) {
        GroupShape fixed = fixedShape(range);
        launch.rank = fixed == null ? range.rank() : Math.max(range.rank(), fixed.rank());
        range.copySizesTo(launch.size);
        if (fixed != null) {
            setShape(launch, fixed);
            setSizes(range, launch);
        }
        return fixed;
    }

    /** With no arrays there are no arguments, and the twins are taken to admit the launch. */
    private BuiltKernel plan(
            RangeSpec range, Draft launch, @Nullable GroupShape fixed, @Nullable LaunchArrays arrays, int most) {
        BuiltKernel written = builds.ifBuilt(kernel, launch.rank);
        boolean isAnyTooSmall = false;
        launch.bestVersion = 0;
        for (int version = arrays == null ? most : lastAllowing(arrays, most); version > 0; version--) {
            Shortcut twin = twins.get(version - 1);
            BuiltKernel build = builds.ifBuilt(twin.kernel(), launch.rank);
            launch.take(twin.kernel(), itemsPerThread(twin, range, launch), twin.itemAxis());
            // A shape that the kernel can see must be the same in every version.
            if (!fit(
                    range,
                    launch,
                    fixed,
                    defaultGroups.areVisible(range) ? written : build,
                    build == null ? written : build)) {
                continue;
            } else if (build != null && !runs(build, launch, written)) {
                isAnyTooSmall = true;
                continue;
            }
            launch.bestVersion = Math.max(launch.bestVersion, version);
            if (arrays != null && lastAdmitting(launch, version) < version) {
                continue;
            } else if (build == null) {
                // The verdict went by expected sizes, so it is asked for again with the driver's.
                return plan(range, launch, fixed, arrays, build(twin, launch.rank) ? most : version - 1);
            }
            return completed(range, launch, fixed, build);
        }
        BuiltKernel build = builds.get(kernel, launch.rank, negotiation.size());
        if (written == null && isAnyTooSmall) {
            return plan(range, launch, fixed, arrays, most);
        }
        launch.take(kernel, 1, 0);
        int limit = Math.min(build.maxGroupSize, device.maxGroupSize());
        if (fixed != null && launch.itemsInGroup() > limit) {
            throw oversized(fixed, "this kernel's limit", limit);
        }
        if (!fit(range, launch, fixed, build, build)) {
            requireSubGroupSize(launch);
            throw launch.lackOfLocalMemory(launch.measureLocalMemory(build.staticLocalBytes), device);
        }
        return completed(range, launch, fixed, build);
    }

    /** The last version that allows the ways in which the arrays overlap. */
    private int lastAllowing(LaunchArrays arrays, int most) {
        for (int version = 0; version < most; version++) {
            Shortcut twin = twins.get(version);
            if (twin.needsDisjointArrays() && arrays.writesOverlap(kernel, twin.coincidingArrays())) {
                return version;
            }
        }
        return most;
    }

    private int itemsPerThread(Shortcut twin, RangeSpec range, Draft launch) {
        double items = (double) launch.size[0] * launch.size[1] * launch.size[2];
        boolean isShort = !range.countsGroups()
                && items / twin.itemsPerThread() < (double) FILLING_THREADS * device.computeUnits();
        return twin.needsThreads() && isShort && !device.policies().contains(DevicePolicy.EAGER_SHORTCUTS)
                ? 1
                : twin.itemsPerThread();
    }

    /** Whether a twin's build has room for the groups, and the sub-groups that the kernel would see. */
    private boolean runs(BuiltKernel build, Draft launch, @Nullable BuiltKernel written) {
        int items = launch.itemsInGroup();
        return items <= build.maxGroupSize
                && launch.measureLocalMemory(build.staticLocalBytes) <= device.localMemoryBytes()
                && launch.subGroupSize == negotiation.size().orElse(launch.subGroupSize)
                && (written == null
                        || !facts.uses(Feature.SUB_GROUPS)
                        || items > written.maxGroupSize
                        || written.subGroupSize(items) == launch.subGroupSize);
    }

    /** False if the device cannot take the twin's code. If it cannot take the kernel's either, that build will say so. */
    private boolean build(Shortcut twin, int rank) {
        try {
            builds.get(twin.kernel(), rank, negotiation.size());
            return true;
        } catch (UnsupportedKernelException e) {
            System.getLogger("dev.weft").log(Level.DEBUG, "Doing without a twin: " + e.getMessage());
            twinsLeft = Math.min(twinsLeft, twin.kernel().version() - 1);
            return false;
        }
    }

    /**
     * Sets the sizes of the groups, sub-groups and local arrays, and says whether those arrays fit. For want of a build,
     * it goes by what the device usually allows.
     *
     * @param limiting the build that limits the groups
     * @param running the one that has the sub-groups
     */
    private boolean fit(
            RangeSpec range,
            Draft launch,
            @Nullable GroupShape fixed,
            @Nullable BuiltKernel limiting,
            @Nullable BuiltKernel running) {
        int limit = Math.min(device.maxGroupSize(), limiting == null ? Integer.MAX_VALUE : limiting.maxGroupSize);
        for (int items = Integer.highestOneBit(Math.min(PREFERRED_GROUP_SIZE, limit)); ; items /= 2) {
            launch.itemsOffered = items;
            if (fixed == null) {
                defaultGroups.choose(range, launch, items);
                setSizes(range, launch);
            }
            launch.subGroupSize = running == null
                    ? negotiation.expectedSize(device)
                    : running.subGroupSize(Math.min(launch.itemsInGroup(), running.maxGroupSize));
            if (launch.measureLocalMemory(limiting == null ? 0 : limiting.staticLocalBytes)
                    <= device.localMemoryBytes()) {
                return true;
            } else if (fixed != null || items == 1) {
                return false;
            }
        }
    }

    private BuiltKernel completed(RangeSpec range, Draft launch, @Nullable GroupShape fixed, BuiltKernel build) {
        requireSubGroupSize(launch);
        if (fixed == null
                && launch.itemsOffered < PREFERRED_GROUP_SIZE
                && facts.uses(Feature.FLOATING_GROUP_OPERATIONS)) {
            throw new UnsupportedKernelException(facts.name() + " reduces or scans floating point at "
                    + facts.features().get(Feature.FLOATING_GROUP_OPERATIONS) + ", so its groups default to "
                    + PREFERRED_GROUP_SIZE + " items on every device, but " + device + " has room for only "
                    + launch.itemsOffered + ". Set a groupSize.");
        }
        for (int axis = 0; axis < 3; axis++) {
            long groups = launch.groupCount(axis);
            long limit = build.program.maxGroupCount(axis);
            if (groups > limit) {
                throw unfit(
                        range,
                        "it has " + groups + " groups along " + "xyz".charAt(axis) + ", and this kernel's limit on "
                                + device + " is " + limit);
            }
        }
        return build;
    }

    private @Nullable GroupShape fixedShape(RangeSpec range) {
        GroupShape declared = facts.groupShape();
        GroupShape asked = range.group();
        if (declared != null && asked != null && !declared.equals(asked)) {
            throw new IllegalArgumentException(facts.name() + " is declared with groups of " + declared
                    + ", but the range asks for groups of " + asked + ".");
        }
        return declared != null ? declared : asked;
    }

    private void setShape(Draft launch, GroupShape shape) {
        if ((double) shape.x() * shape.y() * shape.z() > device.maxGroupSize()) {
            throw oversized(shape, "the limit", device.maxGroupSize());
        }
        launch.group[0] = shape.x();
        launch.group[1] = shape.y();
        launch.group[2] = shape.z();
        for (int axis = 0; axis < 3; axis++) {
            int limit = device.maxGroupShape().get(axis);
            if (launch.group[axis] > limit) {
                throw oversized(shape, "the limit along " + "xyz".charAt(axis), limit);
            }
        }
    }

    private void setSizes(RangeSpec range, Draft launch) {
        long padded = 1;
        for (int axis = 0; axis < 3; axis++) {
            int group = launch.group[axis];
            long groups = range.countsGroups() ? range.size(axis) : Math.ceilDiv(range.size(axis), group);
            if (RangeSpec.overflows(groups, group) || RangeSpec.overflows(padded, groups * group)) {
                throw unfit(range, "in whole groups it has more than 2^61 items");
            }
            if (kernel.isForeign() && !range.countsGroups() && range.size(axis) % group != 0) {
                throw unfit(
                        range,
                        "a kernel from elsewhere runs whole groups, and " + group + " does not divide "
                                + range.size(axis));
            }
            padded *= groups * group;
            launch.size[axis] = range.countsGroups() ? groups * group : range.size(axis);
        }
        if (launch.size[1] > Integer.MAX_VALUE || launch.size[2] > Integer.MAX_VALUE) {
            throw unfit(range, "its y and z sizes cannot pass " + Integer.MAX_VALUE);
        }
        if (launch.size[0] > Integer.MAX_VALUE && facts.uses(Feature.INT_X)) {
            throw unfit(
                    range,
                    "the kernel takes x() or a like value as an int, at "
                            + facts.features().get(Feature.INT_X) + ", and that cannot pass " + Integer.MAX_VALUE
                            + ". Use index(), which is a long");
        }
    }

    private void requireSubGroupSize(Draft launch) {
        int actual = launch.subGroupSize;
        int requested = negotiation.size().orElse(actual);
        if (actual != requested) {
            throw new UnsupportedKernelException(facts.name() + " needs sub-groups of " + requested + ", because "
                    + negotiation.reason() + ", but the driver of " + device + " built it with " + actual + ".");
        }
        negotiation.requireAssumedWidth(facts, device, actual, launch.itemsInGroup());
    }

    private IllegalArgumentException oversized(GroupShape shape, String which, int limit) {
        return new IllegalArgumentException(facts.name() + " cannot run in groups of " + shape + ": " + which + " on "
                + device + " is " + limit + " items.");
    }

    private IllegalArgumentException unfit(RangeSpec range, String why) {
        return new IllegalArgumentException(facts.name() + " cannot run over " + range + ": " + why + ".");
    }

    public record Plan(
            int groupSizeX,
            int groupSizeY,
            int groupSizeZ,
            OptionalInt subGroupSize,
            int actualSubGroupSize,
            String reason,
            Optional<TileRoute> tileRoute,
            String tileReason,
            List<KernelVersion> versions)
            implements LaunchPlan {
        @Override
        public int groupSize() {
            return groupSizeX * groupSizeY * groupSizeZ;
        }

        @Override
        public String toString() {
            return "groups of " + groupSizeX + " x " + groupSizeY + " x " + groupSizeZ + ", sub-groups of "
                    + actualSubGroupSize + ": " + reason
                    + tileRoute
                            .map(route -> "; tiles by " + route + ": " + tileReason)
                            .orElse("");
        }
    }
}
