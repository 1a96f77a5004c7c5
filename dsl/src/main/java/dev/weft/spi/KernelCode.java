package dev.weft.spi;

import dev.weft.UnsupportedKernelException;
import dev.weft.internal.kernel.LoadedKernel;
import org.jspecify.annotations.Nullable;

/** One compiled kernel. The processor writes a subclass for each, and its launcher holds the only instance. */
public abstract class KernelCode {
    /** The newest format that this run time reads. */
    private static final int FORMAT = 3;

    private final int format;
    private volatile @Nullable LoadedKernel loaded;

    /** Takes the version of the contract that the subclass was generated for. */
    protected KernelCode(int format) {
        this.format = format;
    }

    /** States what the run time must know of this kernel. Called once, when the kernel is first used. */
    protected abstract void describe(KernelDescription kernel);

    /**
     * The number of elements in one of the kernel's local arrays, numbered as described. May be negative, or throw
     * {@link ArithmeticException}, for arguments that make no sense.
     */
    protected abstract long localLength(int array, LaunchValues launch);

    /** The generated Java, for one thread of one launch. Overridden unless it {@link KernelDescription#lacksJava}. */
    protected CpuProgram newCpuProgram(CpuLaunch launch) {
        throw new UnsupportedOperationException(getClass().getName() + " was not compiled to Java");
    }

    /** The kernel's faster twin, if it has one. Called once, when the kernel is first used. */
    protected @Nullable ShortcutCode shortcut() {
        return null;
    }

    /**
     * A tile kernel's code for each route, each a kernel of its own. The kernel itself then has none, and serves a device
     * that calls its method. Called once, when the kernel is first used.
     */
    protected KernelCode[] routes() {
        return new KernelCode[0];
    }

    final LoadedKernel loaded() {
        LoadedKernel kernel = loaded;
        return kernel != null ? kernel : load();
    }

    /** Refusals come from here, since from the constructor they would be buried in an initialiser's error. */
    private synchronized LoadedKernel load() {
        if (format > FORMAT) {
            throw new UnsupportedKernelException(getClass().getName() + " is in kernel format " + format
                    + ", but this Weft reads formats up to " + FORMAT
                    + ". Use a Weft at least as new as the weft-processor that compiled it.");
        }
        LoadedKernel kernel = loaded;
        if (kernel == null) {
            kernel = LoadedKernel.load(getClass(), format, this::describe, this::localLength, this::newCpuProgram);
            ShortcutCode twin = shortcut();
            if (twin != null) {
                kernel.offer(twin.asTwin());
            }
            for (KernelCode route : routes()) {
                kernel.tiles().routes().add(route.loaded());
            }
            loaded = kernel;
        }
        return kernel;
    }
}
