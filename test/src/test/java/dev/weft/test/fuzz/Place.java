package dev.weft.test.fuzz;

import java.util.ArrayList;
import java.util.List;

/** What the code at some point in one of the {@link ArrayKernels} may use. */
final class Place {
    /** An expression that stays within an axis. */
    record Coordinate(Axis axis, String text) {
        static final Coordinate NONE = new Coordinate(Axis.ONE, "0");
        static final Coordinate CELL = new Coordinate(Axis.CELLS, "i");
        static final Coordinate X = new Coordinate(Axis.WIDTH, "x");
        static final Coordinate Y = new Coordinate(Axis.HEIGHT, "y");
    }

    /** An element of an operand. It is owned if no other cell comes to it in this way. */
    record Spot(Coordinate row, Coordinate column, boolean isOwned) {
        static final Spot OF_CELL = new Spot(Coordinate.CELL, Coordinate.NONE, true);

        static Spot shared(Axis axis, String text) {
            return new Spot(new Coordinate(axis, text), Coordinate.NONE, false);
        }
    }

    /** Of the loops around, from the outermost. */
    final List<Coordinate> counters = new ArrayList<>();

    /** Expressions of the kernel's type of number. */
    final List<String> values = new ArrayList<>();

    final List<String> accumulators = new ArrayList<>();

    /** Statements that leave. */
    final List<String> jumps = new ArrayList<>();

    /** Whether several items share the cell, so that the order of their work must not show. */
    boolean isInTeam;

    /** Whether the cell has neighbours on both sides along x. */
    boolean isInterior;

    Place inner() {
        Place inner = new Place();
        inner.counters.addAll(counters);
        inner.values.addAll(values);
        inner.accumulators.addAll(accumulators);
        inner.jumps.addAll(jumps);
        inner.isInTeam = isInTeam;
        inner.isInterior = isInterior;
        return inner;
    }

    /** How many of the loops around have a length that the launch decides. */
    int openLoops() {
        return (int)
                counters.stream().filter(counter -> counter.axis() != Axis.FEW).count();
    }
}
