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

    /** The size in whole 32-bit words, which a driver must allocate: an atomic on 16 bits replaces the word that holds them. */
    public long paddedBytes() {
        return Math.ceilDiv(bytes(), Integer.BYTES) * Integer.BYTES;
    }

    /** The length of the Java array that would hold it. */
    public long carrierLength() {
        return bytes() / carrier.bytes();
    }
}
