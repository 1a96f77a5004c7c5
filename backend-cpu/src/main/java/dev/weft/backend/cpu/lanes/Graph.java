package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes the nodes of one basic block, each once, and simplifies as it goes. Its rules keep indices as ramps, so that
 * neighbouring accesses are seen to be so, and work out as little as they can for each item.
 */
final class Graph {
    final int lanes;

    /** In an order in which they could run. */
    final List<Node> nodes = new ArrayList<>();

    private final Map<List<Object>, Node> known = new HashMap<>();
    private final Map<Node, Node> narrowed = new HashMap<>();
    private final Expansions expansions = new Expansions(this);

    Graph(int lanes) {
        this.lanes = lanes;
    }

    /** A node that is never shared. */
    Node add(Op op, TypeKind type, Level least, List<Node> operands, int zeros) {
        Level level = least;
        for (Node operand : operands) {
            level = level.finer(operand.level);
        }
        Node node = new Node(op, type, op == Op.Internal.ANY ? Level.GANG : level, operands, zeros);
        node.isCompact = node.varies() && Folding.isCompact(node);
        nodes.add(node);
        return node;
    }

    Node leaf(Op op, TypeKind type, Level level, int zeros) {
        return known.computeIfAbsent(List.of(op, type), _ -> add(op, type, level, List.of(), zeros));
    }

    /** Without simplifying it. */
    Node pure(Op op, TypeKind type, List<Node> operands) {
        Level least = op instanceof Op.Ramp ? Level.ITEM : Level.STRIP;
        return known.computeIfAbsent(
                List.of(op, type, operands), _ -> add(op, type, least, operands, Folding.zeros(op, type, operands)));
    }

    Node constant(TypeKind type, long bits) {
        long exact = Kinds.bytes(type) == Integer.BYTES ? (int) bits : bits;
        return leaf(new Op.Constant(exact), type, Level.STRIP, Long.numberOfTrailingZeros(exact));
    }

    Node ofInt(long value) {
        return constant(TypeKind.INT, value);
    }

    Node ramp(Node base, long stride) {
        long exact = base.type == TypeKind.INT ? (int) stride : stride;
        return exact == 0 ? base : pure(new Op.Ramp(exact), base.type, List.of(base));
    }

    /** The index in the strip. */
    Node item() {
        return ramp(leaf(Op.Internal.GANG, TypeKind.INT, Level.GANG, laneBits()), 1);
    }

    int laneBits() {
        return Integer.numberOfTrailingZeros(lanes);
    }

    /** Whether its low bits count the lanes, and its others are the same in all of them. */
    boolean isAligned(Node node) {
        return node.stride() == 1 && node.base().zeros >= laneBits();
    }

    /** The constant has the type of the first operand, unless it is the count of a shift. */
    Node apply(Operator operator, Node a, long b) {
        boolean shifts = operator == Operator.SHL || operator == Operator.SHR || operator == Operator.USHR;
        return apply(operator, a, constant(shifts ? TypeKind.INT : a.type, b));
    }

    /** Any operator but {@code CONVERT}. */
    Node apply(Operator operator, Node... all) {
        Node a = all[0];
        Node b = all[all.length - 1];
        TypeKind type = operator.resultOf(a.type, b.type);
        Node simple;
        if (operator == Operator.SELECT) {
            simple = select(a, all[1], b);
        } else if (Kinds.isReal(a.type) || operator == Operator.BITCAST) {
            simple = real(operator, a);
        } else if (a.isConstant() && b.isConstant()) {
            simple = constant(type, Folding.evaluate(operator, a.type, a.bits(), b.bits()));
        } else if (a.isConstant() && Folding.commutes(operator)) {
            simple = apply(operator, b, a);
        } else {
            simple = a.type == TypeKind.BOOLEAN ? logical(operator, a, b) : integer(operator, a, b);
        }
        return simple != null ? simple : pure(operator, type, List.of(all));
    }

    private @Nullable Node real(Operator operator, Node a) {
        return switch (operator) {
            case BITCAST ->
                a.isConstant()
                        ? constant(Kinds.ofSameSize(a.type), a.bits())
                        : a.is(Operator.BITCAST) ? a.operand(0) : null;
            case FLOOR, CEIL, RINT -> a.varies() ? expansions.round(operator, a) : null;
            default -> null;
        };
    }

    private @Nullable Node logical(Operator operator, Node a, Node b) {
        return switch (operator) {
            case NOT -> a.is(Operator.NOT) ? a.operand(0) : null;
            case AND -> b.is(1) || a.equals(b) ? a : b.is(0) ? b : null;
            case OR -> b.is(0) || a.equals(b) ? a : b.is(1) ? b : null;
            case XOR -> b.is(0) ? a : b.is(1) ? apply(Operator.NOT, a) : null;
            case EQ -> apply(Operator.NOT, apply(Operator.XOR, a, b));
            default -> null;
        };
    }

    private @Nullable Node select(Node condition, Node a, Node b) {
        if (condition.isConstant() || a.equals(b)) {
            return condition.is(0) ? b : a;
        }
        if (a.type == TypeKind.BOOLEAN) {
            Node otherwise = a.is(1) ? b : apply(Operator.AND, apply(Operator.NOT, condition), b);
            return apply(Operator.OR, apply(Operator.AND, condition, a), otherwise);
        }
        if (condition.is(Operator.NOT)) {
            return apply(Operator.SELECT, condition.operand(0), b, a);
        }
        return !condition.varies() && a.isRamp() && a.stride() == b.stride()
                ? ramp(apply(Operator.SELECT, condition, a.base(), b.base()), a.stride())
                : null;
    }

    private @Nullable Node integer(Operator operator, Node a, Node b) {
        return switch (operator) {
            case ADD -> sum(a, b);
            case SUB -> difference(a, b);
            case MUL -> b.isConstant() ? multiple(a, b) : null;
            case NEG -> apply(Operator.SUB, constant(a.type, 0), a);
            case NOT -> apply(Operator.XOR, a, -1);
            case AND, OR, XOR -> isAligned(b) && !a.varies() ? bitwise(operator, b, a) : bitwise(operator, a, b);
            case SHL, SHR, USHR ->
                b.isConstant() ? shift(operator, a, (int) b.bits() & (Kinds.bits(a.type) - 1)) : null;
            case DIV, REM ->
                b.is(1) ? (operator == Operator.DIV ? a : constant(a.type, 0)) : expansions.divide(operator, a, b);
            case EQ, LT, LE, BELOW -> expansions.compare(operator, a, b);
            default -> null;
        };
    }

    /** Constants go outermost, where they become the displacements of accesses. */
    private @Nullable Node sum(Node a, Node b) {
        if (b.is(0)) {
            return a;
        }
        if (a.isAffine() && b.isAffine() && (a.isRamp() || b.isRamp())) {
            return ramp(apply(Operator.ADD, a.base(), b.base()), a.stride() + b.stride());
        }
        if (a.hasOffset()) {
            return b.isConstant()
                    ? apply(Operator.ADD, a.operand(0), a.operand(1).bits() + b.bits())
                    : apply(Operator.ADD, apply(Operator.ADD, a.operand(0), b), a.operand(1));
        }
        return b.hasOffset() ? apply(Operator.ADD, apply(Operator.ADD, a, b.operand(0)), b.operand(1)) : null;
    }

    private @Nullable Node difference(Node a, Node b) {
        if (a.equals(b)) {
            return constant(a.type, 0);
        }
        if (b.isConstant()) {
            return apply(Operator.ADD, a, -b.bits());
        }
        return a.isAffine() && b.isAffine() && (a.isRamp() || b.isRamp())
                ? ramp(apply(Operator.SUB, a.base(), b.base()), a.stride() - b.stride())
                : null;
    }

    private @Nullable Node multiple(Node a, Node factor) {
        if (factor.is(0) || factor.is(1)) {
            return factor.is(0) ? factor : a;
        }
        if (a.isRamp()) {
            return ramp(apply(Operator.MUL, a.base(), factor), a.stride() * factor.bits());
        }
        if (a.is(Operator.MUL) && a.operand(1).isConstant()) {
            return apply(Operator.MUL, a.operand(0), a.operand(1).bits() * factor.bits());
        }
        return a.hasOffset()
                ? apply(
                        Operator.ADD,
                        apply(Operator.MUL, a.operand(0), factor),
                        a.operand(1).bits() * factor.bits())
                : null;
    }

    private @Nullable Node bitwise(Operator operator, Node a, Node b) {
        if (b.is(0)) {
            return operator == Operator.AND ? b : a;
        }
        if (operator == Operator.AND && b.isConstant() && b.bits() >>> a.zeros == 0) {
            return constant(a.type, 0);
        }
        if (!isAligned(a) || b.varies()) {
            return null;
        }
        if (b.zeros >= laneBits()) {
            return ramp(apply(operator, a.base(), b), operator == Operator.AND ? 0 : 1);
        }
        boolean keepsLane = operator == Operator.AND && b.isConstant() && (~b.bits() & (lanes - 1)) == 0;
        return keepsLane ? ramp(apply(operator, a.base(), b), 1) : null;
    }

    private @Nullable Node shift(Operator operator, Node a, int count) {
        if (count == 0) {
            return a;
        }
        if (operator == Operator.SHL) {
            return a.isRamp() ? apply(Operator.MUL, a, 1L << count) : null;
        }
        return isAligned(a) && count >= laneBits() ? apply(operator, a.base(), count) : null;
    }

    Node convert(TypeKind type, Node a) {
        if (a.type == type) {
            return a;
        }
        if (Kinds.isInteger(type) && Kinds.isInteger(a.type)) {
            if (a.isConstant()) {
                return constant(type, a.bits());
            }
            if (type == TypeKind.INT) {
                return lowHalf(a);
            }
            if (isAligned(a)) {
                return ramp(convert(type, a.base()), 1); // No other ramp is sure not to wrap.
            }
        }
        return pure(Operator.CONVERT, type, List.of(isWidened(a) ? a.operand(0) : a));
    }

    /** Whether it is a {@code long} that was converted from an {@code int}. */
    static boolean isWidened(Node node) {
        return node.is(Operator.CONVERT) && node.type == TypeKind.LONG && node.operand(0).type == TypeKind.INT;
    }

    /** With as much as possible done in ints, of which a vector has twice as many. */
    private Node lowHalf(Node a) {
        Node low = narrowed.get(a);
        if (low == null) {
            low = narrow(a);
            narrowed.put(a, low);
        }
        return low;
    }

    private Node narrow(Node a) {
        if (isWidened(a)) {
            return a.operand(0);
        }
        if (a.isRamp()) {
            return ramp(convert(TypeKind.INT, a.base()), a.stride());
        }
        if ((a.varies() || a.hasOffset()) && a.op instanceof Operator operator) {
            Node first = a.operand(0);
            Node last = a.operands.getLast();
            switch (operator) {
                case ADD, SUB, MUL, AND, OR, XOR -> {
                    return apply(operator, convert(TypeKind.INT, first), convert(TypeKind.INT, last));
                }
                case SELECT -> {
                    return apply(operator, first, convert(TypeKind.INT, a.operand(1)), convert(TypeKind.INT, last));
                }
                default -> {}
            }
        }
        return pure(Operator.CONVERT, TypeKind.INT, List.of(a));
    }
}
