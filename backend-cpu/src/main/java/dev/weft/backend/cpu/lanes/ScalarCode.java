package dev.weft.backend.cpu.lanes;

import static java.lang.classfile.TypeKind.DOUBLE;
import static java.lang.classfile.TypeKind.FLOAT;
import static java.lang.classfile.TypeKind.INT;
import static java.lang.classfile.TypeKind.LONG;

import dev.weft.backend.cpu.lanes.Op.Operator;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Writes operations on scalars. None has a branch: the JIT leaves out an arm that it has not seen taken, and must then
 * compile the whole method again, while its vectors are slow.
 *
 * @param push writes what puts a node on the stack
 */
record ScalarCode(CodeBuilder code, Consumer<Node> push) {

    static ClassDesc describe(Class<?> type) {
        return type.describeConstable().orElseThrow();
    }

    void constant(TypeKind type, long bits) {
        switch (type) {
            case LONG -> code.loadConstant(bits);
            case FLOAT -> code.loadConstant(Float.intBitsToFloat((int) bits));
            case DOUBLE -> code.loadConstant(Double.longBitsToDouble(bits));
            default -> code.loadConstant((int) bits);
        }
    }

    /** Of the value on the stack. */
    void convert(TypeKind from, TypeKind to) {
        if (from != to && to != TypeKind.BOOLEAN) {
            code.conversion(from, to);
        }
    }

    /** Of the value on the stack. */
    void bitcast(TypeKind from) {
        TypeKind to = Kinds.ofSameSize(from);
        switch (from) {
            case INT -> call(Float.class, "intBitsToFloat", to, from, 1);
            case FLOAT -> call(Float.class, "floatToRawIntBits", to, from, 1);
            case LONG -> call(Double.class, "longBitsToDouble", to, from, 1);
            default -> call(Double.class, "doubleToRawLongBits", to, from, 1);
        }
    }

    void call(Class<?> owner, String name, TypeKind result, TypeKind operand, int arity) {
        code.invokestatic(
                describe(owner),
                name,
                MethodTypeDesc.of(result.upperBound(), Collections.nCopies(arity, operand.upperBound())));
    }

    /** On the values on the stack. The JVM's instruction has the operator's name. */
    void arithmetic(Operator operator, TypeKind type) {
        code.with(OperatorInstruction.of(Opcode.valueOf(type.asLoadable().name().charAt(0) + operator.name())));
    }

    void apply(Operator operator, Node node) {
        TypeKind type = node.operand(0).type;
        switch (operator) {
            case SELECT -> select(node.operand(0), node.operand(1), node.operand(2));
            case EQ, LT, LE, BELOW -> compare(operator, node.operand(0), node.operand(1));
            default -> {
                node.operands.forEach(push);
                if ((operator == Operator.DIV || operator == Operator.REM) && Kinds.isInteger(type)) {
                    orOneIfZero(node.operand(1));
                }
                onStack(operator, type, node.type);
            }
        }
    }

    void onStack(Operator operator, TypeKind type, TypeKind result) {
        Class<?> box = type == INT ? Integer.class : Long.class;
        String name = operator.name().toLowerCase(Locale.ROOT);
        switch (operator) {
            case NOT -> code.iconst_1().ixor();
            case CONVERT -> convert(type, result);
            case BITCAST -> bitcast(type);
            case POPCOUNT -> call(box, "bitCount", INT, type, 1);
            case CLZ -> call(box, "numberOfLeadingZeros", INT, type, 1);
            case MULHIGH -> call(Math.class, "multiplyHigh", type, type, 2);
            case ABS, MIN, MAX, FMA -> call(Math.class, name, type, type, operator.arity);
            case SQRT, FLOOR, CEIL, RINT -> {
                convert(type, DOUBLE);
                call(Math.class, name, DOUBLE, DOUBLE, 1);
                convert(DOUBLE, type);
            }
            default -> arithmetic(operator, type);
        }
    }

    /** The divisor is on the stack. An inactive item's may be zero. */
    private void orOneIfZero(Node divisor) {
        if (!divisor.isConstant() || divisor.is(0)) {
            push.accept(divisor);
            convert(divisor.type, LONG);
            code.lconst_0().lcmp().iconst_1().iand().iconst_1().ixor();
            convert(INT, divisor.type);
            arithmetic(Operator.OR, divisor.type);
        }
    }

    private void compare(Operator operator, Node a, Node b) {
        TypeKind type = a.type == INT && operator != Operator.BELOW ? LONG : a.type;
        for (Node side : List.of(a, b)) {
            push.accept(side);
            convert(side.type, type);
        }
        // Each gives -1, 0 or 1, and 1 for a NaN.
        if (operator == Operator.BELOW) {
            call(type == INT ? Integer.class : Long.class, "compareUnsigned", INT, type, 2);
        } else {
            code.with(
                    OperatorInstruction.of(type == FLOAT ? Opcode.FCMPG : type == DOUBLE ? Opcode.DCMPG : Opcode.LCMP));
        }
        switch (operator) {
            case EQ -> code.iconst_1().iand().iconst_1().ixor();
            case LE -> code.iconst_1().isub().bipush(Integer.SIZE - 1).iushr();
            default -> code.bipush(Integer.SIZE - 1).iushr();
        }
    }

    private void select(Node condition, Node a, Node b) {
        TypeKind bits = Kinds.isReal(a.type) ? Kinds.ofSameSize(a.type) : a.type;
        for (Node arm : List.of(b, a, b)) {
            push.accept(arm);
            if (bits != arm.type) {
                bitcast(arm.type);
            }
        }
        arithmetic(Operator.XOR, bits);
        push.accept(condition);
        code.ineg();
        convert(INT, bits);
        arithmetic(Operator.AND, bits);
        arithmetic(Operator.XOR, bits);
        if (bits != a.type) {
            bitcast(bits);
        }
    }
}
