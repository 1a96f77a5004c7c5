package dev.weft.internal.launch;

import dev.weft.Device;
import dev.weft.LaunchPlan;
import dev.weft.Range;
import dev.weft.backend.Program;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.profile.Activity;
import dev.weft.internal.profile.Profiler;
import dev.weft.internal.queue.DeviceContext;
import dev.weft.internal.threads.Background;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The kernels that a device has met. Each is built once for each rank, however many threads ask at once. */
public final class Kernels {
    private static final int RANKS = 3;
    private static final int VERSIONS = 3;

    final TileRouter router;

    private final DeviceContext device;
    private final Map<LoadedKernel, Binder> binders = new ConcurrentHashMap<>();
    private final Queue<Program> programs = new ConcurrentLinkedQueue<>();

    public Kernels(DeviceContext device) {
        this.device = device;
        router = new TileRouter(device.facts, device.callsMethod);
    }

    public LaunchPlan plan(LoadedKernel kernel, Range range, Device handle) {
        device.requireOpen();
        if (!kernel.tiles().isTiled()) {
            return binder(kernel).planner.describe((RangeSpec) range, null);
        }
        TileRouter.Choice choice = router.choose(kernel, handle);
        return binder(choice.code())
                .planner
                .describe(((RangeSpec) range).ofTiles(kernel.facts().name()), choice);
    }

    Binder binder(LoadedKernel kernel) {
        Binder binder = binders.get(kernel);
        return binder != null ? binder : newBinder(kernel);
    }

    private synchronized Binder newBinder(LoadedKernel kernel) {
        if (!binders.containsKey(kernel)) {
            binders.put(
                    kernel, new Binder(kernel, new Planner(kernel, device.facts, !device.callsMethod, new Builds())));
        }
        return binder(kernel);
    }

    public void close() {
        programs.forEach(Program::close);
        programs.clear();
        binders.clear();
    }

    /** Of one kernel and its twins. */
    final class Builds {
        private final AtomicReferenceArray<@Nullable BuiltKernel> slots = new AtomicReferenceArray<>(VERSIONS * RANKS);

        BuiltKernel get(LoadedKernel kernel, int rank, OptionalInt subGroupSize) {
            BuiltKernel built = ifBuilt(kernel, rank);
            return built != null ? built : build(slot(kernel, rank), kernel, rank, subGroupSize);
        }

        @Nullable
        BuiltKernel ifBuilt(LoadedKernel kernel, int rank) {
            return slots.get(slot(kernel, rank));
        }

        boolean isOpen() {
            return device.isOpen();
        }

        private static int slot(LoadedKernel kernel, int rank) {
            return kernel.version() * RANKS + rank - 1;
        }

        private synchronized BuiltKernel build(int slot, LoadedKernel kernel, int rank, OptionalInt subGroupSize) {
            BuiltKernel built = slots.get(slot);
            if (built == null) {
                try (var visit = device.visit()) {
                    long start = System.nanoTime();
                    Program program = Background.offCarrier(() -> visit.driver().build(kernel, rank, subGroupSize));
                    programs.add(program);
                    if (Profiler.isOn()) {
                        Profiler.record(new Activity.Build(device.facts.id(), kernel), System.nanoTime() - start);
                    }
                    built = new BuiltKernel(device, program);
                }
                slots.set(slot, built);
            }
            return built;
        }
    }

    /**
     * A driver's program. Planning takes no lock and may race with the device's close, so it is answered from
     * memory, or else during a visit.
     */
    static final class BuiltKernel {
        /** As many as Intel's CPU runtime allows. Larger groups are asked about each time. */
        private static final int REMEMBERED_SIZES = 8192;

        private final DeviceContext device;

        /** Programs are closed only after every queue, so a queue that is not freed may be given it. */
        final Program program;

        final int maxGroupSize;
        final long staticLocalBytes;

        /** By the size of the group; 0 until asked. Threads that race store the same answer. */
        private final int[] subGroupSizes;

        /** Called during a visit. */
        BuiltKernel(DeviceContext device, Program program) {
            this.device = device;
            this.program = program;
            maxGroupSize = program.maxGroupSize();
            staticLocalBytes = program.staticLocalBytes();
            subGroupSizes = new int[Math.min(maxGroupSize, REMEMBERED_SIZES) + 1];
        }

        int subGroupSize(int groupSize) {
            if (groupSize >= subGroupSizes.length) {
                return askSubGroupSize(groupSize);
            } else if (subGroupSizes[groupSize] == 0) {
                subGroupSizes[groupSize] = askSubGroupSize(groupSize);
            }
            return subGroupSizes[groupSize];
        }

        private int askSubGroupSize(int groupSize) {
            try (var _ = device.visit()) {
                return program.subGroupSize(groupSize);
            }
        }

        <T> T ask(Function<Program, T> question) {
            try (var _ = device.visit()) {
                return question.apply(program);
            }
        }
    }
}
