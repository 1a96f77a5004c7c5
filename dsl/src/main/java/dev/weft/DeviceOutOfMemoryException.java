package dev.weft;

import org.jspecify.annotations.Nullable;

/** An array does not fit on the device, even after dropped arrays were collected. The device goes on working. */
public final class DeviceOutOfMemoryException extends DeviceException {
    private static final long serialVersionUID = 1;

    /** Takes a message that states the sizes. */
    public DeviceOutOfMemoryException(String message) {
        super(message);
    }

    /** Takes a message that states the sizes, and the driver's refusal. */
    public DeviceOutOfMemoryException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
