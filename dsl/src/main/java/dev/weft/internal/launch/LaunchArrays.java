package dev.weft.internal.launch;

import dev.weft.backend.BufferShape;
import dev.weft.backend.Carrier;
import dev.weft.backend.KernelFacts.ArrayParameter;
import dev.weft.internal.array.Region;
import dev.weft.internal.fault.Spoilage.Reach;
import dev.weft.internal.kernel.LoadedKernel;
import dev.weft.internal.queue.Command;
import dev.weft.internal.queue.TrackedBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The array arguments of a launch, which this keeps from being dropped, and the bytes that each reaches. */
final class LaunchArrays {
    private @Nullable Region[] regions = new Region[8];

    /** For each array, its lowest byte and the one after its highest. */
    private long[] bounds = new long[16];

    /** For each array, the byte at which its indices are all 0. */
    private long[] starts = new long[8];

    /** For each array, how many bytes it has, which for a view may be fewer than lie within its bounds. */
    private long[] sizes = new long[8];

    private long[] layouts = new long[8];
    private int count;

    int count() {
        return count;
    }

    Region get(int array) {
        return Objects.requireNonNull(regions[array]);
    }

    /** All but the layout count elements of the allocation. */
    void add(Region region, long start, long lowest, long span, long size, long layout) {
        if (count == regions.length) {
            regions = Arrays.copyOf(regions, 2 * count);
            bounds = Arrays.copyOf(bounds, 4 * count);
            starts = Arrays.copyOf(starts, 2 * count);
            sizes = Arrays.copyOf(sizes, 2 * count);
            layouts = Arrays.copyOf(layouts, 2 * count);
        }
        regions[count] = region;
        layouts[count] = layout;
        int bytes = region.allocation().shape().elementBytes();
        starts[count] = start * bytes;
        bounds[2 * count] = lowest * bytes;
        bounds[2 * count + 1] = (lowest + span) * bytes;
        sizes[count++] = size * bytes;
    }

    List<BufferShape> shapes() {
        BufferShape[] shapes = new BufferShape[count];
        Arrays.setAll(shapes, array -> get(array).allocation().shape());
        return List.of(shapes);
    }

    boolean anyReinterpreted() {
        for (int array = 0; array < count; array++) {
            if (get(array).allocation().isReinterpreted()) {
                return true;
            }
        }
        return false;
    }

    /** Another array that overlaps this one and is stored as another type, or -1. */
    int otherTypeOver(int array) {
        Carrier own = get(array).allocation().shape().carrier();
        for (int other = 0; other < count; other++) {
            if (overlap(array, other) && get(other).allocation().shape().carrier() != own) {
                return other;
            }
        }
        return -1;
    }

    List<Command.Access> accesses(LoadedKernel kernel) {
        Command.Access[] accesses = new Command.Access[count];
        for (int array = 0; array < count; array++) {
            ArrayParameter use = kernel.arrays().get(array);
            Reach reach = new Reach(bounds[2 * array], bounds[2 * array + 1], sizes[array], layouts[array]);
            accesses[array] = new Command.Access(get(array).state(), use.read(), use.written(), reach);
        }
        return List.of(accesses);
    }

    boolean areIn(TrackedBuffer[] targets) {
        for (int array = 0; array < count; array++) {
            if (!targets[array].equals(get(array).state())) {
                return false;
            }
        }
        return true;
    }

    boolean areSameAs(List<Command.Access> accesses) {
        for (int array = 0; array < count; array++) {
            Reach reach = accesses.get(array).reach();
            if (!accesses.get(array).target().equals(get(array).state())
                    || reach.from() != bounds[2 * array]
                    || reach.to() != bounds[2 * array + 1]
                    || reach.count() != sizes[array]
                    || reach.layout() != layouts[array]) {
                return false;
            }
        }
        return true;
    }

    void clear() {
        while (count > 0) {
            regions[--count] = null;
        }
    }

    /** Whether a written array overlaps another, unless both have a bit in {@code coinciding} and start together. */
    boolean writesOverlap(LoadedKernel kernel, long coinciding) {
        for (int writer = 0; writer < count; writer++) {
            for (int other = 0; other < count && kernel.arrays().get(writer).written(); other++) {
                if (other != writer && overlap(writer, other) && !coincide(writer, other, coinciding)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** One that is written overlaps only arrays of its own type, or the launch has been refused. */
    private boolean coincide(int one, int other, long allowed) {
        return Math.max(one, other) < Long.SIZE
                && (allowed >> one & allowed >> other & 1) != 0
                && starts[one] == starts[other];
    }

    /** Another array that overlaps this one and is written, or -1. */
    int writerOver(int array, LoadedKernel kernel) {
        for (int other = 0; other < count; other++) {
            if (other != array
                    && overlap(array, other)
                    && kernel.arrays().get(other).written()) {
                return other;
            }
        }
        return -1;
    }

    private boolean overlap(int one, int other) {
        return get(one).allocation().sharesMemoryWith(get(other).allocation())
                && Math.max(bounds[2 * one], bounds[2 * other]) < Math.min(bounds[2 * one + 1], bounds[2 * other + 1]);
    }
}
