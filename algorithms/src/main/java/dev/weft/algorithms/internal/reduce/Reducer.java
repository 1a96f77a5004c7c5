package dev.weft.algorithms.internal.reduce;

import dev.weft.ArrayView;
import dev.weft.ByteArray;
import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.LongArray;
import dev.weft.Range;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.scratch.Primitives;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Runs the built-in reductions, in as many passes as leave one result for each slice. */
public final class Reducer {
    private Reducer() {}

    public static <A extends DeviceArray, B extends DeviceArray> B whole(Arguments call, Fold<A, B> fold, A x) {
        call.array("x", x);
        requireElements(call, fold, x.length());
        B out = Primitives.allocate(x.device(), fold.results(), 1);
        run(call.queue(), fold, x, Slices.whole(x.length()), phase(x), out);
        return out;
    }

    public static <A extends DeviceArray, B extends DeviceArray> void into(
            Arguments call, Fold<A, B> fold, A x, B out) {
        call.array("x", x).array("out", out, 1);
        requireElements(call, fold, x.length());
        run(call.queue(), fold, x, Slices.whole(x.length()), phase(x), out);
    }

    /** The fold's first pass reads {@code y} as well. */
    public static <A extends DeviceArray, B extends DeviceArray> void dot(
            Arguments call, Fold<A, B> fold, A x, A y, B out) {
        call.array("x", x).array("y", y, x.length()).array("out", out, 1);
        run(call.queue(), fold, x, Slices.whole(x.length()), phase(x) == phase(y) ? phase(x) : Slices.NO_PHASE, out);
    }

    public static <A extends DeviceArray, B extends DeviceArray> B overAxes(
            Arguments call, Fold<A, B> fold, A array, ArrayView view, int axis, int[] more) {
        call.array("x", array);
        Set<Integer> axes = axes(call, view, axis, more);
        boolean keepOrder = fold.kind().keepsOrder();
        Layout layout = Layout.of(view);
        Slices slices = Slices.of(layout, axes, keepOrder);
        requireElements(call, fold, slices.reduced().size());
        B out = Primitives.allocate(
                array.device(), fold.results(), slices.kept().size());
        if (view.size() == 0) {
            return out;
        }
        try (Scratch scratch = new Scratch(call.queue())) {
            A source = array;
            if (DeviceProfile.of(call.queue()).denseReads() && !layout.isDense()) {
                source = scratch.like(array, view.size());
                Copier.copy(call.queue(), array, layout, source, layout.dense());
                slices = Slices.of(layout.dense(), axes, keepOrder);
            }
            run(call.queue(), fold, source, slices, phase(source), out);
        }
        return out;
    }

    /** Whether any or all of the elements in each slice are true, given how many are. Closes {@code counts}. */
    public static ByteArray verdicts(CommandQueue queue, LongArray counts, long elements, boolean all) {
        ByteArray out = ByteArray.allocate(queue.device(), counts.length());
        verdicts(queue, counts, elements, all, out);
        return out;
    }

    public static void verdicts(CommandQueue queue, LongArray counts, long elements, boolean all, ByteArray out) {
        try (counts) {
            long least = all ? elements / Math.max(counts.length(), 1) : 1;
            ReduceKernels.atLeast(queue, Range.over(counts), counts, least, out);
        }
    }

    static <A extends DeviceArray, B extends DeviceArray> void run(
            CommandQueue queue, Fold<A, B> fold, A x, Slices slices, int phase, B out) {
        Slices.Plan plan = slices.plan(DeviceProfile.of(queue), phase);
        ReductionPass pass = plan.pass();
        if (pass.parts() == 1) {
            fold.first().launch(queue, plan.range(), pass, x, out);
            return;
        }
        try (Scratch scratch = new Scratch(queue)) {
            int width = fold.kind() == Fold.Kind.POSITION ? Candidate.WORDS : 1;
            B partials = scratch.take(fold.results(), pass.slices() * pass.parts() * width);
            fold.first().launch(queue, plan.range(), pass, x, partials);
            Fold<B, B> rest = new Fold<>(fold.kind(), fold.rest(), fold.rest(), fold.results());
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
