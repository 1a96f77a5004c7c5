package dev.weft.algorithms.internal.table;

import dev.weft.DeviceArray;
import dev.weft.DeviceCode;
import dev.weft.IntArray;
import dev.weft.LongArray;

/** Positions of either width, so that one kernel serves both. */
@DeviceCode
public sealed interface Indices {
    long get(long i);

    DeviceArray array();

    record Ints(IntArray values) implements Indices {
        @Override
        public long get(long i) {
            return values.get(i);
        }

        @Override
        public DeviceArray array() {
            return values;
        }
    }

    record Longs(LongArray values) implements Indices {
        @Override
        public long get(long i) {
            return values.get(i);
        }

        @Override
        public DeviceArray array() {
            return values;
        }
    }
}
