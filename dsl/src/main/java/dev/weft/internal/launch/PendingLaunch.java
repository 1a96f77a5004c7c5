package dev.weft.internal.launch;

import dev.weft.ArrayView;
import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.DeviceOutOfMemoryException;
import dev.weft.GroupItem;
import dev.weft.Range;
import dev.weft.UnsupportedKernelException;
import dev.weft.backend.BufferShape;
import dev.weft.backend.Carrier;
import dev.weft.backend.CompiledKernel;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.internal.array.ApiAccess;
import dev.weft.internal.array.Region;
import dev.weft.internal.array.Strides;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.kernel.SuppliedArguments;
import dev.weft.internal.memory.Allocation;
import dev.weft.internal.memory.DeviceAllocator;
import dev.weft.internal.queue.BoundLaunch;
import dev.weft.internal.queue.Callbacks;
import dev.weft.internal.queue.Recording;
import dev.weft.internal.queue.Step;
import dev.weft.internal.queue.Timeline;
import dev.weft.spi.Launch;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A launch on its way from the launcher to the driver. Each queue keeps one for reuse. */
public final class PendingLaunch implements Launch, SuppliedArguments.Sink {
    private final Site site;
    private final LaunchArrays arrays = new LaunchArrays();
    private LoadedKernel kernel;
    private RangeSpec range;
    private @Nullable Binder binder;

    /** Has room for the words of any kernel so far. */
    private Draft draft;

    private int wordCount;

    /**
     * Where launches go. It keeps the queue from being dropped meanwhile.
     *
     * @param recording the one whose body was given this queue, if any
     */
    public record Site(
            CommandQueue queue,
            Timeline timeline,
            @Nullable Recording recording,
            Kernels kernels,
            DeviceAllocator allocator,
            AtomicReference<@Nullable PendingLaunch> spare) {
        public PendingLaunch begin(LoadedKernel kernel, Range range) {
            RangeSpec spec = (RangeSpec) Objects.requireNonNull(range, "range");
            if (!timeline.isOpen()) {
                throw new IllegalStateException(kernel.facts().name() + " cannot be launched: "
                        + (timeline.device.isOpen() ? "the queue" : queue.device()) + " is closed.");
            }
            Callbacks.refuseReentry();
            requireInScope();
            return kernel.tiles().isTiled()
                    ? start(
                            kernels.router.choose(kernel, queue.device()).code(),
                            spec.ofTiles(kernel.facts().name()))
                    : start(kernel, spec);
        }

        private PendingLaunch start(LoadedKernel kernel, RangeSpec spec) {
            PendingLaunch launch = spare.getAndSet(null);
            return launch == null ? new PendingLaunch(this, kernel, spec) : launch.reuse(kernel, spec);
        }

        /** Refuses a recording's queue outside that recording. */
        public void requireInScope() {
            if (recording != null && recording != timeline.device.recording()) {
                throw new IllegalStateException(
                        "The queue that LaunchGraph.record gives can be used only until the body"
                                + " returns, and only by its thread.");
            }
        }

        /** That of the latest launch, even an empty one, if only one thread has been launching. */
        public @Nullable CompiledKernel lastKernel() {
            PendingLaunch launch = spare.get();
            return launch == null ? null : launch.draft.kernel;
        }
    }

    private PendingLaunch(Site site, LoadedKernel kernel, RangeSpec range) {
        this.site = site;
        this.kernel = kernel;
        this.range = range;
        draft = new Draft(kernel, null);
    }

    private PendingLaunch reuse(LoadedKernel next, RangeSpec over) {
        if (next != kernel) {
            kernel = next;
            binder = null;
            draft = draft.words.length < next.words() ? new Draft(next, null) : draft;
        }
        range = over;
        return this;
    }

    @Override
    public void scalar(long bits) {
        draft.words[wordCount++] = bits;
    }

    @Override
    public void array(@Nullable DeviceArray array) {
        if (array == null) {
            passNull();
        } else {
            dense(ApiAccess.get().region(array));
        }
    }

    @Override
    public void dense(Region region) {
        addMemory(region, 0, 0, region.length(), region.length(), 0);
    }

    @Override
    public Region region(int number) {
        return arrays.get(number);
    }

    @Override
    public void length(int length, int room, boolean isExact, String name) {
        if (isExact ? length != room : length > room) {
            throw new IllegalArgumentException(kernel.facts().name() + ": the argument " + name + " has " + length
                    + " elements, but "
                    + (isExact
                            ? "its @Length is " + room + "."
                            : "may have " + room + " unless @Length says how many."));
        }
        scalar(length);
    }

    @Override
    public long word(int number) {
        return draft.words[number];
    }

    @Override
    public void skip(int count) {
        kernel.supplied().skip(kernel.facts(), wordCount, count, site.queue.device(), this);
    }

    @Override
    public void view(@Nullable ArrayView view) {
        if (view == null) {
            passNull();
            return;
        }
        Strides strides = ApiAccess.get().strides(view);
        long lowest = strides.lowest();
        if (lowest < strides.offset() && strides.size() > 0 && !kernel.takesNegativeStrides()) {
            throw new UnsupportedKernelException(about(
                    arrays.count(),
                    "has a negative step, and the kernel was compiled by a Weft that knew of none. Recompile it."));
        }
        addMemory(
                ApiAccess.get().region(view),
                strides.offset(),
                lowest,
                strides.span(),
                strides.size(),
                strides.layout());
        for (int axis = 0; axis < strides.rank(); axis++) {
            scalar(strides.extent(axis));
        }
        for (int axis = 0; axis < strides.rank(); axis++) {
            scalar(strides.stride(axis));
        }
    }

    private void passNull() {
        if (!kernel.supplied().isNullable(arrays.count())) {
            throw new NullPointerException(about(arrays.count(), "is null."));
        }
        skip(1);
    }

    private void addMemory(Region region, long offset, long lowest, long span, long size, long layout) {
        int index = arrays.count();
        Allocation allocation = region.allocation();
        if (allocation.device() != site.queue.device()) {
            throw new IllegalArgumentException(about(
                    index,
                    "is on another Device, " + allocation.device() + ", than the launch, which is on "
                            + site.queue.device() + ". Copy it over with copyFrom."));
        }
        if (region.isClosed()) {
            throw closed(index);
        }
        // An empty slice may start past the end of its buffer.
        long first = span == 0 ? 0 : region.offset() + offset;
        arrays.add(region, first, span == 0 ? 0 : region.offset() + lowest, span, size, layout);
        // A kernel from elsewhere is given slices in bytes.
        BufferShape shape = allocation.shape();
        scalar(kernel.isForeign() || shape.carrier() == Carrier.BYTE ? first * shape.elementBytes() : first);
        scalar(kernel.isForeign() ? span * shape.elementBytes() : span);
    }

    @Override
    public boolean callsMethod() {
        return site.timeline.device.callsMethod;
    }

    @Override
    public void submit(@Nullable Consumer<GroupItem> method) {
        try {
            if (!callsMethod()) {
                kernel.requireTablesUnchanged();
            }
            if (!kernel.supplied().isEmpty()) {
                kernel.supplied().append(kernel.facts(), site.queue.device(), this);
            }
            if (kernel.isSteered()) {
                requireSteeringArraysUnwritten();
            }
            if (arrays.anyReinterpreted() && !kernel.isForeign()) {
                requireOneTypeWhereWritten();
            }
            if (binder == null) {
                binder = site.kernels.binder(kernel);
            }
            draft.kernel = kernel;
            if (range.isEmpty() && binder.planner.acceptsUnbuilt(range, draft.words)) {
                return;
            }
            BoundLaunch launch = binder.bind(range, draft, arrays);
            draft.kernel = (LoadedKernel) launch.kernel();
            Recording recording = site.timeline.device.recording();
            if (launch.size().product() == 0) {
                return;
            } else if (recording != null) {
                record(recording, launch, method);
            } else {
                try {
                    enqueue(launch, method);
                } catch (DeviceOutOfMemoryException first) {
                    // A queue's first launch may need fault and print buffers.
                    site.allocator.makeRoom();
                    enqueue(launch, method);
                }
            }
        } finally {
            arrays.clear();
            wordCount = 0;
            site.spare.setRelease(this);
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
                        (kernel.tiles().isTiled()
                                        ? "is read ahead of the kernel's stores"
                                        : "decides which barriers and group operations are reached")
                                + ", so it may not overlap "
                                + parameters.get(writer).name() + ", which the kernel writes."));
            }
        }
    }

    /** Drivers take it that pointers to different types do not alias, and {@code cpu} gives each type its own Java array. */
    private void requireOneTypeWhereWritten() {
        List<ArrayParameter> parameters = kernel.arrays();
        for (int array = 0; array < arrays.count(); array++) {
            int other = parameters.get(array).written() ? arrays.otherTypeOver(array) : -1;
            if (other >= 0) {
                throw new IllegalArgumentException(about(
                        array,
                        "is written, so it may not overlap "
                                + parameters.get(other).name()
                                + ", which has elements of another type. Pass one of them, and call asInts() or its like"
                                + " in the kernel."));
            }
        }
    }

    private void record(Recording recording, BoundLaunch launch, @Nullable Consumer<GroupItem> method) {
        LoadedKernel launched = kernel;
        if (site.timeline != site.timeline.device.defaultTimeline) {
            site.timeline.device.refuseIfRecording("launch " + launched.facts().name() + " on another queue");
        }
        recording.add(new Step.Launch(launch, Arrays.copyOf(draft.words, wordCount), method));
        for (int index = 0; index < arrays.count(); index++) {
            int array = index;
            recording.use(arrays.get(array), () -> nameOf(launched, array));
        }
        if (!callsMethod()) {
            recording.check(launched, launched::requireTablesUnchanged);
        }
    }

    private void enqueue(BoundLaunch launch, @Nullable Consumer<GroupItem> method) {
        try (var _ = site.timeline.device.locked()) {
            site.timeline.awaitTurn(!kernel.facts().printSites().isEmpty(), launch.arrays());
            for (int index = 0; index < arrays.count(); index++) {
                if (arrays.get(index).state().isClosed()) {
                    throw closed(index);
                }
            }
            site.timeline.submit(launch, draft.words, method);
        }
    }

    private IllegalStateException closed(int array) {
        return new IllegalStateException(about(array, "is closed."));
    }

    private String about(int array, String problem) {
        return nameOf(kernel, array) + " " + problem;
    }

    private static String nameOf(LoadedKernel kernel, int array) {
        return kernel.facts().name() + ": the argument "
                + kernel.arrays().get(array).name();
    }
}
