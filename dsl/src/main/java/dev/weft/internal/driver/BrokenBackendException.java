package dev.weft.internal.driver;

import dev.weft.DeviceException;

/** A back end cannot look for devices, because of how the application was put together. No driver is at fault. */
public final class BrokenBackendException extends DeviceException {
    private static final long serialVersionUID = 1;

    /** The message gives the cause and the way out. */
    public BrokenBackendException(String message, Throwable cause) {
        super(message, cause);
    }
}
