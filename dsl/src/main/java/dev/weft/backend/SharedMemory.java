package dev.weft.backend;

/** How a device's memory passes to and from other libraries. Any thread may call it, and several at once. */
public interface SharedMemory {
    /** Where an open buffer starts. It answers from memory. */
    long addressOf(Buffer buffer);

    /**
     * Makes a buffer of memory that another library owns. It has no {@link Buffer#hostMemory()}, and closing it only runs
     * {@code release}, at a time when that may free the memory.
     *
     * @param address a multiple of 16, where no other buffer is
     * @param release does not throw
     * @throws IllegalArgumentException if the driver says that this is not all memory of the device; the message gives
     *     only the reason, as a clause
     */
    Buffer wrap(long address, long bytes, Runnable release);
}
