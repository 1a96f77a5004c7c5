package dev.weft.backend;

/** One run of a {@link DriverGraph}. It stays valid until the next marker has been awaited. */
public interface Replay {
    /** Below {@link DriverGraph#lanes()}. The last replay that had this lane has been awaited. */
    int lane();

    /** As {@link LaunchReport#fault(int, long, long, long)}, for the launch that has this index among the nodes. */
    void fault(int node, int site, long item, long value, long limit);
}
