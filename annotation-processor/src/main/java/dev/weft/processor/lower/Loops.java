package dev.weft.processor.lower;

import dev.weft.processor.ir.Label;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The loops around the code that is being lowered. A body is lowered on what its variables have held so far, and again
 * if it turns out to widen one that it has already used. A clock tells what was created inside a loop from what was not.
 */
final class Loops {
    private final Lowering context;
    private final Deque<Attempt> open = new ArrayDeque<>();
    private final List<Attempt> finished = new ArrayList<>();
    private final BitSet discarded = new BitSet();
    private int clock;

    /** One lowering of a loop, from its start up to its end on the clock. */
    static final class Attempt {
        final Label label;
        final int start;
        /** The array variables that it assigns, and that outlive an iteration. */
        final Set<CarriedArrays.Holder> holders = new LinkedHashSet<>();

        int end;
        private boolean isStale;

        private Attempt(Label label, int start) {
            this.label = label;
            this.start = start;
        }
    }

    Loops(Lowering context) {
        this.context = context;
    }

    int now() {
        return clock;
    }

    boolean isInside() {
        return !open.isEmpty();
    }

    /** Inner ones first. */
    List<Attempt> finished() {
        return finished;
    }

    /** Emits the loop that the action does, at the first attempt that widens nothing too late. */
    void lower(Label label, Runnable action) {
        while (true) {
            int size = context.size();
            int flows = context.choices.flows();
            int loops = finished.size();
            Attempt attempt = new Attempt(label, ++clock);
            open.push(attempt);
            Builder.Fragment<Value> loop;
            try {
                loop = context.code.capture(action);
            } finally {
                open.pop();
                attempt.end = ++clock;
            }
            if (!attempt.isStale) {
                finished.add(attempt);
                context.code.append(loop.statements());
                context.code.setReachable(loop.completes());
                return;
            }
            discarded.set(attempt.start, attempt.end);
            finished.subList(loops, finished.size()).clear();
            context.choices.forgetFlowsAfter(flows);
            context.grow(size - context.size());
        }
    }

    /** The open loops that began after this time. */
    Stream<Attempt> since(int time) {
        return open.stream().filter(loop -> loop.start > time);
    }

    /**
     * Says that a variable can hold more than it could when it was last used. Says whether a loop is lowered again for
     * that.
     */
    boolean widened(int born, int lastUsed) {
        List<Attempt> misled =
                since(born).filter(loop -> loop.start <= lastUsed).toList();
        misled.forEach(loop -> loop.isStale = true);
        return !misled.isEmpty();
    }

    boolean isDiscarded(int time) {
        return discarded.get(time);
    }
}
