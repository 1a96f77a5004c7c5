package dev.weft.algorithms.internal.scan;

import dev.weft.CommandQueue;
import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.LongArray;
import dev.weft.Range;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;

/**
 * One launch of a compaction. The scan of a test says where each element that passes it goes.
 *
 * @param length how many elements there are
 * @param count gets how many pass
 */
@DeviceCode
public record Selector(ChunkPass pass, LongArray partials, long length, LongArray count) {
    public interface Mover {
        void move(long from, long to);
    }

    public static void run(CommandQueue queue, long length, LongArray count, BiConsumer<Range, Selector> kernel) {
        ChunkPass.runScan(
                queue,
                length,
                count,
                (_, range, pass, partials) -> kernel.accept(range, new Selector(pass, partials, length, count)));
    }

    public void select(GroupItem it, LongPredicate keep, Mover mover) {
        if (length == 0 && it.localIndex() == 0) {
            count.set(0, 0);
        }
        pass.scan(it, 0L, Long::sum, i -> keep.test(i) ? 1L : 0L, partials::get, partials::set, (i, before, after) -> {
            if (after > before) {
                mover.move(i, before);
            }
            if (i == length - 1) {
                count.set(0, after);
            }
        });
    }
}
