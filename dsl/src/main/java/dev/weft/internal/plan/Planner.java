package dev.weft.internal.plan;

import dev.weft.Fp64;
import dev.weft.LaunchPlan;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.KernelFacts;
import dev.weft.backend.KernelFacts.GroupShape;
import dev.weft.backend.Program;
import dev.weft.backend.support.DeviceFacts;
import dev.weft.spi.KernelDescription.Feature;
import java.lang.System.Logger.Level;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Plans the launches of one kernel on one device. Creating it refuses a kernel that the device cannot run. */
public final class Planner {
    /** Fills a GPU's multiprocessors whatever registers the kernel takes. */
    private static final int PREFERRED_GROUP_SIZE = 256;

    private final LoadedKernel kernel;
    private final KernelFacts facts;
    private final DeviceFacts device;
    private final Negotiation negotiation;
    private final Programs programs;

    /** Builds the kernel or its shortcut, or recalls an earlier build. */
    public interface Programs {
        Program get(LoadedKernel kernel, int rank, OptionalInt subGroupSize);
    }

    public Planner(LoadedKernel kernel, DeviceFacts device, Programs programs) {
        this.kernel = kernel;
        this.facts = kernel.facts();
        this.device = device;
        this.programs = programs;
        require(Feature.FP64, device.fp64() != Fp64.NONE, "double", "FP64. Use float, and an f after each literal");
        require(Feature.INT64_ATOMICS, device.hasInt64Atomics(), "a 64-bit atomic", "such atomics");
        negotiation = Negotiation.of(facts, device);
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
        LaunchState launch = new LaunchState(kernel);
        if (facts.groupShape() != null) {
            setShape(launch, facts.groupShape());
        }
        launch.subGroupSize = negotiation.size().orElse(1);
        long bytes = LocalMemory.fixedBytes(launch);
        if (bytes > device.localMemoryBytes()) {
            throw LocalMemory.refusal(launch, bytes, device);
        }
    }

    public LaunchPlan describe(RangeSpec range) {
        LaunchState launch = new LaunchState(kernel);
        planAnew(range, launch, false);
        return new Plan(
                launch.group[0],
                launch.group[1],
                launch.group[2],
                negotiation.size(),
                launch.subGroupSize,
                negotiation.reason());
    }

    /** Completes a launch that has its arguments. The plan that it has from its last use often stands. */
    public void plan(RangeSpec range, LaunchState launch, boolean mayTakeShortcut) {
        if (!range.isSameAs(launch.plannedRange)
                || mayTakeShortcut != launch.mayTakeShortcut
                || (launch.hasNewWords && newWordsMatter(range, launch))) {
            launch.mayTakeShortcut = mayTakeShortcut;
            planAnew(range, launch, true);
        }
        launch.hasNewWords = false;
    }

    /** A plan depends on the words only through the lengths of local arrays and the shortcut's verdict. */
    private boolean newWordsMatter(RangeSpec range, LaunchState launch) {
        return kernel.sizesLocalArrays() || isAdmitted(range, launch) != launch.wasAdmitted;
    }

    private void planAnew(RangeSpec range, LaunchState launch, boolean hasArguments) {
        launch.plannedRange = null;
        GroupShape fixed = fixedShape(range);
        launch.rank = fixed == null ? range.rank() : Math.max(range.rank(), fixed.rank());
        if (fixed != null) {
            setShape(launch, fixed);
            setSizes(range, launch);
        } else {
            for (int axis = 0; axis < 3; axis++) {
                launch.size[axis] = range.size(axis);
            }
        }
        launch.wasAdmitted = isAdmitted(range, launch);
        Program program = chooseProgram(launch, fixed);
        int limit = Math.min(program.maxGroupSize(), device.maxGroupSize());
        if (fixed != null && launch.itemsInGroup() > limit) {
            throw oversized(fixed, "this kernel's limit", limit);
        }
        for (int items = Integer.highestOneBit(Math.min(PREFERRED_GROUP_SIZE, limit)); ; items /= 2) {
            if (fixed == null) {
                chooseShape(range, launch, items);
                setSizes(range, launch);
            }
            launch.subGroupSize = subGroupSize(program, launch.itemsInGroup());
            long bytes = LocalMemory.measure(launch, program.staticLocalBytes(), hasArguments);
            if (bytes <= device.localMemoryBytes()) {
                launch.settle(range, program);
                return;
            } else if (fixed != null || items == 1) {
                throw LocalMemory.refusal(launch, bytes, device);
            }
        }
    }

    /** The shortcut needs the sizes, which for a count of groups of no fixed shape are known only after the build. */
    private boolean isAdmitted(RangeSpec range, LaunchState launch) {
        Shortcut shortcut = kernel.shortcut();
        return shortcut != null
                && launch.mayTakeShortcut
                && (!range.countsGroups() || fixedShape(range) != null)
                && shortcut.precondition().test(launch);
    }

    /** The shortcut's, if that admits the launch and can run its groups. */
    private Program chooseProgram(LaunchState launch, @Nullable GroupShape fixed) {
        Shortcut shortcut = kernel.shortcut();
        if (shortcut != null && launch.wasAdmitted) {
            Program program = programs.get(shortcut.kernel(), launch.rank, negotiation.size());
            if (fixed == null || launch.itemsInGroup() <= program.maxGroupSize()) {
                launch.run(shortcut.kernel(), shortcut.itemsPerThread());
                return program;
            }
        }
        launch.run(kernel, 1);
        return programs.get(kernel, launch.rank, negotiation.size());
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

    private void setShape(LaunchState launch, GroupShape shape) {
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
    private void chooseShape(RangeSpec range, LaunchState launch, int items) {
        int rest = items;
        for (int axis = 0; axis < 3; axis++) {
            int along = axis < range.rank() ? rest : 1;
            if (axis < range.rank() - 1 && !range.countsGroups()) {
                long threads = Math.ceilDiv(range.size(axis), launch.itemsPerThread(axis));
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

    private void setSizes(RangeSpec range, LaunchState launch) {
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

    private int subGroupSize(Program program, int items) {
        int actual = program.subGroupSize(items);
        int requested = negotiation.size().orElse(actual);
        if (actual != requested) {
            throw new UnsupportedKernelException(facts.name() + " needs sub-groups of " + requested + ", because "
                    + negotiation.reason() + ", but the driver of " + device + " built it with " + actual + ".");
        }
        return actual;
    }

    private IllegalArgumentException oversized(GroupShape shape, String which, int limit) {
        return new IllegalArgumentException(facts.name() + " cannot run in groups of " + shape + ": " + which + " on "
                + device + " is " + limit + " items.");
    }

    private IllegalArgumentException unfit(RangeSpec range, String why) {
        return new IllegalArgumentException(facts.name() + " cannot run over " + range + ": " + why + ".");
    }
}
