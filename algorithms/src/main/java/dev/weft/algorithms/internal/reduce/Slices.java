package dev.weft.algorithms.internal.reduce;

import dev.weft.Range;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.move.Axes;
import dev.weft.algorithms.internal.move.Axis;
import dev.weft.algorithms.internal.move.Layout;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The input of a pass of a reduction: its slices, their elements, and where their results go. */
record Slices(Layout kept, Layout reduced, Layout results) {
    /** The phase of two inputs that are not aligned alike. */
    static final int NO_PHASE = -1;

    /** Shorter slices would leave most of even a small group idle. */
    private static final int SHORTEST_FOR_A_GROUP = 32;

    private static final int LEAST_FOR_A_GROUP = 2 * Part.TURN * DeviceProfile.GROUP;
    private static final int LEAST_FOR_AN_ITEM = 64;

    /** With less, an item spends longer finding its slice than reading it. */
    private static final int WANTED_FOR_A_LANE = 4 * Part.TURN;

    /** No more than items can reduce at once, since each leaves a partial result to write and read. */
    private static final int PARTS_FOR_A_MULTIPROCESSOR = 2048;

    private static final int CONTIGUOUS_FOR_A_CORE = 1 << 14;

    /** So few that the cache still has their lines when the next slice needs them. */
    private static final int STRIDED_FOR_A_CORE = 256;

    /** A kernel's argument, and the range to launch it over. */
    record Plan(ReductionPass pass, Range range) {}

    static Slices whole(long length) {
        Layout one = new Layout(0, List.of());
        return new Slices(one, Layout.line(length), one);
    }

    /** Visits memory in its own order, as far as the results allow. */
    static Slices of(Layout input, Set<Integer> axes, boolean keepOrder) {
        List<Integer> others = IntStream.range(0, input.axes().size())
                .filter(axis -> !axes.contains(axis))
                .boxed()
                .toList();
        Layout kept = input.select(others);
        Layout reduced = input.select(axes.stream().sorted().toList()).startingAt(0);
        return new Slices(
                kept.select(kept.memoryOrder()),
                keepOrder ? reduced : reduced.select(reduced.memoryOrder()),
                kept.dense().select(kept.memoryOrder()));
    }

    /** What a pass leaves for the next. */
    static Slices after(ReductionPass pass) {
        Layout partials = pass.byGroups()
                ? new Layout(0, List.of(new Axis(pass.slices(), pass.parts()), new Axis(pass.parts(), 1)))
                : new Layout(0, List.of(new Axis(pass.slices(), 1), new Axis(pass.parts(), pass.slices())));
        return of(partials, Set.of(1), true);
    }

    /** {@code phase} is as {@link ReductionPass} has it, or {@link #NO_PHASE}. */
    Plan plan(DeviceProfile device, int phase) {
        long slices = kept.size();
        long length = reduced.size();
        // Then neighbouring items, with a slice each, read neighbouring elements.
        boolean keepsContiguousAxis = kept.leastStride() < reduced.leastStride();
        boolean byGroups =
                !keepsContiguousAxis && (device.denseReads() || (device.groups() && length >= SHORTEST_FOR_A_GROUP));
        boolean wide = phase != NO_PHASE
                && (byGroups ? reduced.isDense() : device.groups() && !device.denseReads() && liesInFours(phase));
        int partLength = partLength(device, byGroups, wide);
        long parts = Math.max(Math.ceilDiv(length, partLength), 1);
        ReductionPass pass = new ReductionPass(
                kept.forKernel(),
                reduced.forKernel(),
                results.forKernel(),
                slices,
                length,
                parts,
                partLength,
                byGroups,
                wide,
                phase);
        if (!byGroups) {
            return new Plan(pass, Range.of(slices * parts / (wide ? 4 : 1)).groupSize(device.groupSize()));
        }
        long items =
                Long.highestOneBit(Math.max(length / WANTED_FOR_A_LANE, Math.clamp(length, 1, SHORTEST_FOR_A_GROUP)));
        return new Plan(pass, Range.ofGroups(slices * parts).groupSize((int) Math.min(items, device.groupSize())));
    }

    /** Whether every four slices lie side by side, aligned, along one axis. */
    private boolean liesInFours(int phase) {
        Axes starts = kept.forKernel();
        Axis along = reduced.forKernel().inner();
        return starts.inner().stride() == 1
                && starts.inner().extent() % 4 == 0
                && (phase + starts.start()) % 4 == 0
                && along.extent() == reduced.size()
                && Stream.of(along, starts.second(), starts.third(), starts.outer())
                        .allMatch(axis -> axis.extent() == 1 || axis.stride() % 4 == 0);
    }

    /** A power of two. Any gives the same result. */
    private int partLength(DeviceProfile device, boolean byGroups, boolean wide) {
        long length = Math.max(reduced.size(), 1);
        long least;
        long most;
        long workers;
        if (byGroups) {
            most = (long) Part.MOST_FOR_A_LANE * device.groupSize();
            least = Math.min(LEAST_FOR_A_GROUP, most);
            workers = device.busyGroups();
        } else if (device.denseReads()) {
            return Part.MOST_FOR_AN_ITEM;
        } else if (device.groups()) {
            most = wide ? Part.MOST_FOR_FOUR_SLICES : Part.MOST_FOR_AN_ITEM;
            least = LEAST_FOR_AN_ITEM;
            workers = (long) device.computeUnits() * PARTS_FOR_A_MULTIPROCESSOR;
        } else {
            return reduced.leastStride() == 1 ? CONTIGUOUS_FOR_A_CORE : STRIDED_FOR_A_CORE;
        }
        long whole = Long.highestOneBit(2 * length - 1);
        long wanted = workers / kept.size();
        long share = wanted <= 1 ? whole : Long.highestOneBit(length / wanted);
        return (int) Math.min(Math.clamp(share, least, most), whole);
    }
}
