package dev.weft.internal.tune;

import dev.weft.internal.launch.RangeSpec;
import java.util.LinkedHashSet;
import java.util.Set;

/** The group shapes that the tuner tries. They are few, since each may cost a build. */
final class GroupShapes {
    private static final int FEWEST_ITEMS = 32;
    private static final int MOST_ITEMS = 1024;

    private GroupShapes() {}

    /** Each power of two of items: as a row, and with more axes also 16, 32 and 64 wide. */
    static Set<RangeSpec> worthTrying(RangeSpec range) {
        Set<RangeSpec> shaped = new LinkedHashSet<>();
        for (int items = FEWEST_ITEMS; items <= MOST_ITEMS; items *= 2) {
            for (int width : range.rank() == 1 ? new int[] {items} : new int[] {items, 16, 32, 64}) {
                int x = range.rank() == 1 ? width : Math.min(Math.min(width, items), covering(range.x()));
                int rest = items / x;
                int z = Math.min(1 << (Integer.numberOfTrailingZeros(rest) / 2), covering(range.z()));
                shaped.add((RangeSpec) range.groupSize(x, Math.min(rest / z, covering(range.y())), z));
            }
        }
        return shaped;
    }

    /** The least power of two that covers a size, as far as a group can. */
    private static int covering(long size) {
        return Integer.highestOneBit(2 * Math.clamp(size, 1, MOST_ITEMS) - 1);
    }
}
