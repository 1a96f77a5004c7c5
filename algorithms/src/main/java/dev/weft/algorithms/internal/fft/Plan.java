package dev.weft.algorithms.internal.fft;

import dev.weft.ArrayView;
import dev.weft.CommandQueue;
import dev.weft.Device;
import dev.weft.NumView;
import dev.weft.Real;
import dev.weft.algorithms.internal.Arguments;
import dev.weft.algorithms.internal.move.Axis;
import dev.weft.algorithms.internal.move.Copier;
import dev.weft.algorithms.internal.move.Layout;
import dev.weft.algorithms.internal.scratch.Scratch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A transform of one or more dimensions, as one along each axis in turn. */
public final class Plan<R extends Real<R>> implements AutoCloseable {
    private final Constants<R> constants;
    private final List<Long> lengths;
    private final Map<Long, Transform<R>> transforms = new HashMap<>();

    public Plan(Device device, R like, List<Long> lengths) {
        this.lengths = lengths;
        constants = new Constants<>(device, like);
        try {
            lengths.forEach(length -> transforms.computeIfAbsent(length, _ -> Transform.of(constants, length)));
        } catch (RuntimeException e) {
            constants.close();
            throw e;
        }
    }

    /** The forms are those of the last axis that is transformed. */
    public void run(Arguments call, NumView<R> in, Form from, NumView<R> out, Form to, boolean inverse) {
        call.array("the plan", constants.none()).array("in", in.array()).array("out", out.array());
        List<Long> batch = batch(call, "in", in.untyped(), from);
        if (!batch.equals(batch(call, "out", out.untyped(), to))) {
            throw call.refusal("in is a " + in + " and out a " + out + ", but their batches must agree.");
        }
        if (in.size() == 0) {
            return;
        }
        CommandQueue queue = call.queue();
        try (Scratch scratch = new Scratch(queue)) {
            Layout layout = Layout.of(in.untyped());
            Field<R> source = Field.of(in.array(), layout, from);
            Field<R> target = Field.of(out.array(), Layout.of(out.untyped()), to);
            int last = source.rank() - 1;
            if (to == Form.REAL && lengths.size() > 1) {
                // The output has no room for what the other axes give, and the input is the caller's.
                Field<R> between = Field.of(scratch.like(in.array(), in.size()), layout.dense(), from);
                alongLeadingAxes(queue, source, between, inverse);
                along(queue, last, between, from, target, to, inverse);
                return;
            }
            if (Copier.mayOverlap(in.untyped(), out.untyped())
                    && !(from == to && areSame(in.untyped(), out.untyped()))) {
                source = Field.of(scratch.like(in.array(), in.size()), layout.dense(), from);
                Copier.copy(queue, in.array(), layout, source.array(), layout.dense());
            }
            along(queue, last, source, from, target, to, inverse);
            alongLeadingAxes(queue, target, target, inverse);
        }
    }

    private void alongLeadingAxes(CommandQueue queue, Field<R> in, Field<R> out, boolean inverse) {
        for (int back = 2; back <= lengths.size(); back++) {
            along(queue, in.rank() - back, back == 2 ? in : out, Form.COMPLEX, out, Form.COMPLEX, inverse);
        }
    }

    private void along(CommandQueue queue, int axis, Field<R> in, Form from, Field<R> out, Form to, boolean inverse) {
        long length = lengths.get(axis - in.rank() + lengths.size());
        List<Integer> others = out.others(axis);
        Objects.requireNonNull(transforms.get(length))
                .run(queue, in.along(axis, others, length, from), out.along(axis, others, length, to), inverse);
    }

    /** For views of one allocation. */
    private static boolean areSame(ArrayView a, ArrayView b) {
        return a.array().offset() + a.offset() == b.array().offset() + b.offset()
                && Layout.of(a).axes().equals(Layout.of(b).axes());
    }

    /** Checks the view's last extents, and returns those before them. */
    private List<Long> batch(Arguments call, String name, ArrayView view, Form form) {
        List<Long> wanted = new ArrayList<>(lengths);
        if (form == Form.HERMITIAN) {
            wanted.add(wanted.removeLast() / 2 + 1);
        }
        if (form != Form.REAL) {
            wanted.add(2L);
        }
        List<Long> extents = Layout.of(view).axes().stream().map(Axis::extent).toList();
        int leading = extents.size() - wanted.size();
        if (leading < 0 || !extents.subList(leading, extents.size()).equals(wanted)) {
            throw call.refusal(name + " is a " + view + ", but its last extents must be " + wanted
                    + (form == Form.REAL ? "." : ", of which the 2 is for the real and imaginary parts."));
        }
        return extents.subList(0, leading);
    }

    @Override
    public void close() {
        constants.close();
    }
}
