package dev.weft.spi;

import dev.weft.ArrayView;
import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.GroupItem;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.TileItem;
import dev.weft.internal.array.ApiAccess;
import dev.weft.internal.device.DeviceHandle;
import dev.weft.internal.device.QueueHandle;
import dev.weft.internal.launch.PendingLaunch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects the arguments of one launch, in the order described. It must not be used after {@link #submit}. */
public sealed interface Launch permits PendingLaunch {
    /** Starts a launch. One that is never submitted holds nothing. */
    static Launch begin(KernelCode code, CommandQueue queue, Range range) {
        return QueueHandle.siteOf(queue).begin(code.loaded(), range);
    }

    /** How the kernel would be launched over a long one-dimensional range. This builds it, or its twin. */
    static LaunchPlan plan(KernelCode code, Device device) {
        return plan(code, device, Range.ofGroups(1));
    }

    /** How the kernel would be launched over a range. This builds it, or its twin. */
    static LaunchPlan plan(KernelCode code, Device device, Range range) {
        return ((DeviceHandle) device).plan(code.loaded(), range);
    }

    /** What the method of a tile kernel takes. Where the method is called, each group has one item. */
    static TileItem tileItem(GroupItem item) {
        return ApiAccess.get().tileItem(item);
    }

    /** Adds a scalar's raw bits. */
    void scalar(long bits);

    /** Adds an array, which may be null if the kernel tests for that. */
    void array(@Nullable DeviceArray array);

    /** Adds a view, likewise. */
    void view(@Nullable ArrayView view);

    /** Adds the length of a Java array, whose elements follow. It is refused unless it fits the room, or fills it if exact. */
    void length(int length, int room, boolean isExact, String name);

    /** Leaves out so many scalars, arrays and views: a sealed interface's other cases, or the rest of a Java array's room. */
    void skip(int count);

    /** Whether {@link #submit} needs the user's own method. */
    boolean callsMethod();

    /** Checks the launch and enqueues it. */
    void submit(@Nullable Consumer<GroupItem> method);
}
