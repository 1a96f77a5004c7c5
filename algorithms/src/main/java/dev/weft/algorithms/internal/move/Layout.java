package dev.weft.algorithms.internal.move;

import dev.weft.ArrayView;
import dev.weft.DeviceArray;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Where some elements lie in an array. The axes are in row-major order, and there may be none. */
public record Layout(long start, List<Axis> axes) {
    public static Layout of(ArrayView view) {
        return new Layout(
                view.offset(),
                IntStream.range(0, view.rank())
                        .mapToObj(axis -> new Axis(view.extent(axis), view.stride(axis)))
                        .toList());
    }

    public static Layout line(long length) {
        return new Layout(0, List.of(new Axis(length, 1)));
    }

    public long size() {
        long size = 1;
        for (Axis axis : axes) {
            size *= axis.extent();
        }
        return size;
    }

    /** The same extents, with no gaps, from the start of an array. */
    public Layout dense() {
        List<Axis> dense = new ArrayList<>();
        long stride = 1;
        for (Axis axis : axes.reversed()) {
            dense.addFirst(new Axis(axis.extent(), stride));
            stride *= axis.extent();
        }
        return new Layout(0, dense);
    }

    /** Whether the elements follow each other in row-major order. */
    public boolean isDense() {
        List<Axis> merged = merged();
        return merged.isEmpty() || (merged.size() == 1 && merged.getFirst().stride() == 1);
    }

    /** The distance between the closest elements, or the greatest {@code long} if there is only one. */
    public long leastStride() {
        return merged().stream()
                .mapToLong(axis -> Math.abs(axis.stride()))
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /** The numbers of the axes that have several elements, in the order that visits memory from first to last. */
    public List<Integer> memoryOrder() {
        return IntStream.range(0, axes.size())
                .filter(axis -> axes.get(axis).extent() != 1)
                .boxed()
                .sorted(Comparator.comparingLong(
                        axis -> -Math.abs(axes.get(axis).stride())))
                .toList();
    }

    public Layout select(List<Integer> chosen) {
        return new Layout(start, chosen.stream().map(axes::get).toList());
    }

    public Layout startingAt(long other) {
        return new Layout(other, axes);
    }

    /** The part of the array from the lowest element to the highest. There must be some. */
    DeviceArray spanIn(DeviceArray array) {
        long lowest = start;
        long highest = start;
        for (Axis axis : axes) {
            lowest += (axis.extent() - 1) * Math.min(axis.stride(), 0);
            highest += (axis.extent() - 1) * Math.max(axis.stride(), 0);
        }
        return array.slice(lowest, highest + 1);
    }

    public Axes forKernel() {
        List<Axis> inward = new ArrayList<>(merged().reversed());
        while (inward.size() < 4) {
            inward.add(new Axis(1, 1));
        }
        return new Axes(start, inward.get(0), inward.get(1), inward.get(2), inward.get(3));
    }

    /** The fewest axes that visit the same elements in the same order. */
    private List<Axis> merged() {
        List<Axis> merged = new ArrayList<>();
        for (Axis axis : axes) {
            if (axis.extent() == 1) {
                continue;
            }
            boolean continues = !merged.isEmpty() && merged.getLast().stride() == axis.extent() * axis.stride();
            merged.add(continues ? new Axis(merged.removeLast().extent() * axis.extent(), axis.stride()) : axis);
        }
        return merged;
    }
}
