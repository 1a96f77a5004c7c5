package dev.weft.backend;

import java.util.List;

/** One recorded command, with the arguments that {@link DriverQueue} would get for it. */
public sealed interface GraphNode {
    /**
     * The indices of the earlier nodes that must have ended before this one starts, in ascending order. Those that
     * another of them implies are left out, as far as that is cheap to know.
     */
    List<Integer> dependencies();

    /**
     * A launch of a kernel that does not print.
     *
     * @param dispatch valid while the graph is built or replayed. Its report is not used: faults go to the {@link Replay}.
     */
    record Launch(Program program, Dispatch dispatch, List<Integer> dependencies) implements GraphNode {}

    /** A copy within the device. */
    record Copy(
            Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes, List<Integer> dependencies)
            implements GraphNode {}

    record Fill(Buffer target, long offset, long bytes, long pattern, int patternBytes, List<Integer> dependencies)
            implements GraphNode {}
}
