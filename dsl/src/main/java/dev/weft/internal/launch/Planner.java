package dev.weft.internal.launch;

import dev.weft.Fp64;
import dev.weft.LaunchPlan;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.GroupShape;
import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.kernel.Negotiation;
import dev.weft.internal.launch.Kernels.BuiltKernel;
import dev.weft.spi.KernelDescription.Feature;
import java.lang.System.Logger.Level;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Plans the launches of one kernel on one device. Creating it refuses a kernel that the device cannot run. */
public final class Planner {
    /** Fills a GPU's multiprocessors whatever registers the kernel takes. */
    private static final int PREFERRED_GROUP_SIZE = 256;

    /** NVIDIA's limit along z, which is the lowest of any device's. */
    private static final int PORTABLE_DEPTH = 64;

    private final LoadedKernel kernel;
    private final KernelFacts facts;
    private final DeviceFacts device;
    private final Negotiation negotiation;
    private final Kernels.Builds builds;

    Planner(LoadedKernel kernel, DeviceFacts device, Kernels.Builds builds) {
        this.kernel = kernel;
        this.facts = kernel.facts();
        this.device = device;
        this.builds = builds;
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

    public LaunchPlan describe(RangeSpec range) {
        Draft launch = new Draft(kernel, null);
        plan(range, launch, false);
        return new Plan(
                launch.group[0],
                launch.group[1],
                launch.group[2],
                negotiation.size(),
                launch.subGroupSize,
                negotiation.reason());
    }

    /**
     * Whether the shortcut admits a launch that has only its words so far. It needs the sizes, which for a count of groups
     * of no fixed shape are known only after the build.
     */
    boolean admits(RangeSpec range, Draft launch, boolean mayTakeShortcut) {
        LoadedKernel.Shortcut shortcut = kernel.shortcut();
        GroupShape fixed = range.countsGroups() ? fixedShape(range) : null;
        if (shortcut == null || !mayTakeShortcut || (range.countsGroups() && fixed == null)) {
            return false;
        } else if (fixed != null) {
            setShape(launch, fixed);
            setSizes(range, launch);
        } else {
            range.copySizesTo(launch.size);
        }
        return shortcut.precondition().test(launch);
    }

    /** Completes the draft, and returns the build that is to run it. */
    BuiltKernel plan(RangeSpec range, Draft launch, boolean isAdmitted) {
        GroupShape fixed = fixedShape(range);
        launch.rank = fixed == null ? range.rank() : Math.max(range.rank(), fixed.rank());
        if (fixed != null) {
            setShape(launch, fixed);
            setSizes(range, launch);
        } else {
            range.copySizesTo(launch.size);
        }
        BuiltKernel build = chooseBuild(launch, fixed, isAdmitted);
        int limit = Math.min(build.maxGroupSize, device.maxGroupSize());
        if (fixed != null && launch.itemsInGroup() > limit) {
            throw oversized(fixed, "this kernel's limit", limit);
        }
        for (int items = Integer.highestOneBit(Math.min(PREFERRED_GROUP_SIZE, limit)); ; items /= 2) {
            if (fixed == null) {
                chooseShape(range, launch, items);
                setSizes(range, launch);
            }
            launch.subGroupSize = subGroupSize(build, launch.itemsInGroup());
            long bytes = launch.measureLocalMemory(build.staticLocalBytes);
            if (bytes <= device.localMemoryBytes()) {
                if (fixed == null && items < PREFERRED_GROUP_SIZE && needsOneShape()) {
                    throw new UnsupportedKernelException(facts.name() + " reduces or scans floating point at "
                            + facts.features().get(Feature.FLOATING_GROUP_OPERATIONS) + ", so its groups default to "
                            + PREFERRED_GROUP_SIZE + " items on every device, but " + device + " has room for only "
                            + items + ". Set a groupSize.");
                }
                requireGroupCounts(range, launch, build);
                return build;
            } else if (fixed != null || items == 1) {
                throw launch.lackOfLocalMemory(bytes, device);
            }
        }
    }

    private void requireGroupCounts(RangeSpec range, Draft launch, BuiltKernel build) {
        for (int axis = 0; axis < 3; axis++) {
            long groups = Math.ceilDiv(launch.size[axis], launch.group[axis] * (axis == 0 ? launch.itemsPerThread : 1));
            long limit = build.program.maxGroupCount(axis);
            if (groups > limit) {
                throw unfit(
                        range,
                        "it has " + groups + " groups along " + "xyz".charAt(axis) + ", and this kernel's limit on "
                                + device + " is " + limit);
            }
        }
    }

    /** Whether another shape of group would round differently. */
    private boolean needsOneShape() {
        return facts.uses(Feature.FLOATING_GROUP_OPERATIONS);
    }

    /** The shortcut's, if that admits the launch and can run its groups. */
    private BuiltKernel chooseBuild(Draft launch, @Nullable GroupShape fixed, boolean isAdmitted) {
        LoadedKernel.Shortcut shortcut = kernel.shortcut();
        if (shortcut != null && isAdmitted) {
            BuiltKernel build = builds.get(shortcut.kernel(), launch.rank, negotiation.size());
            if (fixed == null || launch.itemsInGroup() <= build.maxGroupSize) {
                launch.kernel = shortcut.kernel();
                launch.itemsPerThread = shortcut.itemsPerThread();
                return build;
            }
        }
        return builds.get(kernel, launch.rank, negotiation.size());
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

    /**
     * Gives x as many items as it can use, since neighbours along x touch neighbouring memory. The last axis takes the
     * rest even if it is short, so that shapes are few: some drivers compile the kernel again for each. A foreign
     * kernel would run its padding, so its groups shrink until they divide the range.
     */
    private void chooseShape(RangeSpec range, Draft launch, int items) {
        int rest = items;
        for (int axis = 0; axis < 3; axis++) {
            int along = axis >= range.rank() ? 1 : axis == 2 && needsOneShape() ? Math.min(rest, PORTABLE_DEPTH) : rest;
            if (axis < range.rank() - 1 && !range.countsGroups()) {
                long threads = Math.ceilDiv(range.size(axis), axis == 0 ? launch.itemsPerThread : 1);
                along = Math.min(along, Integer.highestOneBit(2 * Math.clamp(threads, 1, items) - 1));
            }
            launch.group[axis] =
                    Math.min(along, Integer.highestOneBit(device.maxGroupShape().get(axis)));
            while (kernel.isForeign() && !range.countsGroups() && range.size(axis) % launch.group[axis] != 0) {
                launch.group[axis]--;
            }
            rest /= launch.group[axis];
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

    private int subGroupSize(BuiltKernel build, int items) {
        int actual = build.subGroupSize(items);
        int requested = negotiation.size().orElse(actual);
        if (actual != requested) {
            throw new UnsupportedKernelException(facts.name() + " needs sub-groups of " + requested + ", because "
                    + negotiation.reason() + ", but the driver of " + device + " built it with " + actual + ".");
        }
        negotiation.requireAssumedWidth(facts, device, actual, items);
        return actual;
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
            String reason)
            implements LaunchPlan {
        @Override
        public int groupSize() {
            return groupSizeX * groupSizeY * groupSizeZ;
        }

        @Override
        public String toString() {
            return "groups of " + groupSizeX + " x " + groupSizeY + " x " + groupSizeZ + ", sub-groups of "
                    + actualSubGroupSize + ": " + reason;
        }
    }
}
