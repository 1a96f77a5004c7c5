package dev.weft.algorithms;

import dev.weft.CommandQueue;
import dev.weft.DeviceArray;
import dev.weft.backend.support.Temporaries;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * The temporaries that earlier calls on a queue have left for later ones. The device's own pool would wait for their work
 * to end, and zero them; a queue runs in order, so here they can be handed on at once.
 *
 * <p>A shelf is held weakly. The collector therefore empties it, as it does before an allocation is refused.
 */
final class Shelf {
    private static final int MOST_ARRAYS = 8;
    private static final Map<CommandQueue, WeakReference<Shelf>> SHELVES = new WeakHashMap<>();

    private final Deque<DeviceArray> newestFirst = new ArrayDeque<>();

    private Shelf() {}

    static Shelf of(CommandQueue queue) {
        synchronized (SHELVES) {
            WeakReference<Shelf> known = SHELVES.get(queue);
            Shelf shelf = known == null ? null : known.get();
            if (shelf == null) {
                shelf = new Shelf();
                SHELVES.put(queue, new WeakReference<>(shelf));
            }
            return shelf;
        }
    }

    synchronized <A extends DeviceArray> Optional<A> take(Class<A> type, long length) {
        for (Iterator<DeviceArray> arrays = newestFirst.iterator(); arrays.hasNext(); ) {
            DeviceArray array = arrays.next();
            if (type.isInstance(array) && array.length() == length) {
                arrays.remove();
                Temporaries.reuse(array);
                return Optional.of(type.cast(array));
            }
        }
        return Optional.empty();
    }

    synchronized void put(DeviceArray array) {
        newestFirst.addFirst(array);
        if (newestFirst.size() > MOST_ARRAYS) {
            newestFirst.removeLast().close();
        }
    }
}
