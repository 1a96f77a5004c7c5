package dev.weft.algorithms.internal.scan;

import dev.weft.DeviceCode;
import dev.weft.GroupItem;
import dev.weft.Range;
import dev.weft.algorithms.internal.DeviceProfile;
import dev.weft.algorithms.internal.element.Pairwise;
import dev.weft.algorithms.internal.element.Sink;
import dev.weft.algorithms.internal.element.Source;
import java.util.function.LongFunction;

/**
 * One launch of a scan by the caller's operator. Every device has groups of {@link #GROUP}, and chunks that depend only on
 * the length, so all give the same bits.
 */
@DeviceCode
public record PrefixPass(long length, int chunk, Step step) {
    public static final int GROUP = DeviceProfile.GROUP;

    private static final int LEAST_CHUNK = 16 * GROUP;
    private static final int WANTED_CHUNKS = 4096;

    public enum Step {
        /** Stores each chunk's total. */
        TOTALS,
        /** Turns those into what comes before each chunk, in one group. */
        CARRIES,
        RESULTS
    }

    public interface Launcher {
        void launch(Range range, PrefixPass pass);
    }

    /** How many totals a scan needs room for. */
    public static long chunksIn(long length) {
        return Math.max(Math.ceilDiv(length, chunkFor(length)), 1);
    }

    private static int chunkFor(long length) {
        return Math.clamp(Long.highestOneBit(length / WANTED_CHUNKS), LEAST_CHUNK, Pairwise.MOST_FOR_A_LANE * GROUP);
    }

    public static void run(long length, Launcher kernel) {
        int chunk = chunkFor(length);
        long chunks = chunksIn(length);
        if (chunks > 1) {
            kernel.launch(Range.ofGroups(chunks), new PrefixPass(length, chunk, Step.TOTALS));
            kernel.launch(Range.ofGroups(1), new PrefixPass(chunks, Math.toIntExact(chunks), Step.CARRIES));
        }
        kernel.launch(Range.ofGroups(chunks), new PrefixPass(length, chunk, Step.RESULTS));
    }

    public <T> void scan(
            GroupItem it,
            Pairwise<T> tree,
            LongFunction<T> element,
            Source<T> load,
            Sink<T> store,
            Ordered.Prefixes<T> out) {
        if (step == Step.TOTALS) {
            long first = it.groupIndex() * chunk;
            int count = (int) Math.min(length - first, chunk);
            T total = tree.together(it, chunk, count, tree.quads(element, first, count));
            if (it.localIndex() == 0) {
                store.set(it.groupIndex(), total);
            }
            return;
        }
        boolean last = step == Step.RESULTS;
        T carry = it.groupIndex() == 0 ? tree.identity() : load.get(it.groupIndex());
        new Ordered<>(length, chunk, tree.identity(), tree.op(), i -> last ? element.apply(i) : load.get(i))
                .scan(it, carry, (i, before, after) -> {
                    if (last) {
                        out.accept(i, before, after);
                    } else {
                        store.set(i, before);
                    }
                });
    }
}
