package dev.weft.algorithms.internal.scratch;

import dev.weft.CommandQueue;
import dev.weft.Num;
import dev.weft.NumArray;
import dev.weft.internal.array.ApiAccess;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * The temporaries that earlier calls on a queue have left for later ones. The device's own pool would wait for their work
 * to end, and zero them; a queue runs in order, so here they can be handed on at once. A graph that is being recorded has a
 * cache of its own, whose arrays it keeps.
 *
 * <p>A cache is held weakly. The collector therefore empties it, as it does before an allocation is refused.
 */
final class ScratchCache {
    private static final int MOST_ARRAYS = 8;
    private static final Map<Object, WeakReference<ScratchCache>> OF_SEQUENCES = new WeakHashMap<>();

    private final Deque<NumArray<?>> newestFirst = new ArrayDeque<>();

    private ScratchCache() {}

    static ScratchCache of(CommandQueue queue) {
        Object sequence = ApiAccess.sequenceOf(queue);
        synchronized (OF_SEQUENCES) {
            WeakReference<ScratchCache> known = OF_SEQUENCES.get(sequence);
            ScratchCache cache = known == null ? null : known.get();
            if (cache == null) {
                cache = new ScratchCache();
                OF_SEQUENCES.put(sequence, new WeakReference<>(cache));
            }
            return cache;
        }
    }

    @SuppressWarnings("unchecked") // Its zero has the class that was asked for.
    synchronized <N extends Num<N>> Optional<NumArray<N>> take(N like, long length) {
        for (Iterator<NumArray<?>> arrays = newestFirst.iterator(); arrays.hasNext(); ) {
            NumArray<?> array = arrays.next();
            if (like.getClass().isInstance(array.zero()) && array.length() == length) {
                arrays.remove();
                return Optional.of((NumArray<N>) array);
            }
        }
        return Optional.empty();
    }

    synchronized void put(NumArray<?> array) {
        newestFirst.addFirst(array);
        if (newestFirst.size() > MOST_ARRAYS) {
            newestFirst.removeLast().close();
        }
    }
}
