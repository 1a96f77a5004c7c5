package dev.weft;

import dev.weft.internal.fault.KernelFault;
import java.util.OptionalLong;

/**
 * A work item failed a check. The next wait on the launch's queue throws it, once. So does every read of an array that
 * the launch could write, or that was computed from one, until the array is written again. The device stays usable.
 */
public final class KernelException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String kernel;
    private final String file;
    private final int line;
    private final long workItem;
    private final boolean indexed;
    private final long index;
    private final long length;

    KernelException(KernelFault fault) {
        super(fault.message(), fault.cause());
        kernel = fault.kernel();
        file = fault.site().at().file();
        line = fault.site().at().line();
        workItem = fault.item();
        indexed = fault.indexed();
        index = fault.value();
        length = fault.length();
    }

    /** The kernel's class and method, such as {@code Blas.saxpy}. */
    public String kernel() {
        return kernel;
    }

    /** The name of the source file with the check, such as {@code Blas.java}. */
    public String file() {
        return file;
    }

    /** The line of the check. */
    public int line() {
        return line;
    }

    /** The {@link WorkItem#index()} of the item that failed. If several did, it is one of them. */
    public long workItem() {
        return workItem;
    }

    /** The index of an access that was out of bounds or misaligned. */
    public OptionalLong index() {
        return indexed ? OptionalLong.of(index) : OptionalLong.empty();
    }

    /** The length of the array, or the extent of the view's axis, that {@link #index()} was used on. */
    public OptionalLong length() {
        return indexed ? OptionalLong.of(length) : OptionalLong.empty();
    }
}
