package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Lockstep.Variable;
import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Straight code with no barrier, as a graph. Only an item's own accesses must keep their order in it. */
final class BasicBlock {
    /** To pick one vector's lanes from. With more, it is as fast to load an item at a time. */
    private static final int MOST_VECTORS_PERMUTED = 4;

    final Graph graph;

    /** Which list has the gangs that run it. */
    final int depth;

    /** The values that it leaves in variables. */
    final Map<Variable, Node> assigned = new LinkedHashMap<>();

    final List<Node> effects = new ArrayList<>();

    private final Map<Integer, History> histories = new HashMap<>();
    private @Nullable Node lastCheck;

    /** The condition of the vote that ends it, if one does. */
    @Nullable
    Node ballot;

    int ballotDepth;

    /** The last write to some memories that may overlap, and the loads since. */
    private static final class History {
        final List<Node> write = new ArrayList<>();
        final Map<List<Object>, Node> loads = new LinkedHashMap<>();
    }

    /**
     * An element of a memory.
     *
     * @param buffer is equal for two that may overlap
     */
    record Place(Op.Access access, int buffer, Node start, Node index) {}

    BasicBlock(int lanes, int depth) {
        this.graph = new Graph(lanes);
        this.depth = depth;
    }

    Node load(Place place) {
        Node permuted = permuted(place);
        if (permuted != null) {
            return permuted;
        }
        Place at = displaced(place);
        History history = history(at);
        return history.loads.computeIfAbsent(List.of(at.access, at.index), _ -> {
            TypeKind type = Kinds.promoted(at.access.element());
            Node load = graph.add(new Op.Load(at.access), type, Level.STRIP, List.of(at.index, at.start), 0);
            load.follows.addAll(history.write);
            return load;
        });
    }

    /**
     * Picks the lanes out of a few neighbouring vectors, if they are sure to lie there: by a short stride, as the fields
     * of small records do, or by a masked index, as those of a shuffle do.
     */
    private @Nullable Node permuted(Place place) {
        Node index = place.index;
        int units = place.access.units();
        if (!index.varies() || !VectorApi.holds(place.access, graph.lanes)) {
            return null;
        }
        long stride = index.stride() / units;
        if (index.stride() % units == 0 && stride > 1 && stride <= MOST_VECTORS_PERMUTED) {
            // The fields of one record share their vectors.
            long field = index.base().hasOffset()
                    ? Math.floorMod(index.base().operand(1).bits(), index.stride()) / units
                    : 0;
            Node base = graph.apply(Operator.SUB, index.base(), field * units);
            return picked(place, base, graph.ramp(graph.ofInt(field), stride), stride * graph.lanes - 1);
        }
        boolean hasBase = index.is(Operator.ADD) && !index.operand(0).varies();
        Node bits = hasBase ? index.operand(1) : index;
        boolean isMasked =
                units == 1 && bits.is(Operator.AND) && bits.operand(1).isConstant();
        return isMasked && Long.compareUnsigned(bits.operand(1).bits(), (long) MOST_VECTORS_PERMUTED * graph.lanes) < 0
                ? picked(
                        place,
                        hasBase ? index.operand(0) : graph.ofInt(0),
                        bits,
                        bits.operand(1).bits())
                : null;
    }

    /** The elements so many after a base, none of which is further than {@code farthest}. */
    private Node picked(Place place, Node base, Node elements, long farthest) {
        int units = place.access.units();
        Node lane = graph.apply(Operator.AND, elements, graph.lanes - 1);
        IntFunction<Node> from = first -> {
            Node window = graph.ramp(graph.apply(Operator.ADD, base, (long) first * units), units);
            Node vector = load(new Place(place.access, place.buffer, place.start, window));
            return graph.pure(Op.Internal.PERMUTE, vector.type, List.of(vector, lane));
        };
        Node result = from.apply(0);
        for (int first = graph.lanes; first <= farthest; first += graph.lanes) {
            result = graph.apply(Operator.SELECT, graph.apply(Operator.LT, elements, first), result, from.apply(first));
        }
        return result;
    }

    /** The fields of a record then share one index. */
    private Place displaced(Place place) {
        Node base = place.index.base();
        if (!base.hasOffset()) {
            return place;
        }
        Op.Access old = place.access;
        Op.Access access = new Op.Access(
                old.memory(), old.unit(), old.element(), (int) base.operand(1).bits());
        return new Place(access, place.buffer, place.start, graph.ramp(base.operand(0), place.index.stride()));
    }

    void store(Place place, Node mask, Node value) {
        Place at = displaced(place);
        // Where the items agree on what to store, one does it.
        Node when = mask.varies() && !at.index.varies() && !value.varies()
                ? graph.pure(Op.Internal.ANY, TypeKind.BOOLEAN, List.of(mask))
                : mask;
        if (!mask.is(0)) {
            write(at, new Op.Store(at.access), TypeKind.VOID, Level.STRIP, List.of(when, value));
        }
    }

    /** The mask is the first operand. */
    Node atomic(Place place, Op.Atomic atomic, List<Node> operands) {
        return write(place, atomic, atomic.access().element(), Level.ITEM, operands);
    }

    private Node write(Place at, Op op, TypeKind type, Level least, List<Node> others) {
        List<Node> operands = new ArrayList<>(List.of(at.index, at.start));
        operands.addAll(others);
        Node write = effect(op, type, least, operands);
        History history = history(at);
        write.follows.addAll(history.write);
        write.follows.addAll(history.loads.values());
        histories.remove(at.buffer);
        history(at).write.add(write);
        return write;
    }

    private History history(Place place) {
        return histories.computeIfAbsent(place.buffer, _ -> new History());
    }

    /** A load may pass a check, since it cannot fail. No effect may. */
    void check(Op.Check check, List<Node> operands) {
        if (!operands.getFirst().is(0)) {
            // The lane that fails can widen its own int.
            List<Node> narrow = operands.stream()
                    .map(operand -> Graph.isWidened(operand) ? operand.operand(0) : operand)
                    .toList();
            lastCheck = effect(check, TypeKind.VOID, Level.GANG, narrow);
        }
    }

    Node effect(Op op, TypeKind type, Level least, List<Node> operands) {
        Node effect = graph.add(op, type, least, operands, 0);
        if (lastCheck != null) {
            effect.follows.add(lastCheck);
        }
        effects.add(effect);
        return effect;
    }
}
