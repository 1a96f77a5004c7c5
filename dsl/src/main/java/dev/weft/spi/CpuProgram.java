package dev.weft.spi;

/** A kernel as generated Java. An instance holds one group's local memory, so it serves one thread. */
public interface CpuProgram {
    /**
     * Runs {@code count} neighbours along x, starting at the given coordinates: groups for a {@code GroupItem} kernel,
     * otherwise items, all of which must be in range.
     */
    void run(long x, int y, int z, int count);
}
