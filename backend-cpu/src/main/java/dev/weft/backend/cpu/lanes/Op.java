package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Lockstep.Variable;
import java.lang.classfile.TypeKind;

/** What an expression or a node does with its operands. */
sealed interface Op {

    /** Each has Java's meaning, except that an integer divided by zero gives some integer. */
    enum Operator implements Op {
        ADD(2),
        SUB(2),
        MUL(2),
        DIV(2),
        REM(2),
        NEG(1),
        AND(2),
        OR(2),
        XOR(2),
        NOT(1),
        SHL(2),
        SHR(2),
        USHR(2),
        EQ(2),
        LT(2),
        LE(2),
        /** Less, without signs. The limit of a {@code long} is not negative. */
        BELOW(2),
        CONVERT(1),
        BITCAST(1),
        POPCOUNT(1),
        CLZ(1),
        MULHIGH(2),
        ABS(1),
        MIN(2),
        MAX(2),
        FMA(3),
        SQRT(1),
        FLOOR(1),
        CEIL(1),
        RINT(1),
        SELECT(3);

        final int arity;

        Operator(int arity) {
            this.arity = arity;
        }

        TypeKind resultOf(TypeKind first, TypeKind last) {
            return switch (this) {
                case EQ, LT, LE, BELOW -> TypeKind.BOOLEAN;
                case POPCOUNT, CLZ -> TypeKind.INT;
                case BITCAST -> Kinds.ofSameSize(first);
                case SELECT -> last;
                default -> first;
            };
        }
    }

    /** Reals are held as their raw bits, and ints sign-extended. */
    record Constant(long bits) implements Op {}

    /** One of {@link LaneProgram#words}. */
    record Word(int index) implements Op {}

    /** The stored form's questions about the launch. */
    enum Position {
        SIZE,
        GROUPSIZE,
        GROUPCOUNT,
        GROUP,
        ITEM,
        SUBGROUPSIZE,
        WHOLEGROUPS
    }

    record Query(Position position, int axis) implements Op {}

    /** In a node, what the variable held when the block began. */
    record Read(Variable variable) implements Op {}

    /**
     * An element in an array of {@code unit}s, which is wider only if those are bytes. In a node, its index is the sum of
     * the first two operands and the displacement.
     */
    record Access(int memory, TypeKind unit, TypeKind element, int displacement) {
        /** How many the element takes. */
        int units() {
            return Kinds.bytes(element) / Kinds.bytes(unit);
        }
    }

    /** Outside its array it gives any value, so that inactive items may load too. */
    record Load(Access access) implements Op {}

    /** The operands after the index are a mask and the value. */
    record Store(Access access) implements Op {}

    /** Those after the index are a mask, and the operands of {@code CpuAccess}'s method. */
    record Atomic(Access access, String method, boolean isShared) implements Op {}

    record Call(int routine) implements Op {}

    /** A method of {@code Math} on doubles. */
    record MathCall(String method) implements Op {}

    /** Calls a routine that never returns, for an item in the mask. That is the first operand. */
    record Check(int routine) implements Op {}

    record Fault(int site) implements Op {}

    /** Only nodes have these. */
    enum Internal implements Op {
        /** The index in the strip of the gang's first item. */
        GANG,
        /** Whether a condition holds in any lane. */
        ANY,
        /** The lanes of the first operand that the second names. */
        PERMUTE,
        COPY
    }

    /** Its operand in the first lane, and {@code stride} more in each next one. */
    record Ramp(long stride) implements Op {}

    record Write(Variable variable) implements Op {}

    /** Lists, for that depth of branches, the gangs in which a condition holds for any item. */
    record Vote(int depth) implements Op {}
}
