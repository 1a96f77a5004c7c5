package dev.weft.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.CommandQueue;
import dev.weft.IntArray;
import dev.weft.Range;
import dev.weft.backend.Dispatch;
import dev.weft.spi.KernelCode;
import dev.weft.spi.KernelDescription;
import dev.weft.spi.KernelDescription.Use;
import dev.weft.spi.Launch;
import dev.weft.spi.LaunchValues;
import dev.weft.spi.ShortcutCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A queue's launch must reach the driver as it would from a new queue, whatever was launched before it. */
class RememberedPlanTest extends OnFakeDevice {
    private static final List<KernelCode> KERNELS = List.of(new Copy(false), new Copy(true));
    private static final List<Range> RANGES = List.of(
            Range.of(40),
            Range.of(41),
            Range.of(40, 1),
            Range.of(40, 2),
            Range.of(40, 2, 1),
            Range.of(40, 2, 2),
            Range.of(0),
            Range.of(40).groupSize(8),
            Range.of(40).groupSize(16),
            Range.of(40).groupSize(1024),
            Range.of(40, 3).groupSize(8, 1),
            Range.of(40, 3).groupSize(8, 2),
            Range.ofGroups(40),
            Range.ofGroups(5).groupSize(8));
    private static final List<Integer> SCALARS = List.of(1, 2, 8, -1);

    private final IntArray whole = IntArray.allocate(device, 400);
    private final List<IntArray> arrays = List.of(
            whole.slice(0, 200),
            whole.slice(200, 400),
            whole.slice(190, 230),
            IntArray.allocate(device, 200),
            closed());
    private final Map<Long, String> received = new ConcurrentHashMap<>();

    /** Takes its thread's tag, a scalar and two arrays. It may have a local array of that scalar times the group's size. */
    private static final class Copy extends KernelCode {
        private final boolean hasTile;

        Copy(boolean hasTile) {
            super(1);
            this.hasTile = hasTile;
        }

        @Override
        protected void describe(KernelDescription kernel) {
            kernel.declaredAs(hasTile ? "Foo.tiled" : "Foo.plain", "Foo.java", 10);
            kernel.scalar("tag", 8);
            kernel.scalar("n", 4);
            kernel.array("in", 0, Use.READ);
            kernel.array("out", 0, Use.WRITE);
            if (hasTile) {
                kernel.localArray("tile", 4, true, "Foo.java", 11);
            }
        }

        @Override
        protected long localLength(int array, LaunchValues launch) {
            return launch.word(1) * launch.groupSize(0);
        }

        @Override
        protected ShortcutCode shortcut() {
            return new ShortcutCode(1, 4, true) {
                @Override
                protected boolean admits(LaunchValues launch) {
                    return launch.word(1) != 2 && launch.size(0) <= launch.word(3);
                }

                @Override
                protected void describe(KernelDescription kernel) {
                    Copy.this.describe(kernel);
                }

                @Override
                protected long localLength(int array, LaunchValues launch) {
                    return Copy.this.localLength(array, launch);
                }
            };
        }
    }

    private IntArray closed() {
        IntArray array = IntArray.allocate(device, 1);
        array.close();
        return array;
    }

    @BeforeEach
    void record() {
        driver.body = launch -> received.put(launch.word(0), describe(launch));
    }

    private static String describe(Dispatch launch) {
        List<Object> values = new ArrayList<>(List.of(launch.kernel().facts().name(), launch.rank()));
        for (int axis = 0; axis < 3; axis++) {
            values.add(List.of(launch.size(axis), launch.groupSize(axis), launch.groupCount(axis)));
        }
        IntStream.range(1, 6).forEach(word -> values.add(launch.word(word)));
        values.add(List.of(launch.buffer(0), launch.buffer(1)));
        if (!launch.kernel().facts().localArrays().isEmpty()) {
            values.add(launch.localLength(0));
        }
        return (launch.kernel().isShortcut() ? "shortcut " : "kernel ") + values;
    }

    private String outcome(CommandQueue on, long tag, int[] choices) {
        try {
            Launch launch = Launch.begin(KERNELS.get(choices[0]), on, RANGES.get(choices[1]));
            launch.scalar(tag);
            launch.scalar(SCALARS.get(choices[2]));
            launch.array(arrays.get(choices[3]));
            launch.array(arrays.get(choices[4]));
            launch.submit(null);
        } catch (IllegalArgumentException | IllegalStateException refusal) {
            return "refused " + refusal.getMessage();
        }
        on.synchronize();
        return Objects.requireNonNullElse(received.remove(tag), "empty ");
    }

    /** Changes one choice at a time or undoes the last change, and returns the kinds of outcome. */
    private List<String> wander(int seed, int steps) {
        Random random = new Random(seed);
        int[] counts = {KERNELS.size(), RANGES.size(), SCALARS.size(), arrays.size(), arrays.size()};
        int[] choices = new int[counts.length];
        int[] earlier = choices;
        List<String> kinds = new ArrayList<>();
        for (int step = 0; step < steps; step++) {
            int[] next = earlier;
            if (random.nextInt(3) > 0) {
                int which = random.nextInt(counts.length);
                next = choices.clone();
                next[which] = random.nextInt(counts[which]);
            }
            earlier = choices;
            choices = next;
            try (CommandQueue fresh = device.newQueue()) {
                String expected = outcome(fresh, seed, choices);
                assertEquals(expected, outcome(queue, seed, choices), "step " + step + " of seed " + seed);
                kinds.add(expected.substring(0, expected.indexOf(' ')));
            }
        }
        return kinds;
    }

    @Test
    void afterAnyChangeOfKernelRangeScalarOrSliceAndAnyRefusal() {
        assertTrue(wander(1, 3000).containsAll(List.of("shortcut", "kernel", "refused", "empty")));
    }

    @Test
    void whenThreadsShareTheQueue() {
        IntStream.range(0, 4)
                .mapToObj(seed -> CompletableFuture.runAsync(() -> wander(seed, 200), Thread.ofPlatform()::start))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
