package dev.weft.backend.cpu.lanes;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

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

    /** What its nodes use and it does not work out, ramps aside. */
    Set<Node> inputs() {
        Set<Node> inputs = new LinkedHashSet<>();
        nodes.forEach(node -> node.operands.forEach(operand -> inputs.add(operand.base())));
        nodes.forEach(inputs::remove);
        return inputs;
    }
}
