package dev.weft.spi;

/**
 * A faster twin of a kernel, which is right only for the launches that it admits. It has the same parameters, local
 * arrays and features, and fault sites of its own.
 */
public abstract class ShortcutCode extends KernelCode {
    final int itemsPerThread;
    final boolean needsDisjointArrays;

    /**
     * Takes the version of the contract, and what the run time must see to.
     *
     * @param itemsPerThread how many items of a row one thread of a driver runs; the generated Java ignores it
     * @param needsDisjointArrays whether an array that is written may overlap no other
     */
    protected ShortcutCode(int format, int itemsPerThread, boolean needsDisjointArrays) {
        super(format);
        this.itemsPerThread = itemsPerThread;
        this.needsDisjointArrays = needsDisjointArrays;
    }

    /** Whether it does what the kernel would. Asks only for the launch's words and the range's sizes. */
    protected abstract boolean admits(LaunchValues launch);
}
