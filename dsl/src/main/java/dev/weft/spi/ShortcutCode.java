package dev.weft.spi;

import dev.weft.internal.kernel.LoadedKernel;

/**
 * A faster twin of a kernel, which is right only for the launches that it admits. It has the same parameters, local
 * arrays and features, and fault sites of its own.
 *
 * <p>A kernel's own {@link #shortcut} is its <i>proved</i> twin. That one's, if it has any, is the <i>tuned</i> twin, which
 * has no Java and needs disjoint arrays. It is tried first, for the launches that meet the conditions of both. Where there
 * is nothing to prove, it is the kernel's own.
 */
public abstract class ShortcutCode extends KernelCode {
    private final int itemsPerThread;
    private final boolean needsDisjointArrays;

    /**
     * Takes the version of the contract, and what the run time must see to.
     *
     * @param itemsPerThread how many neighbouring items one thread of a driver runs; the generated Java ignores it
     * @param needsDisjointArrays whether an array that is written may overlap no other
     */
    protected ShortcutCode(int format, int itemsPerThread, boolean needsDisjointArrays) {
        super(format);
        this.itemsPerThread = itemsPerThread;
        this.needsDisjointArrays = needsDisjointArrays;
    }

    /**
     * Whether it does what the kernel would. Asks for the launch's words and the range's sizes, and only if the kernel
     * takes a {@code GroupItem}, for the sizes of its groups and sub-groups.
     */
    protected abstract boolean admits(LaunchValues launch);

    /** The axis along which a thread's items lie. */
    protected int itemAxis() {
        return 0;
    }

    /** Whether a launch too small to fill the device should have a thread for each item, which its code then notices. */
    protected boolean needsThreads() {
        return false;
    }

    /**
     * A bit for each array or view, by its number among them. Even if arrays must be disjoint, two that both have their
     * bit may start at the same element of one allocation.
     */
    protected long coincidingArrays() {
        return 0;
    }

    final LoadedKernel.Shortcut asTwin() {
        return new LoadedKernel.Shortcut(
                loaded(),
                itemsPerThread,
                itemAxis(),
                needsThreads(),
                needsDisjointArrays,
                coincidingArrays(),
                this::admits);
    }
}
