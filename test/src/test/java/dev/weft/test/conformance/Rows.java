package dev.weft.test.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.LongArray;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Compares an array in which each item wrote a row of results. */
final class Rows {
    private Rows() {}

    static void assertEach(LongArray rows, int width, String what, IntFunction<long[]> expectedRow) {
        long[] all = rows.toArray();
        assertTrue(all.length > 0, "there are no rows");
        for (int item = 0; item < all.length / width; item++) {
            long[] row = Arrays.copyOfRange(all, item * width, (item + 1) * width);
            assertArrayEquals(expectedRow.apply(item), row, what + ", item " + item);
        }
    }
}
