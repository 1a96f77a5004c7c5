package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.List;

/** A value or an effect in a basic block. Compared by identity. */
final class Node {
    /** More would tell nothing about a gang. */
    static final int MOST_ZEROS = 6;

    final Op op;
    final TypeKind type;
    final Level level;
    final List<Node> operands;

    /** How many of an integer's lowest bits are known to be zero. Nothing is known of one that varies in a gang. */
    final int zeros;

    /** What must come first, besides its operands. */
    final List<Node> follows = new ArrayList<>();

    /** A guess that no lane is before the first, or as much as a vector after it. It decides only how to load. */
    boolean isCompact;

    Node(Op op, TypeKind type, Level level, List<Node> operands, int zeros) {
        this.op = op;
        this.type = type;
        this.level = level;
        this.operands = operands;
        this.zeros = level == Level.ITEM ? 0 : Math.min(zeros, MOST_ZEROS);
    }

    Node operand(int index) {
        return operands.get(index);
    }

    boolean is(Op other) {
        return op.equals(other);
    }

    boolean is(long value) {
        return op instanceof Op.Constant(long bits) && bits == value;
    }

    boolean isConstant() {
        return op instanceof Op.Constant;
    }

    /** Of a constant. */
    long bits() {
        return ((Op.Constant) op).bits();
    }

    boolean varies() {
        return level == Level.ITEM;
    }

    boolean isRamp() {
        return op instanceof Op.Ramp;
    }

    /** Whether {@link #base} and {@link #stride} give every lane. */
    boolean isAffine() {
        return !varies() || isRamp();
    }

    Node base() {
        return isRamp() ? operand(0) : this;
    }

    long stride() {
        return op instanceof Op.Ramp(long stride) ? stride : 0;
    }

    /** Whether it is its first operand plus a constant. */
    boolean hasOffset() {
        return is(Operator.ADD) && Kinds.isInteger(type) && operand(1).isConstant();
    }

    /** Whether a segment makes it afresh where it is used, so that it has no place in a schedule. */
    boolean isFree() {
        return operands.isEmpty() || isRamp();
    }

    /** Whether it is a load or a store that one vector makes, or usually makes. */
    boolean isContiguous(int lanes) {
        return switch (op) {
            case Op.Load(Op.Access access) ->
                (operand(0).stride() == access.units() || (operand(0).isCompact && access.units() == 1))
                        && VectorApi.holds(access, lanes);
            case Op.Store(Op.Access access) ->
                operand(0).stride() == 1 && access.units() == 1 && VectorApi.holds(access, lanes);
            default -> false;
        };
    }
}
