package dev.weft.spi;

/** One compiled kernel. The processor writes a subclass for each, and its launcher holds the only instance. */
public abstract class KernelCode {
    /** The newest format that this run time reads. */
    private static final int FORMAT = 1;

    /** Takes the version of the contract that the subclass was generated for. */
    protected KernelCode(int format) {}

    /** States what the run time must know of this kernel. Called once, when the kernel is first used. */
    protected abstract void describe(KernelDescription kernel);

    /**
     * The number of elements in one of the kernel's local arrays, numbered as described. May be negative, or throw
     * {@link ArithmeticException}, for arguments that make no sense.
     */
    protected abstract long localLength(int array, LaunchValues launch);

    /** The generated Java, for one thread of one launch. */
    protected abstract CpuProgram newCpuProgram(CpuLaunch launch);
}
