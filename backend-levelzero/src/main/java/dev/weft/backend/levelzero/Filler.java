package dev.weft.backend.levelzero;

/**
 * Fills memory through one list, sparing the driver patterns of more than a byte.
 *
 * <p>Symptom: each fill with such a pattern keeps a page or two until its list is destroyed. Older releases also write
 * it in whole words whatever the address, and count the words in 32 bits.
 *
 * <p>Driver: Intel's. Later releases give the pages back in a call that API 1.4 lacks.
 *
 * <p>Remedy: a pattern of equal bytes, such as zero, goes as one byte. The driver gets only so many others, and only
 * for whole words. The rest are written a byte at a time into the first element, which copies then double.
 *
 * <p>Cost: such a fill is a command for each byte of the pattern and for each doubling, and reads what it writes.
 */
final class Filler {
    private static final int MAX_WIDE_FILLS = 1024;
    private static final long MAX_WIDE_BYTES = 0xFFFF_FFFFL * Integer.BYTES;
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    private final CommandList list;
    private int wideFills;

    Filler(CommandList list) {
        this.list = list;
    }

    void fill(long target, long bytes, long pattern, int patternBytes) {
        long differences = pattern ^ ((pattern & 0xFF) * EACH_BYTE);
        if (Long.numberOfTrailingZeros(differences) >= patternBytes * Byte.SIZE) {
            list.fill(target, bytes, pattern, 1);
        } else if (wideFills < MAX_WIDE_FILLS && (target | bytes) % Integer.BYTES == 0 && bytes <= MAX_WIDE_BYTES) {
            wideFills++;
            list.fill(target, bytes, pattern, patternBytes);
        } else {
            for (int index = 0; index < patternBytes; index++) {
                list.fill(target + index, 1, pattern >>> (index * Byte.SIZE), 1);
            }
            for (long filled = patternBytes; filled < bytes; filled *= 2) {
                list.copy(target, target + filled, Math.min(filled, bytes - filled));
            }
        }
    }
}
