package dev.weft.backend.cpu.reference;

/** A mistake that only this device can see. Its stack trace is that of the access. */
class Finding extends RuntimeException {
    private static final long serialVersionUID = 1;

    Finding(String message) {
        super(message);
    }
}
