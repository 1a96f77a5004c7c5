package dev.weft.benchmarks;

/** What one launch does: {@code amount} divided by its seconds is a rate in {@code unit}. */
public record Work(double amount, String unit) {
    /** Reads and writes of floats or ints, each counted once however often a cache serves it. */
    static Work moving(long words) {
        return new Work(1e-9 * Integer.BYTES * words, "GB/s");
    }
}
