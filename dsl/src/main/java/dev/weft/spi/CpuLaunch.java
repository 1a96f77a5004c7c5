package dev.weft.spi;

/** A launch, as generated Java sees it. */
public interface CpuLaunch extends LaunchValues {
    /**
     * The Java array behind the {@code index}th array or view parameter: {@code short[]} for 16-bit floats, and
     * little-endian {@code byte[]} for records.
     */
    Object storage(int index);

    /** Records a failed check, unless the launch has a fault already, and returns the exception that ends the run. */
    RuntimeException fault(int site, long item, long value, long limit);

    /** Called in loops that wait on memory: ends the run, by throwing, if the launch has a fault. */
    void poll();

    /** Records one {@code printf}, with the raw bits of its arguments. */
    void print(int site, long item, long... arguments);
}
