package dev.weft.algorithms.internal.fft;

import dev.weft.NumArray;
import dev.weft.Real;
import dev.weft.algorithms.internal.move.Axis;
import dev.weft.algorithms.internal.move.Layout;
import java.util.List;

/** The points of a view, each a real or a complex number. The layout is that of their real parts. */
record Field<R extends Real<R>>(NumArray<R> array, Layout layout, long toImaginary) {
    /** The last axis of a complex view has the two parts. */
    static <R extends Real<R>> Field<R> of(NumArray<R> array, Layout numbers, Form form) {
        List<Axis> axes = numbers.axes();
        return form == Form.REAL
                ? new Field<>(array, numbers, 0)
                : new Field<>(
                        array,
                        new Layout(numbers.start(), axes.subList(0, axes.size() - 1)),
                        axes.getLast().stride());
    }

    int rank() {
        return layout.axes().size();
    }

    /** The axes but one, in the order that visits memory from first to last. */
    List<Integer> others(int axis) {
        return layout.memoryOrder().stream().filter(other -> other != axis).toList();
    }

    Signals<R> along(int axis, List<Integer> others, long points, Form form) {
        return new Signals<>(
                array, layout.select(others), layout.axes().get(axis).stride(), toImaginary, points, form, false, null);
    }
}
