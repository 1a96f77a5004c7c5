package dev.weft.algorithms.internal.reduce;

import dev.weft.ArrayView;
import dev.weft.ByteArray;
import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.I64;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Runs the built-in reductions, in as many passes as leave one result for each slice. */
public final class Reducer {
    private Reducer() {}

    /** Waits for the result. */
    public static <N extends Num<N>, R extends Num<R>> R value(Arguments call, Fold<N, R> fold, NumArray<N> x) {
        try (NumArray<R> out = whole(call, fold, x)) {
            return out.load(0);
        }
    }

    public static <N extends Num<N>, R extends Num<R>> NumArray<R> whole(
            Arguments call, Fold<N, R> fold, NumArray<N> x) {
        call.array("x", x);
        requireElements(call, fold, x.length());
        NumArray<R> out = NumArray.allocate(x.device(), fold.like(), 1);
        run(call.queue(), fold, x, Slices.whole(x.length()), phase(x), out);
        return out;
    }

    public static <N extends Num<N>, R extends Num<R>> void into(
            Arguments call, Fold<N, R> fold, NumArray<N> x, NumArray<R> out) {
        call.array("x", x).array("out", out, 1);
        requireElements(call, fold, x.length());
        run(call.queue(), fold, x, Slices.whole(x.length()), phase(x), out);
    }

    /** The fold's first pass reads {@code y} as well. */
    public static <N extends Num<N>, R extends Num<R>> void dot(
            Arguments call, Fold<N, R> fold, NumArray<N> x, NumArray<N> y, NumArray<R> out) {
        call.array("x", x).array("y", y, x.length()).array("out", out, 1);
        run(call.queue(), fold, x, Slices.whole(x.length()), phase(x) == phase(y) ? phase(x) : Slices.NO_PHASE, out);
    }

    public static <N extends Num<N>, R extends Num<R>> NumArray<R> overAxes(
            Arguments call, Fold<N, R> fold, NumArray<N> array, ArrayView view, int axis, int[] more) {
        call.array("x", array);
        Set<Integer> axes = axes(call, view, axis, more);
        boolean keepOrder = fold.kind().keepsOrder();
        Layout layout = Layout.of(view);
        Slices slices = Slices.of(layout, axes, keepOrder);
        requireElements(call, fold, slices.reduced().size());
        NumArray<R> out =
                NumArray.allocate(array.device(), fold.like(), slices.kept().size());
        if (view.size() == 0) {
            return out;
        }
        try (Scratch scratch = new Scratch(call.queue())) {
            NumArray<N> source = array;
            if (DeviceProfile.of(call.queue()).denseReads() && !layout.isDense()) {
                source = scratch.like(array, view.size());
                Copier.copy(call.queue(), array, layout, source, layout.dense());
                slices = Slices.of(layout.dense(), axes, keepOrder);
            }
            run(call.queue(), fold, source, slices, phase(source), out);
        }
        return out;
    }

    /** Reduces each row of a dense matrix, which has as many as {@code out} has elements. */
    public static <N extends Num<N>, R extends Num<R>> void rows(
            CommandQueue queue, Fold<N, R> fold, NumArray<N> x, NumArray<R> out) {
        Layout matrix =
                Layout.of(x.view(out.length(), x.length() / out.length()).untyped());
        run(queue, fold, x, Slices.of(matrix, Set.of(1), true), phase(x), out);
    }

    /** Whether any or all of the elements in each slice are true, given how many are. Closes {@code counts}. */
    public static ByteArray verdicts(CommandQueue queue, NumArray<I64> counts, long elements, boolean all) {
        ByteArray out = ByteArray.allocate(queue.device(), counts.length());
        verdicts(queue, counts, elements, all, out);
        return out;
    }

    public static void verdicts(CommandQueue queue, NumArray<I64> counts, long elements, boolean all, ByteArray out) {
        try (counts) {
            long least = all ? elements / Math.max(counts.length(), 1) : 1;
            ReduceKernels.atLeast(queue, Range.over(counts), counts, least, out);
        }
    }

    static <N extends Num<N>, R extends Num<R>> void run(
            CommandQueue queue, Fold<N, R> fold, NumArray<N> x, Slices slices, int phase, NumArray<R> out) {
        Slices.Plan plan = slices.plan(DeviceProfile.of(queue), phase);
        ReductionPass pass = plan.pass();
        if (pass.parts() == 1) {
            fold.first().launch(queue, plan.range(), pass, x, out);
            return;
        }
        try (Scratch scratch = new Scratch(queue)) {
            int width = fold.kind() == Fold.Kind.POSITION ? Candidate.WORDS : 1;
            NumArray<R> partials = scratch.take(fold.like(), pass.slices() * pass.parts() * width);
            fold.first().launch(queue, plan.range(), pass, x, partials);
            Fold<R, R> rest = new Fold<>(fold.kind(), fold.rest(), fold.rest(), fold.like());
            run(queue, rest, partials, Slices.after(pass), 0, out);
        }
    }

    private static int phase(DeviceArray array) {
        return (int) (array.offset() % 4);
    }

    private static void requireElements(Arguments call, Fold<?, ?> fold, long length) {
        if (length == 0 && fold.kind().needsElements()) {
            throw call.refusal("there are no elements to choose from.");
        }
    }

    private static Set<Integer> axes(Arguments call, ArrayView view, int first, int[] more) {
        Set<Integer> axes = new TreeSet<>();
        for (int axis :
                IntStream.concat(IntStream.of(first), IntStream.of(more)).toArray()) {
            if (axis < 0 || axis >= view.rank()) {
                throw call.refusal("x, a " + view + ", has no axis " + axis + "; they count from 0.");
            } else if (!axes.add(axis)) {
                throw call.refusal("axis " + axis + " is named twice.");
            }
        }
        return axes;
    }
}
