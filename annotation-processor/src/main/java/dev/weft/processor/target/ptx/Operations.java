package dev.weft.processor.target.ptx;

import static dev.weft.processor.target.ptx.Assembly.bits;
import static dev.weft.processor.target.ptx.Assembly.signed;

import dev.weft.processor.ir.AtomicOp;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import java.util.HexFormat;

/** The instruction for each operation. Those on reals name their rounding, since the assembler fuses only those that do not. */
final class Operations {
    private Operations() {}

    static String immediate(Expr.Constant constant) {
        HexFormat hex = HexFormat.of().withUpperCase();
        return switch (constant.type().primitive()) {
            case FLOAT -> "0f" + hex.toHexDigits((int) constant.bits());
            case DOUBLE -> "0d" + hex.toHexDigits(constant.bits());
            // Its magnitude is no decimal literal.
            default -> constant.bits() == Long.MIN_VALUE ? "0x8000000000000000" : Long.toString(constant.bits());
        };
    }

    /** Division does not trap, and wraps. Only from {@code float} to {@code int} does a conversion make 0 of a NaN. */
    static boolean hasJavasMeaning(Expr.Apply apply) {
        return switch (apply.op()) {
            case MIN, MAX, POW -> true;
            // The assembler takes it that abs.s32 gives nothing negative.
            case ABS -> apply.type().isFloating();
            case DIVIDE, REMAINDER -> apply.type() == Type.INT;
            case CONVERT -> apply.type() == Type.INT && apply.first().type() == Type.FLOAT;
            default -> false;
        };
    }

    static String instruction(Expr.Apply apply, boolean fastMath) {
        Type type = apply.first().type();
        String rounded = (type.isFloating() && !fastMath ? ".rn" : "") + signed(type);

        return switch (apply.op().wrapping()) {
            case ADD -> "add" + rounded;
            case SUBTRACT -> "sub" + rounded;
            case MULTIPLY -> (type.isFloating() ? "mul" : "mul.lo") + rounded;
            case MULTIPLY_HIGH -> "mul.hi" + signed(type);
            case DIVIDE -> (type.isFloating() ? "div.rn" : "div") + signed(type);
            case REMAINDER -> "rem" + signed(type);
            case NEGATE -> "neg" + signed(type);
            case ABS, MIN, MAX -> apply.op().symbol() + signed(type);
            case FMA -> "fma.rn" + bits(type);
            case SQRT -> "sqrt.rn" + bits(type);
            case FLOOR -> "cvt.rmi" + bits(type) + bits(type);
            case CEIL -> "cvt.rpi" + bits(type) + bits(type);
            case RINT -> "cvt.rni" + bits(type) + bits(type);
            case AND -> "and" + bits(type);
            case OR -> "or" + bits(type);
            case XOR -> "xor" + bits(type);
            case NOT -> "not" + bits(type);
            case SHIFT_LEFT -> "shl" + bits(type);
            case SHIFT_RIGHT -> "shr" + signed(type);
            case SHIFT_RIGHT_UNSIGNED -> "shr.u" + type.bits();
            case BIT_COUNT -> "popc" + bits(type);
            case LEADING_ZEROS -> "clz" + bits(type);
            case EQUAL -> "setp.eq" + signed(type);
            case NOT_EQUAL ->
                type == Type.BOOLEAN ? "xor.pred" : (type.isFloating() ? "setp.neu" : "setp.ne") + signed(type);
            case LESS -> "setp.lt" + signed(type);
            case LESS_OR_EQUAL -> "setp.le" + signed(type);
            case GREATER -> "setp.gt" + signed(type);
            case GREATER_OR_EQUAL -> "setp.ge" + signed(type);
            case IN_BOUNDS -> "setp.lt.u" + type.bits();
            case CONVERT -> conversion(type, apply.type());
            case BITCAST -> "mov.b" + type.bits();
            case TO_BYTE -> "cvt.s32.s8";
            case TO_SHORT -> "cvt.s32.s16";
            case TO_CHAR -> "cvt.u32.u16";
            default -> throw new IllegalArgumentException("PTX has no " + apply.op());
        };
    }

    /** To an integer it saturates, as Java's does. */
    private static String conversion(Type from, Type to) {
        boolean isExact = from.isInteger() ? to.isInteger() : to.bits() > from.bits() && to.isFloating();
        return (isExact ? "cvt" : to.isInteger() ? "cvt.rzi" : "cvt.rn") + signed(to) + signed(from);
    }

    /** What {@code ld} and {@code st} call an element. A narrow one is extended into its register. */
    static String element(Primitive element) {
        return switch (element) {
            case BOOLEAN -> ".u8";
            case BYTE -> ".s8";
            case SHORT -> ".s16";
            case CHAR -> ".u16";
            default -> bits(Type.of(element));
        };
    }

    static String space(Memory memory) {
        return switch (memory.space()) {
            case GLOBAL -> ".global";
            case LOCAL, AGREED -> ".shared";
            case PRIVATE -> ".local";
            case CONSTANT -> ".const";
        };
    }

    /** Of an {@code atom} or a {@code red}. */
    static String atomic(AtomicOp op, Type type) {
        return switch (op) {
            case ADD -> type.isFloating() ? ".add" + bits(type) : ".add.u" + type.bits();
            case MIN -> ".min" + signed(type);
            case MAX -> ".max" + signed(type);
            case AND -> ".and" + bits(type);
            case OR -> ".or" + bits(type);
            case XOR -> ".xor" + bits(type);
            case EXCHANGE -> ".exch" + bits(type);
            case COMPARE_AND_EXCHANGE -> ".cas" + bits(type);
            default -> throw new IllegalArgumentException(op + " should have been expanded");
        };
    }
}
