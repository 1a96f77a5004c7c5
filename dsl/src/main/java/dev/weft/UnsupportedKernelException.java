package dev.weft;

/**
 * A kernel cannot run, whatever its arguments: the device lacks something that it needs, such as FP64 or a sub-group
 * size, or it must be compiled again. Other kernels are not affected.
 */
public final class UnsupportedKernelException extends DeviceException {
    private static final long serialVersionUID = 1;

    /** Takes a message that names the kernel and the way out. */
    public UnsupportedKernelException(String message) {
        super(message);
    }
}
