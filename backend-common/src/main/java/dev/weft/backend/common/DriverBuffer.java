package dev.weft.backend.common;

import dev.weft.backend.Buffer;

/** A buffer that kernels can be given. */
public interface DriverBuffer extends Buffer {
    /** What stands for it in the driver's calls, and among a kernel's arguments. */
    long handle();

    /** Where kernels find it, or 0 if the driver does not say. */
    default long address() {
        return 0;
    }
}
