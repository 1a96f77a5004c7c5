package dev.weft.internal.fault;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Which bytes of an allocation are unspecified, and by which faults. Guarded by the device's lock. */
public final class Spoilage {
    /**
     * What an array or view reaches: {@code count} bytes between {@code from} and {@code to}, which is fewer than all
     * if it is a view with gaps. {@code layout} tells apart views that agree in the rest.
     */
    public record Reach(long from, long to, long count, long layout) {
        public Reach(long from, long to) {
            this(from, to, to - from, 0);
        }

        boolean hasGaps() {
            return count < to - from;
        }
    }

    private static final Reach DENSE = new Reach(0, 0);

    /**
     * A view with gaps is taken to spoil them too. It has a layer to itself, so that writing it again mends just what it
     * spoilt. All else shares one layer.
     */
    private final Map<Reach, Layer> layers = new HashMap<>();

    public boolean isEmpty() {
        return layers.isEmpty();
    }

    public Faults faultsIn(Reach reach) {
        Faults found = Faults.NONE;
        for (Layer layer : layers.values()) {
            found = found.and(layer.faultsIn(reach.from, reach.to));
        }
        return found;
    }

    /** Earlier faults stay, so that one read throws them all and leaves none for a later wait. */
    public void spoil(Reach reach, Faults causes) {
        Layer layer = layers.computeIfAbsent(reach.hasGaps() ? reach : DENSE, _ -> new Layer());
        Faults all = layer.faultsIn(reach.from, reach.to).and(causes);
        layer.cut(reach.from, reach.to);
        layer.runs.put(reach.from, new Run(reach.to, all));
    }

    public void mend(Reach reach) {
        if (reach.hasGaps()) {
            layers.remove(reach);
        } else {
            layers.values().forEach(layer -> layer.cut(reach.from, reach.to));
            layers.values().removeIf(layer -> layer.runs.isEmpty());
        }
    }

    private record Run(long to, Faults faults) {}

    private static final class Layer {
        /** By their first bytes. They do not overlap. */
        final NavigableMap<Long, Run> runs = new TreeMap<>();

        Faults faultsIn(long from, long to) {
            Map.Entry<Long, Run> before = runs.lowerEntry(from);
            Faults found = before != null && before.getValue().to > from ? before.getValue().faults : Faults.NONE;
            for (Run run : runs.subMap(from, to).values()) {
                found = found.and(run.faults);
            }
            return found;
        }

        void cut(long from, long to) {
            splitAt(from);
            splitAt(to);
            runs.subMap(from, to).clear();
        }

        private void splitAt(long place) {
            Map.Entry<Long, Run> across = runs.lowerEntry(place);
            if (across != null && across.getValue().to > place) {
                runs.put(place, across.getValue());
                runs.put(across.getKey(), new Run(place, across.getValue().faults));
            }
        }
    }
}
