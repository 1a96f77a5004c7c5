package dev.weft.internal.runtime;

import dev.weft.ArrayView;
import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.DeviceArray;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.DevicePolicy;
import dev.weft.GroupItem;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.backend.BufferShape;
import dev.weft.backend.Carrier;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.internal.array.ApiAccess;
import dev.weft.internal.array.Region;
import dev.weft.internal.array.Strides;
import dev.weft.internal.plan.LaunchState;
import dev.weft.internal.plan.LoadedKernel;
import dev.weft.internal.plan.Planner;
import dev.weft.internal.plan.RangeSpec;
import dev.weft.internal.plan.Shortcut;
import dev.weft.internal.profile.Activity;
import dev.weft.spi.Launch;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A launch on its way from the launcher to the driver. Each queue keeps one for reuse. */
public final class PendingLaunch implements Launch {
    private final QueueHandle queue;
    private final Timeline timeline;
    private final DeviceState device;
    private final LaunchState state;
    private final LaunchArrays arrays = new LaunchArrays();
    private final boolean callsMethod;
    private final boolean takesShortcuts;
    private LoadedKernel kernel;
    private @Nullable Planner planner;
    private RangeSpec range;

    private PendingLaunch(QueueHandle queue, LoadedKernel kernel, RangeSpec range) {
        this.queue = queue;
        this.timeline = queue.timeline;
        this.device = queue.device().state;
        this.state = new LaunchState(kernel);
        this.callsMethod = device.driver.callsMethod();
        this.takesShortcuts = !callsMethod && !device.facts.policies().contains(DevicePolicy.NO_SHORTCUTS);
        this.kernel = kernel;
        this.range = range;
    }

    public static PendingLaunch begin(LoadedKernel kernel, CommandQueue queue, Range range) {
        QueueHandle handle = (QueueHandle) Objects.requireNonNull(queue, "queue");
        RangeSpec spec = (RangeSpec) Objects.requireNonNull(range, "range");
        if (!handle.timeline.isOpen()) {
            throw new IllegalStateException(kernel.facts().name() + " cannot be launched: "
                    + (handle.device().state.isOpen() ? "the queue" : handle.device()) + " is closed.");
        }
        PendingLaunch launch = handle.spareLaunch.getAndSet(null);
        if (launch == null) {
            return new PendingLaunch(handle, kernel, spec);
        }
        if (launch.kernel != kernel) {
            launch.kernel = kernel;
            launch.planner = null;
            launch.state.switchTo(kernel);
        }
        launch.range = spec;
        return launch;
    }

    public static LaunchPlan plan(LoadedKernel kernel, Device device, Range range) {
        DeviceState state = ((DeviceHandle) device).state;
        state.requireOpen();
        return state.kernels.planner(kernel).describe((RangeSpec) range);
    }

    /** The kernel, or its shortcut if that was taken. */
    LoadedKernel kernel() {
        return state.kernel();
    }

    @Override
    public void scalar(long bits) {
        state.addWord(bits);
    }

    @Override
    public void array(DeviceArray array) {
        Region region = ApiAccess.get().region(present(array));
        addMemory(region, 0, region.length());
    }

    @Override
    public void view(ArrayView view) {
        Strides strides = ApiAccess.get().strides(present(view));
        addMemory(ApiAccess.get().region(view), strides.offset(), strides.span());
        for (int axis = 0; axis < strides.rank(); axis++) {
            state.addWord(strides.extent(axis));
        }
        for (int axis = 0; axis < strides.rank(); axis++) {
            state.addWord(strides.stride(axis));
        }
    }

    private <T> T present(@Nullable T argument) {
        if (argument == null) {
            throw new NullPointerException(about(arrays.count(), "is null."));
        }
        return argument;
    }

    private void addMemory(Region region, long offset, long span) {
        int index = arrays.count();
        Allocation allocation = region.allocation();
        if (allocation.device() != queue.device()) {
            throw new IllegalArgumentException(about(
                    index,
                    "is on another Device, " + allocation.device() + ", than the launch, which is on " + queue.device()
                            + ". Copy it over with copyFrom."));
        }
        if (region.isClosed()) {
            throw closed(index);
        }
        // An empty slice may start past the end of its buffer.
        long first = span == 0 ? 0 : region.offset() + offset;
        arrays.add(allocation, first, span);
        BufferShape shape = allocation.shape();
        state.addWord(kernel.isForeign() || shape.carrier() == Carrier.BYTE ? first * shape.elementBytes() : first);
        state.addWord(kernel.isForeign() ? span * shape.elementBytes() : span);
    }

    @Override
    public boolean callsMethod() {
        return callsMethod;
    }

    @Override
    public void submit(@Nullable Consumer<GroupItem> method) {
        try {
            if (kernel.isSteered()) {
                requireSteeringArraysUnwritten();
            }
            if (planner == null) {
                planner = device.kernels.planner(kernel);
            }
            planner.plan(range, state, mayTakeShortcut());
            if (!state.isEmpty()) {
                enqueue(method);
            }
        } finally {
            arrays.clear();
            state.clear();
            queue.spareLaunch.setRelease(this);
        }
    }

    /** The compiler took loads from these to be the same for a whole group, which a store in the launch could undo. */
    private void requireSteeringArraysUnwritten() {
        List<ArrayParameter> parameters = kernel.arrays();
        for (int array = 0; array < arrays.count(); array++) {
            int writer = parameters.get(array).steers() ? arrays.writerOver(array, kernel) : -1;
            if (writer >= 0) {
                throw new IllegalArgumentException(about(
                        array,
                        "decides which barriers and group operations are reached, so it may not overlap "
                                + parameters.get(writer).name() + ", which the kernel writes."));
            }
        }
    }

    private boolean mayTakeShortcut() {
        Shortcut shortcut = kernel.shortcut();
        return takesShortcuts && shortcut != null && !(shortcut.needsDisjointArrays() && arrays.writesOverlap(kernel));
    }

    /**
     * Tries twice, as {@link Memory#withRoom} does: a queue's first launch may need fault and print buffers.
     *
     * <p>It is in one piece so as to be too long for HotSpot to inline. Otherwise the JIT's limit on depth can fall inside
     * the call of the driver, whose wrappers then allocate.
     */
    private void enqueue(@Nullable Consumer<GroupItem> method) {
        LoadedKernel variant = state.kernel();
        for (boolean hasMadeRoom = false; ; hasMadeRoom = true) {
            device.lock.lock();
            try {
                timeline.awaitRoom(variant.prints());
                Command command = timeline.begin(variant.prints());
                command.launches(variant.facts());
                for (int index = 0; index < arrays.count(); index++) {
                    Block block = arrays.get(index).block;
                    if (block.isClosed()) {
                        throw closed(index);
                    }
                    command.use(block, variant.writes(index));
                    state.setBuffer(index, block.buffer());
                }
                state.setTargets(command, method);
                Stopwatch stopwatch = Stopwatch.start(timeline);
                timeline.driver.launch(state.program(), state);
                if (stopwatch != null) {
                    long items = state.size(0) * state.size(1) * state.size(2);
                    int groupItems = state.groupSize(0) * state.groupSize(1) * state.groupSize(2);
                    stopwatch.stopAndRecord(new Activity.Launch(device.facts.id(), variant, items, groupItems));
                }
                timeline.submitted();
                return;
            } catch (DeviceOutOfMemoryException refusal) {
                if (hasMadeRoom) {
                    throw refusal;
                }
            } finally {
                device.lock.unlock();
            }
            device.memory.makeRoom();
        }
    }

    private IllegalStateException closed(int array) {
        return new IllegalStateException(about(array, "is closed."));
    }

    private String about(int array, String problem) {
        return kernel.facts().name() + ": the argument "
                + kernel.arrays().get(array).name() + " " + problem;
    }
}
