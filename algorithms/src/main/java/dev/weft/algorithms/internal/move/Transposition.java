package dev.weft.algorithms.internal.move;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.Unroll;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;

/**
 * A copy in which the source is closest together along its columns and the target along its rows. A group takes a square
 * through local memory, so that both its reads and its writes coalesce.
 *
 * @param sourcePlanes where each matrix starts, if there are further axes
 */
@DeviceCode
record Transposition(
        Axes sourcePlanes,
        Axes targetPlanes,
        Axis sourceRows,
        Axis sourceColumns,
        Axis targetRows,
        Axis targetColumns) {
    static final int SIDE = 32;

    /** The padding spreads a column over the banks. */
    static final int LOCAL_LENGTH = SIDE * (SIDE + 1);

    private static final int ROWS_AT_ONCE = DeviceProfile.GROUP / SIDE;

    long squaresAcross() {
        return (sourceColumns.extent() + SIDE - 1) / SIDE;
    }

    long squaresInPlane() {
        return (sourceRows.extent() + SIDE - 1) / SIDE * squaresAcross();
    }

    <T, L extends Source<T> & Sink<T>> void copy(GroupItem it, Source<T> source, Sink<T> target, L square) {
        long plane = it.groupIndex() / squaresInPlane();
        long inPlane = it.groupIndex() - plane * squaresInPlane();
        long top = inPlane / squaresAcross() * SIDE;
        long left = inPlane % squaresAcross() * SIDE;
        int rows = (int) Math.min(sourceRows.extent() - top, SIDE);
        int columns = (int) Math.min(sourceColumns.extent() - left, SIDE);
        int near = it.localIndex() % SIDE;
        int far = it.localIndex() / SIDE;

        long from =
                sourcePlanes.locate(plane) + (top + near) * sourceRows.stride() + (left + far) * sourceColumns.stride();
        for (@Unroll int i = 0; i < SIDE; i += ROWS_AT_ONCE) {
            if (near < rows && far + i < columns) {
                square.set(near * (SIDE + 1L) + far + i, source.get(from + i * sourceColumns.stride()));
            }
        }
        it.barrier();
        long to =
                targetPlanes.locate(plane) + (top + far) * targetRows.stride() + (left + near) * targetColumns.stride();
        for (@Unroll int i = 0; i < SIDE; i += ROWS_AT_ONCE) {
            if (far + i < rows && near < columns) {
                target.set(to + i * targetRows.stride(), square.get((far + i) * (SIDE + 1L) + near));
            }
        }
    }
}
