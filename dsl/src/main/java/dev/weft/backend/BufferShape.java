package dev.weft.backend;

/**
 * What a buffer is to hold.
 *
 * @param elementBytes the size of an element: that of the carrier, except for records
 */
public record BufferShape(Carrier carrier, int elementBytes, long elements) {
    public long bytes() {
        return elements * elementBytes;
    }

    /** The length of the Java array that would hold it. */
    public long carrierLength() {
        return bytes() / carrier.bytes();
    }
}
