package dev.weft.internal.tune;

import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.Range;
import dev.weft.backend.CompiledKernel;
import dev.weft.internal.device.QueueHandle;
import dev.weft.internal.kernel.DescribedKernel;
import dev.weft.internal.launch.RangeSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** One search for the fastest group shape. */
public final class Tuning {
    /** Long enough to dwarf the cost of waiting. */
    private static final long BATCH_NANOS = 2_000_000;

    private static final int ROUNDS = 5;

    /** A shape must take less than this share of the time of Weft's own choice, so that noise picks nothing. */
    private static final double CLEARLY_FASTER = 0.97;

    private final CommandQueue queue;
    private final BiConsumer<CommandQueue, Range> launch;

    private Tuning(CommandQueue queue, BiConsumer<CommandQueue, Range> launch) {
        this.queue = queue;
        this.launch = launch;
    }

    public static Range tune(
            Device device, RangeSpec range, BiConsumer<CommandQueue, Range> launch, TuningStore store) {
        if (range.countsGroups()) {
            throw new IllegalArgumentException(
                    "Cannot tune a range of " + range + ": their shape would change its size. Use Range.of.");
        }
        RangeSpec free = new RangeSpec(range.rank(), range.x(), range.y(), range.z(), false, null);
        try (CommandQueue queue = device.newQueue()) {
            Tuning tuning = new Tuning(queue, launch);
            CompiledKernel kernel = tuning.identify(free);
            if (kernel.facts().groupShape() != null || free.x() * free.y() * free.z() == 0) {
                return free;
            }
            // Its code is not at hand for a key, and its groups must divide the exact range.
            if (DescribedKernel.foreignOf(kernel.facts()) != null) {
                return tuning.fastest(free);
            }
            return store.recall(device.info(), kernel, free, () -> tuning.fastest(free));
        }
    }

    /** A launch over an empty range runs nothing, but shows the queue its kernel. */
    private CompiledKernel identify(RangeSpec range) {
        launch.accept(queue, new RangeSpec(range.rank(), 0, range.y(), range.z(), false, null));
        CompiledKernel kernel = QueueHandle.siteOf(queue).lastKernel();
        if (kernel == null) {
            throw new IllegalArgumentException(
                    "There is nothing to tune: no kernel was launched on the queue that the tuner gave.");
        }
        return kernel;
    }

    private RangeSpec fastest(RangeSpec free) {
        time(free, 1);
        List<RangeSpec> candidates = new ArrayList<>(List.of(free));
        GroupShapes.worthTrying(free).stream().filter(this::runs).forEach(candidates::add);

        int launches = Math.clamp(BATCH_NANOS / Math.max(1, time(free, 1)), 1, 1000);
        long[] least = new long[candidates.size()];
        Arrays.fill(least, Long.MAX_VALUE);
        for (int round = 0; round < ROUNDS; round++) {
            for (int index = 0; index < least.length; index++) {
                least[index] = Math.min(least[index], time(candidates.get(index), launches));
            }
        }
        int best = 0;
        for (int index = 1; index < least.length; index++) {
            best = least[index] < least[best] && least[index] < CLEARLY_FASTER * least[0] ? index : best;
        }
        return candidates.get(best);
    }

    /** This also warms it up, since some drivers compile again for each shape. */
    private boolean runs(RangeSpec range) {
        try {
            time(range, 1);
            return true;
        } catch (IllegalArgumentException overALimit) {
            return false;
        }
    }

    private long time(RangeSpec range, int launches) {
        long start = System.nanoTime();
        for (int count = 0; count < launches; count++) {
            launch.accept(queue, range);
        }
        queue.synchronize();
        return System.nanoTime() - start;
    }
}
