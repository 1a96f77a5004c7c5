package dev.weft.algorithms;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.BF16;
import dev.weft.Device;
import dev.weft.F32;
import dev.weft.I8;
import dev.weft.NumArray;
import dev.weft.Summand;
import dev.weft.test.DeviceTest;

/** The reductions that code can call without knowing its element type. */
class GenericCallsTest {
    @DeviceTest
    void sumsAreWideAndExtremesKeepTheirType(Device device) {
        reduces(device, new I8((byte) 0));
        reduces(device, BF16.of(0));
        reduces(device, new F32(0));
    }

    private static <N extends Summand<N, S>, S extends Summand<S, S>> void reduces(Device device, N like) {
        NumArray<N> x = NumArray.allocate(device, like, 1000);
        x.fill(like.valueOf(100));
        x.store(7, like.valueOf(-3));
        x.store(900, like.valueOf(101));
        assertEquals(like.widen().valueOf(998 * 100 - 3 + 101), Algorithms.sum(x));
        assertEquals(like.widen().valueOf(998 * 10_000 + 9 + 101 * 101), Algorithms.dot(x, x));
        assertEquals(like.valueOf(-3), Algorithms.min(x));
        assertEquals(like.valueOf(101), Algorithms.max(x));
    }
}
