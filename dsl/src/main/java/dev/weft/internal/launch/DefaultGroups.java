package dev.weft.internal.launch;

import dev.weft.internal.driver.DeviceFacts;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.spi.KernelDescription.Feature;
import java.util.List;

/** Shapes the groups of one kernel on one device, where neither the annotation nor the range does. */
final class DefaultGroups {
    /** NVIDIA's limit along z, which is the lowest of any device's. */
    private static final int PORTABLE_DEPTH = 64;

    /** Narrower rows would split a warp's accesses. */
    private static final int NARROWEST = 32;

    private final LoadedKernel kernel;
    private final DeviceFacts device;

    /** One sub-group, however wide the driver makes it. */
    private final int fewestItems;

    DefaultGroups(LoadedKernel kernel, DeviceFacts device) {
        this.kernel = kernel;
        this.device = device;
        List<Integer> sizes = device.subGroupSizes();
        fewestItems = sizes.isEmpty() || sizes.getLast() == 1 ? NARROWEST : sizes.getLast();
    }

    /** Whether another shape could give another result. */
    boolean areVisible(RangeSpec range) {
        return range.countsGroups()
                || kernel.isForeign()
                || kernel.sizesLocalArrays()
                || kernel.facts().uses(Feature.GROUPS);
    }

    /** Sets a shape of at most so many items, a power of two. */
    void choose(RangeSpec range, Draft launch, int items) {
        if (areVisible(range)) {
            spread(range, launch, items, items);
        } else if (!device.isGpu()) {
            // These drivers compile the kernel again for each shape.
            spread(range, launch, items, width(launch, items));
        } else {
            trim(range, launch, items);
            for (int fewer = items / 2;
                    fewer >= fewestItems && groups(launch) < 2L * device.computeUnits();
                    fewer /= 2) {
                trim(range, launch, fewer);
            }
        }
    }

    /** The width that suits the kernel's accesses, or more if the other axes are too short to take the rest. */
    private int width(Draft launch, int items) {
        int stated = launch.kernel.groupWidth() > 0 ? launch.kernel.groupWidth() : kernel.groupWidth();
        int rows = covering(launch.threads(1), items) * covering(launch.threads(2), items);
        return stated > 0 ? Math.clamp(Integer.highestOneBit(stated), Math.max(1, items / rows), items) : items;
    }

    /** Takes the widest shape in which avoidable padding is at most a tenth of the threads. */
    private void trim(RangeSpec range, Draft launch, int items) {
        int width = width(launch, items);
        double fewest = paddedThreads(range, launch, items, width);
        if (range.rank() > 1) {
            for (int narrower = width / 2; narrower >= NARROWEST; narrower /= 2) {
                fewest = Math.min(fewest, paddedThreads(range, launch, items, narrower));
            }
            while (9 * paddedThreads(range, launch, items, width) > 10 * fewest) {
                width /= 2;
            }
        }
    }

    /** Also sets that shape. */
    private double paddedThreads(RangeSpec range, Draft launch, int items, int width) {
        spread(range, launch, items, width);
        return groups(launch) * launch.itemsInGroup();
    }

    private static double groups(Draft launch) {
        return (double) launch.groupCount(0) * launch.groupCount(1) * launch.groupCount(2);
    }

    /**
     * Gives x as many items as it can use, up to a width, since neighbours along x touch neighbouring memory. The last axis
     * takes the rest even if it is short, so that shapes are few. A foreign kernel would run its padding, so its groups
     * shrink until they divide the range.
     */
    private void spread(RangeSpec range, Draft launch, int items, int width) {
        int depth = kernel.facts().uses(Feature.FLOATING_GROUP_OPERATIONS) ? PORTABLE_DEPTH : items;
        int rest = items;
        for (int axis = 0; axis < 3; axis++) {
            int along = axis >= range.rank() ? 1 : Math.min(rest, axis == 0 ? width : axis == 2 ? depth : items);
            if (axis < range.rank() - 1 && !range.countsGroups()) {
                along = Math.min(along, covering(launch.threads(axis), items));
            }
            launch.group[axis] =
                    Math.min(along, Integer.highestOneBit(device.maxGroupShape().get(axis)));
            while (kernel.isForeign() && !range.countsGroups() && range.size(axis) % launch.group[axis] != 0) {
                launch.group[axis]--;
            }
            rest /= launch.group[axis];
        }
    }

    /** The least power of two that covers so many threads, as far as a group can. */
    private static int covering(long threads, int items) {
        return Integer.highestOneBit(2 * Math.clamp(threads, 1, items) - 1);
    }
}
