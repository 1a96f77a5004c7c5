package dev.weft.backend.cpu.lanes;

import java.lang.classfile.TypeKind;
import java.util.Collections;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Some nodes of a basic block, in order, that become one method. */
record Segment(Kind kind, int depth, List<Node> nodes) {

    enum Kind {
        /** It runs once for the strip. */
        UNIFORM,
        /** A loop over the gangs. */
        VECTOR,
        /** A loop over the items, for what vectors cannot do or do no faster. */
        SCALAR;

        static Kind of(Node node, int lanes) {
            if (!node.varies()) {
                return node.level == Level.STRIP ? UNIFORM : VECTOR;
            }
            boolean isScalar = switch (node.op) {
                case Op.Load _, Op.Store _ -> !node.isContiguous(lanes);
                case Op.Atomic _, Op.Call _, Op.MathCall _ -> true;
                case Op.Operator operator ->
                    operator == Op.Operator.REM
                            || operator == Op.Operator.MULHIGH
                            || (operator == Op.Operator.DIV && Kinds.isInteger(node.type));
                default -> false;
            };
            return isScalar ? SCALAR : VECTOR;
        }
    }

    /** The mask of its stores, if they share one and are all that it does. A gang with no item in that mask has no work. */
    Optional<Node> commonMask(Predicate<Node> isUsedLater) {
        List<Node> results = nodes.stream()
                .filter(node -> node.type == TypeKind.VOID || node.op instanceof Op.Atomic || isUsedLater.test(node))
                .toList();
        Node mask = results.getFirst().operands.size() > 2 ? results.getFirst().operand(2) : null;
        return Optional.ofNullable(mask)
                .filter(common -> !common.isConstant())
                .filter(common -> results.stream()
                        .allMatch(node ->
                                node.op instanceof Op.Store && node.operand(2).equals(common)))
                .filter(common -> sourcesOf(common).stream().noneMatch(node -> node.op instanceof Op.Load));
    }

    /** Those of its nodes that a value is worked out from, itself included, in order. */
    List<Node> sourcesOf(Node value) {
        Set<Node> needed = new HashSet<>(Set.of(value));
        for (Node node : nodes.reversed()) {
            if (needed.contains(node)) {
                node.operands.forEach(operand -> needed.add(operand.base()));
            }
        }
        return nodes.stream().filter(needed::contains).toList();
    }

    /** The vectors that are the same for every gang, in order. The JIT would not take a load out of a loop that stores. */
    List<Node> invariants(Predicate<Node> isUsedLater) {
        Set<Node> found = new LinkedHashSet<>();
        for (Node node : nodes) {
            if (kind == Kind.VECTOR
                    && node.type != TypeKind.VOID
                    && node.varies()
                    && !isUsedLater.test(node)
                    && Collections.disjoint(node.follows, nodes)
                    && node.operands.stream()
                            .allMatch(operand -> operand.base().level == Level.STRIP || found.contains(operand))) {
                found.add(node);
            }
        }
        return List.copyOf(found);
    }

    /** The displacements of the loads that differ from this one in nothing else. */
    IntSummaryStatistics displacementsBeside(Node load) {
        int memory = ((Op.Load) load.op).access().memory();
        return nodes.stream()
                .filter(node -> node.op instanceof Op.Load other
                        && other.access().memory() == memory
                        && node.operands.equals(load.operands))
                .mapToInt(node -> ((Op.Load) node.op).access().displacement())
                .summaryStatistics();
    }

    /** What its nodes use and it does not work out, ramps aside. */
    Set<Node> inputs() {
        Set<Node> inputs = new LinkedHashSet<>();
        nodes.forEach(node -> node.operands.forEach(operand -> inputs.add(operand.base())));
        nodes.forEach(inputs::remove);
        return inputs;
    }
}
