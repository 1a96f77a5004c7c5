package dev.weft.algorithms.internal.scan;

import dev.weft.ByteArray;
import dev.weft.DeviceCode;
import dev.weft.I8;
import dev.weft.LongArray;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.scratch.Scratch;

/**
 * Which of some elements passed a test.
 *
 * @param bits a byte for each {@link #RUN} elements, the first in its lowest bit, and zeros up to the end of the last tile
 * @param starts how many passed before each tile
 * @param count how many passed in all
 */
@DeviceCode
public record Marks(long length, ByteArray bits, LongArray starts, LongArray count) {
    public static final int RUN = Byte.SIZE;

    /** A run for each item of a group. */
    public static final int ROW = DeviceProfile.GROUP * RUN;

    static final int ROWS = 4;
    public static final int TILE = ROWS * ROW;

    /** With room for at least one tile. */
    public static Marks in(Scratch scratch, long length, LongArray count) {
        long tiles = Math.max(Math.ceilDiv(length, TILE), 1);
        return new Marks(
                length, (ByteArray) scratch.take(new I8((byte) 0), tiles * (TILE / RUN)), scratch.longs(tiles), count);
    }

    /** The bits of the run that starts at this element. */
    public int of(long first) {
        return Byte.toUnsignedInt(bits.get(first / RUN));
    }

    /** How many passed before the start of a tile, or before the end. */
    public long before(long element) {
        return element < length ? starts.get(element / TILE) : count.get(0);
    }
}
