package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Lockstep.Variable;
import java.lang.classfile.TypeKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Cuts a basic block into as few segments as it can. No vector then meets a branch or a call, where the JIT would put
 * it on the heap, and no method is too large for the JIT to inline the Vector API into.
 */
final class Scheduler {
    /** Of a segment, in about as many calls of the Vector API. HotSpot 25 keeps half as many again in registers. */
    private static final int HEAVIEST = 110;

    private static final List<Segment.Kind> TURNS =
            List.of(Segment.Kind.UNIFORM, Segment.Kind.VECTOR, Segment.Kind.SCALAR);

    private final BasicBlock block;
    private final List<Node> order = new ArrayList<>();

    private Scheduler(BasicBlock block) {
        this.block = block;
    }

    /** The variables that pass from one basic block to another, and that some effect depends on. */
    static Set<Variable> carried(Vectorizer code) {
        Map<Variable, List<Node>> values = new HashMap<>();
        Deque<Node> pending = new ArrayDeque<>();
        for (BasicBlock block : code.blocks) {
            block.assigned.forEach((variable, value) ->
                    values.computeIfAbsent(variable, _ -> new ArrayList<>()).add(value));
            pending.addAll(block.effects);
            Stream.ofNullable(block.ballot).forEach(pending::add);
        }
        Set<Variable> carried = new HashSet<>(code.pinned);
        carried.forEach(variable -> pending.addAll(values.getOrDefault(variable, List.of())));
        Set<Node> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            Node node = pending.remove();
            if (seen.add(node)) {
                pending.addAll(node.operands);
                if (node.op instanceof Op.Read(Variable variable) && carried.add(variable)) {
                    pending.addAll(values.getOrDefault(variable, List.of()));
                }
            }
        }
        return carried;
    }

    /** {@code carried} has the shapes of those variables. */
    static List<Segment> schedule(BasicBlock block, Map<Variable, Shape> carried) {
        Scheduler scheduler = new Scheduler(block);
        List<Node> writes = scheduler.finish(carried);
        List<Segment> segments = scheduler.cut();
        writes.forEach(write -> advance(write, segments));
        segments.removeIf(segment -> segment.nodes().isEmpty());
        return segments;
    }

    /** Adds the writes of variables and the vote, orders the nodes that are needed, and returns the writes. */
    private List<Node> finish(Map<Variable, Shape> carried) {
        Graph graph = block.graph;
        Map<Variable, Node> values = new LinkedHashMap<>();
        block.assigned.forEach((variable, value) -> {
            Shape shape = carried.get(variable);
            if (shape != null && !value.base().is(new Op.Read(variable))) {
                values.put(variable, saved(shape.level() == Level.ITEM ? value : value.base()));
            }
        });
        Node ballot = block.ballot == null ? null : saved(block.ballot);
        Map<Op, Node> writes = new LinkedHashMap<>();
        values.forEach((variable, value) -> {
            Level level = Objects.requireNonNull(carried.get(variable)).level();
            writes.put(
                    new Op.Read(variable), graph.add(new Op.Write(variable), TypeKind.VOID, level, List.of(value), 0));
        });
        Set<Node> needed = new HashSet<>(block.effects);
        needed.addAll(writes.values());
        if (ballot != null) {
            // As the last node it lands in the last loop, so it may overwrite the list that the loops go by.
            needed.add(graph.add(new Op.Vote(block.ballotDepth), TypeKind.VOID, Level.GANG, List.of(ballot), 0));
        }
        for (Node node : graph.nodes.reversed()) {
            if (needed.contains(node)) {
                needed.addAll(node.operands);
            }
        }
        graph.nodes.stream()
                .filter(node -> needed.contains(node) && !node.isFree())
                .forEach(order::add);
        for (Node node : order) {
            node.follows.retainAll(needed);
            for (Node operand : node.operands) {
                Node write = writes.get(operand.base().op);
                if (write != null) {
                    write.follows.add(node);
                }
            }
        }
        return List.copyOf(writes.values());
    }

    /** The value, or a copy if it stands in a variable that is about to be overwritten. */
    private Node saved(Node value) {
        return value.base().op instanceof Op.Read(Variable variable) && block.assigned.containsKey(variable)
                ? block.graph.add(Op.Internal.COPY, value.type, Level.STRIP, List.of(value), 0)
                : value;
    }

    private static List<Node> predecessors(Node node) {
        List<Node> all = new ArrayList<>(node.follows);
        node.operands.forEach(operand -> all.add(operand.base()));
        return all;
    }

    /** From the end backwards, so that each node is as late as it can be: what is loaded early must be kept in memory again. */
    private List<Segment> cut() {
        Map<Node, Integer> successors = new HashMap<>();
        order.forEach(node -> predecessors(node).forEach(earlier -> successors.merge(earlier, 1, Integer::sum)));
        List<Segment> segments = new ArrayList<>();
        List<Node> remaining = order.reversed();
        for (int turn = 0; !remaining.isEmpty(); turn++) {
            Segment.Kind kind = TURNS.get(turn % TURNS.size());
            List<Node> taken = new ArrayList<>();
            List<Node> left = new ArrayList<>();
            Set<Node> inputs = new HashSet<>();
            int weight = 0;
            for (Node node : remaining) {
                if (weight + inputs.size() < HEAVIEST
                        && successors.getOrDefault(node, 0) == 0
                        && Segment.Kind.of(node, block.graph.lanes) == kind) {
                    taken.add(node);
                    weight += weight(node);
                    inputs.remove(node);
                    inputs.addAll(node.operands);
                    predecessors(node).forEach(earlier -> successors.merge(earlier, -1, Integer::sum));
                } else {
                    left.add(node);
                }
            }
            segments.addFirst(new Segment(kind, block.depth, new ArrayList<>(taken.reversed())));
            remaining = left;
        }
        return segments;
    }

    private static int weight(Node node) {
        if (!node.varies() || (node.op instanceof Op.Operator && !node.is(Op.Operator.CONVERT))) {
            return 1;
        }
        return node.op instanceof Op.Load && !node.operand(0).isRamp() && node.operand(0).isCompact ? 14 : 3;
    }

    /** Moves the write of a variable up to where its value is made, which spares that a place of its own. */
    private static void advance(Node write, List<Segment> segments) {
        Node value = write.operand(0);
        int from = indexOf(write, segments);
        int to = indexOf(value, segments);
        if (to >= 0
                && value.level == write.level
                && write.follows.stream().allMatch(reader -> indexOf(reader, segments) <= to)) {
            segments.get(from).nodes().remove(write);
            segments.get(to).nodes().add(write);
        }
    }

    private static int indexOf(Node node, List<Segment> segments) {
        int index = segments.size() - 1;
        while (index >= 0 && !segments.get(index).nodes().contains(node)) {
            index--;
        }
        return index;
    }
}
