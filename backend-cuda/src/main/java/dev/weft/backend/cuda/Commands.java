package dev.weft.backend.cuda;

/** Where commands go: to a stream, or into a graph. */
interface Commands {
    /** The driver's limits on a grid, on every GPU. */
    int MOST_BLOCKS_ALONG_X = Integer.MAX_VALUE;

    int MOST_BLOCKS_ALONG_Y_OR_Z = 65_535;

    /** With the arguments that the function holds now. */
    void launch(
            CudaFunction function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes);

    void copy(long source, long target, long bytes);

    /** With a pattern of 1, 2 or 4 bytes. */
    void memset(long target, long count, int pattern, int patternBytes);
}
