package dev.weft;

/** How much each group of a {@link ForeignKernel} gets: for a pointer to local memory, or as dynamic shared memory. */
public record LocalBytes(int bytes) {
    /** Refuses a negative size. */
    public LocalBytes {
        if (bytes < 0) {
            throw new IllegalArgumentException("Local memory cannot have " + bytes + " bytes.");
        }
    }
}
