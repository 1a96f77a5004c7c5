package dev.weft.backend.cpu.lanes;

import static dev.weft.backend.cpu.lanes.Op.Operator.ABS;
import static dev.weft.backend.cpu.lanes.Op.Operator.ADD;
import static dev.weft.backend.cpu.lanes.Op.Operator.AND;
import static dev.weft.backend.cpu.lanes.Op.Operator.BELOW;
import static dev.weft.backend.cpu.lanes.Op.Operator.BITCAST;
import static dev.weft.backend.cpu.lanes.Op.Operator.CEIL;
import static dev.weft.backend.cpu.lanes.Op.Operator.CLZ;
import static dev.weft.backend.cpu.lanes.Op.Operator.DIV;
import static dev.weft.backend.cpu.lanes.Op.Operator.EQ;
import static dev.weft.backend.cpu.lanes.Op.Operator.FLOOR;
import static dev.weft.backend.cpu.lanes.Op.Operator.LT;
import static dev.weft.backend.cpu.lanes.Op.Operator.MAX;
import static dev.weft.backend.cpu.lanes.Op.Operator.MIN;
import static dev.weft.backend.cpu.lanes.Op.Operator.MUL;
import static dev.weft.backend.cpu.lanes.Op.Operator.NEG;
import static dev.weft.backend.cpu.lanes.Op.Operator.NOT;
import static dev.weft.backend.cpu.lanes.Op.Operator.OR;
import static dev.weft.backend.cpu.lanes.Op.Operator.RINT;
import static dev.weft.backend.cpu.lanes.Op.Operator.SELECT;
import static dev.weft.backend.cpu.lanes.Op.Operator.SHL;
import static dev.weft.backend.cpu.lanes.Op.Operator.SHR;
import static dev.weft.backend.cpu.lanes.Op.Operator.SUB;
import static dev.weft.backend.cpu.lanes.Op.Operator.USHR;
import static dev.weft.backend.cpu.lanes.Op.Operator.XOR;

import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.TypeKind;
import org.jspecify.annotations.Nullable;

/** Says in other operations, to the bit, what vectors have no instruction for, or what would take vectors of longs. Null means that there is no better way. */
final class Expansions {
    /** Of a ramp whose lanes are compared as ints. */
    private static final int LARGEST_STRIDE = 1 << 20;

    private final Graph graph;

    Expansions(Graph graph) {
        this.graph = graph;
    }

    Node round(Operator operator, Node x) {
        if (operator == CEIL) {
            return graph.apply(NEG, graph.apply(FLOOR, graph.apply(NEG, x)));
        }
        if (operator == FLOOR) {
            Node nearest = graph.apply(RINT, x);
            return graph.apply(
                    SELECT, graph.apply(LT, x, nearest), graph.apply(SUB, nearest, real(x.type, 1)), nearest);
        }
        // From here on every real is whole, so the addition does the rounding.
        Node whole = real(x.type, x.type == TypeKind.FLOAT ? 0x1p23 : 0x1p52);
        Node size = graph.apply(ABS, x);
        Node rounded = graph.apply(SUB, graph.apply(ADD, size, whole), whole);
        Node magnitude = graph.apply(SELECT, graph.apply(LT, size, whole), rounded, size);
        Node sign = graph.apply(AND, graph.apply(BITCAST, x), 1L << (Kinds.bits(x.type) - 1));
        return graph.apply(BITCAST, graph.apply(OR, graph.apply(BITCAST, magnitude), sign));
    }

    private Node real(TypeKind type, double value) {
        return graph.constant(
                type,
                type == TypeKind.FLOAT ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value));
    }

    /** Of integers. */
    @Nullable
    Node divide(Operator operator, Node a, Node b) {
        if (!a.varies() || b.varies()) {
            return null;
        }
        boolean isPositive = b.isConstant() && b.bits() > 0;
        if (isPositive && a.equals(graph.item()) && b.zeros >= graph.laneBits()) {
            Node first = a.base();
            return operator == DIV
                    ? graph.apply(DIV, first, b)
                    : graph.ramp(
                            Long.bitCount(b.bits()) == 1
                                    ? graph.apply(AND, first, b.bits() - 1)
                                    : graph.apply(operator, first, b),
                            1);
        }
        Node quotient = isPositive && Long.bitCount(b.bits()) == 1
                ? byShifts(a, Long.numberOfTrailingZeros(b.bits()))
                : a.type == TypeKind.INT ? byMultiplying(a, b) : null;
        if (quotient == null) {
            return null;
        }
        Node result = operator == DIV ? quotient : graph.apply(SUB, a, graph.apply(MUL, quotient, b));
        result.isCompact = a.isCompact && result.varies() && (operator == DIV || Folding.seldomWraps(b));
        return result;
    }

    private Node byShifts(Node a, int log) {
        int bits = Kinds.bits(a.type);
        Node bias = graph.apply(USHR, graph.apply(SHR, a, bits - 1), bits - log);
        return graph.apply(SHR, graph.apply(ADD, a, bias), log);
    }

    /** By Granlund and Montgomery's method. The factor has one bit too many, and adding the dividend stands for that bit. */
    private Node byMultiplying(Node a, Node b) {
        Node size = graph.apply(ABS, graph.convert(TypeKind.LONG, b));
        Node length = graph.apply(SUB, graph.ofInt(Long.SIZE), graph.apply(CLZ, graph.apply(SUB, size, 1)));
        Node log = graph.apply(MAX, length, 1);
        Node power = graph.apply(SHL, graph.constant(TypeKind.LONG, 1), graph.apply(ADD, log, Integer.SIZE - 1));
        Node factor = graph.apply(ADD, graph.convert(TypeKind.INT, graph.apply(DIV, power, size)), 1);
        Node floor = graph.apply(SHR, graph.apply(ADD, a, highHalf(a, factor)), graph.apply(SUB, log, 1));
        Node quotient = graph.apply(SUB, floor, graph.apply(SHR, a, Integer.SIZE - 1));
        Node sign = graph.apply(SHR, b, Integer.SIZE - 1);
        return graph.apply(SUB, graph.apply(XOR, quotient, sign), sign);
    }

    /** Of the product of two ints, from those of their halves. */
    private Node highHalf(Node a, Node b) {
        Node aLow = graph.apply(AND, a, 0xFFFF);
        Node aHigh = graph.apply(SHR, a, Short.SIZE);
        Node bLow = graph.apply(AND, b, 0xFFFF);
        Node bHigh = graph.apply(SHR, b, Short.SIZE);
        Node first = graph.apply(
                ADD, graph.apply(MUL, aHigh, bLow), graph.apply(USHR, graph.apply(MUL, aLow, bLow), Short.SIZE));
        Node second = graph.apply(ADD, graph.apply(MUL, aLow, bHigh), graph.apply(AND, first, 0xFFFF));
        Node carries = graph.apply(ADD, graph.apply(SHR, first, Short.SIZE), graph.apply(SHR, second, Short.SIZE));
        return graph.apply(ADD, graph.apply(MUL, aHigh, bHigh), carries);
    }

    /** Of integers. */
    @Nullable
    Node compare(Operator operator, Node a, Node b) {
        if ((operator == LT || operator == BELOW) && graph.isAligned(a) && b.zeros >= graph.laneBits()) {
            return graph.apply(operator, a.base(), b);
        }
        if (a.type != TypeKind.LONG) {
            return operator == Operator.LE && graph.isAligned(b) ? graph.apply(NOT, graph.apply(LT, b, a)) : null;
        }
        if (isNarrow(a) && !b.varies()) {
            return switch (operator) {
                case LT -> less(a, b);
                case LE -> atMost(a, b);
                case EQ -> graph.apply(AND, atMost(a, b), graph.apply(NOT, less(a, b)));
                default -> below(a, b);
            };
        }
        if (isNarrow(b) && !a.varies() && operator != BELOW) {
            return operator == EQ
                    ? graph.apply(EQ, b, a)
                    : graph.apply(NOT, operator == LT ? atMost(b, a) : less(b, a));
        }
        return null;
    }

    /** Whether ints can tell the lanes of a {@code long} apart. */
    private static boolean isNarrow(Node a) {
        return a.varies() && (Graph.isWidened(a) || (a.stride() > 0 && a.stride() <= LARGEST_STRIDE));
    }

    private Node below(Node a, Node limit) {
        return a.isRamp()
                ? less(graph.apply(ADD, a, Long.MIN_VALUE), graph.apply(ADD, limit, Long.MIN_VALUE))
                : graph.apply(BELOW, a.operand(0), graph.convert(TypeKind.INT, graph.apply(MIN, limit, 1L << 31)));
    }

    private Node atMost(Node a, Node limit) {
        return graph.apply(OR, less(a, graph.apply(ADD, limit, 1)), graph.apply(EQ, limit, Long.MAX_VALUE));
    }

    private Node less(Node a, Node limit) {
        if (!a.isRamp()) {
            Node isHuge = graph.apply(LT, graph.constant(TypeKind.LONG, Integer.MAX_VALUE), limit);
            Node low = graph.convert(TypeKind.INT, graph.apply(MAX, limit, Integer.MIN_VALUE));
            return graph.apply(OR, graph.apply(LT, a.operand(0), low), isHuge);
        }
        // The first lane's answer changes where the ramp reaches the limit, and again where it wraps.
        Node answer = graph.apply(XOR, passes(a, graph.apply(SUB, limit, 1)), graph.apply(LT, a.base(), limit));
        return graph.isAligned(a)
                ? answer
                : graph.apply(XOR, answer, passes(a, graph.constant(TypeKind.LONG, Long.MAX_VALUE)));
    }

    /** The lanes that a rising ramp comes to after it has left a value behind. */
    private Node passes(Node ramp, Node value) {
        Node distance = graph.apply(XOR, graph.apply(SUB, value, ramp.base()), Long.MIN_VALUE);
        Node capped = graph.apply(MIN, distance, Long.MIN_VALUE + Integer.MAX_VALUE);
        return graph.apply(LT, graph.convert(TypeKind.INT, capped), graph.ramp(graph.ofInt(0), ramp.stride()));
    }
}
