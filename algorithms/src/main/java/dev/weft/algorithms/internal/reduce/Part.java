package dev.weft.algorithms.internal.reduce;

import dev.weft.DeviceCode;
import dev.weft.SubGroup;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.element.Accumulator;
import dev.weft.algorithms.internal.element.Monoid;
import dev.weft.algorithms.internal.element.Quad;
import dev.weft.algorithms.internal.move.Axes;
import dev.weft.algorithms.internal.move.Axis;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/**
 * {@code count} positions of the slice that starts at {@code base}, and the ways to reduce them. All give the bits of an
 * {@link Accumulator} that took the elements one by one.
 */
@DeviceCode
record Part<E, T>(long base, Axes axes, long from, int count, Terms<E, T> terms) {
    static final int MOST_FOR_A_LANE = 1 << 10;
    static final int MOST_FOR_AN_ITEM = 1 << 15;
    static final int MOST_FOR_FOUR_SLICES = 1 << 8;

    /** What an item reads in one turn of its loop. */
    static final int TURN = 16;

    private static final int TURN_HEIGHT = Integer.numberOfTrailingZeros(TURN);

    /**
     * By the {@code width} lanes of a sub-group, which read side by side. The result is the total of the lanes' values.
     *
     * @param wide whether the part is contiguous, and aligned for 16-byte reads
     */
    @SuppressWarnings("NarrowCalculation") // The product is under count, an int.
    T together(SubGroup lanes, int width, boolean wide) {
        Accumulator<T> sum = Accumulator.of(terms.monoid(), MOST_FOR_A_LANE);
        int rows = 0;
        for (; wide && (rows + TURN) * width <= count; rows += TURN) {
            sum.addBlock(rows, TURN_HEIGHT, turn(lanes, width, rows * width, this::wholeQuad));
        }
        if (from + count <= axes.inner().extent()) {
            for (; rows * width < count; rows += TURN) {
                sum.addBlock(rows, TURN_HEIGHT, turn(lanes, width, rows * width, this::anyQuad));
            }
        } else {
            for (; rows * width < count; rows++) {
                long position = from + rows * width + lanes.lane();
                T term = position < from + count
                        ? terms.at(base + axes.locate(position), position)
                        : terms.monoid().identity();
                sum.add(rows, across(lanes, term, terms.monoid().op()));
            }
        }
        return terms.monoid().rounds() && lanes.lane() != 0 ? terms.monoid().identity() : sum.total(rows);
    }

    /** Four rows of a quad for each lane. {@code quad} gives the total of the one at an offset. */
    private T turn(SubGroup lanes, int width, int done, IntFunction<T> quad) {
        Quad<T> rows = Quad.of(row -> quad.apply(done + 4 * (row * width + lanes.lane())));
        return terms.monoid().total(across(lanes, rows, terms.monoid()::eachOf));
    }

    private T wholeQuad(int offset) {
        Quad<E> elements = terms.x().getQuad(base + from + offset);
        return terms.monoid().total(Quad.of(i -> terms.term().of(elements.get(i), from + offset + i)));
    }

    private T anyQuad(int offset) {
        return terms.monoid().total(Quad.of(i -> orIdentity(terms.x().get(clamped(offset + i)), offset + i)));
    }

    /** Where the grouping cannot show, each lane keeps to its own values until the end. */
    private <V> V across(SubGroup lanes, V value, BinaryOperator<V> op) {
        return terms.monoid().rounds() ? lanes.reduce(value, op) : value;
    }

    /**
     * By one item, with the same part of the three slices beside this one. There must be just one axis. Each row is
     * loaded a turn of the loop before it is needed; within one turn, NVIDIA's assembler would wait for each before it
     * asked for the next.
     */
    Quad<T> withNextThree() {
        Quad<Accumulator<T>> sums = Quad.of(_ -> Accumulator.of(terms.monoid(), MOST_FOR_FOUR_SLICES / 4));
        int turns = (count + 3) / 4;
        Quad<Quad<E>> rows = rowsFrom(0);
        for (int turn = 0; turn < turns; turn++) {
            for (@Unroll int slice = 0; slice < 4; slice++) {
                sums.get(slice).add(turn, column(rows, slice, 4 * turn));
            }
            if (turn + 1 < turns) {
                rows = rowsFrom(4 * turn + 4);
            }
        }
        return Quad.of(slice -> sums.get(slice).total(turns));
    }

    private Quad<Quad<E>> rowsFrom(int first) {
        return Quad.of(row -> terms.x().getQuad(clamped(first + row)));
    }

    private T column(Quad<Quad<E>> rows, int slice, int first) {
        return terms.monoid().total(Quad.of(row -> orIdentity(rows.get(row).get(slice), first + row)));
    }

    /** Where an element lies along the inner axis, or the last one if it is past the end. */
    private long clamped(int offset) {
        return base + (from + Math.min(offset, count - 1)) * axes.inner().stride();
    }

    private T orIdentity(E element, int offset) {
        return offset < count
                ? terms.term().of(element, from + offset)
                : terms.monoid().identity();
    }

    /** By one item, in runs along the inner axis, so that only a run's start costs a division. */
    T alone() {
        Accumulator<T> sum = Accumulator.of(terms.monoid(), MOST_FOR_AN_ITEM);
        Axis inner = axes.inner();
        int done = 0;
        while (done < count) {
            long position = from + done;
            long inRow = from + count <= inner.extent() ? count : inner.extent() - position % inner.extent();
            int length = (int) Math.min(inRow, count - done);
            long first = base + axes.locate(position);
            // With a constant stride the JIT drops its range checks, and vectorises a plain loop that does not round.
            if (inner.stride() == 1) {
                run(sum, done, length, first, 1, terms.monoid().rounds());
            } else {
                run(sum, done, length, first, inner.stride(), true);
            }
            done += length;
        }
        return sum.total(count);
    }

    private void run(Accumulator<T> sum, int done, int length, long first, long stride, boolean inTurns) {
        int i = 0;
        if (inTurns) {
            for (int head = Math.min(-done & (TURN - 1), length); i < head; i++) {
                sum.add(done + i, terms.at(first + i * stride, from + done + i));
            }
            for (; i <= length - TURN; i += TURN) {
                sum.addBlock(done + i, TURN_HEIGHT, block(first + i * stride, stride, from + done + i));
            }
        }
        for (; i < length; i++) {
            sum.add(done + i, terms.at(first + i * stride, from + done + i));
        }
    }

    private T block(long first, long stride, long position) {
        Monoid<T> monoid = terms.monoid();
        return monoid.total(Quad.of(quad ->
                monoid.total(Quad.of(i -> terms.at(first + (4 * quad + i) * stride, position + (4 * quad + i))))));
    }
}
