package dev.weft;

import org.jspecify.annotations.Nullable;

/** A device or its driver could not do what was asked. */
public class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Takes what went wrong. */
    public DeviceException(String message) {
        super(message);
    }

    /** Takes what went wrong, and why. */
    public DeviceException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
