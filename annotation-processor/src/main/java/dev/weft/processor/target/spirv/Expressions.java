package dev.weft.processor.target.spirv;

import dev.weft.processor.analysis.Interval;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Type;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.target.spirv.ModuleWriter.Decoration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the instructions that compute expressions, and returns the ids of their values. */
final class Expressions {
    private final FunctionState function;
    private final ModuleWriter module;
    private final Types types;
    private final Code code;

    Expressions(FunctionState function) {
        this.function = function;
        module = function.globals.module;
        types = function.globals.types;
        code = function.code;
    }

    int write(Expr expr) {
        return switch (expr) {
            case Expr.Constant constant -> types.constant(constant);
            case Expr.Read read -> function.variables.read(read.variable());
            case Expr.Query query -> function.launch().answer(query);
            case Expr.Apply apply -> apply(apply);
            case Expr.Select select -> select(select);
            case Expr.Load(Address address) -> function.pointers.load(address.element(), place(address));
            case Expr.Call call -> call(call);
        };
    }

    int[] writeAll(List<Expr> expressions) {
        return expressions.stream().mapToInt(this::write).toArray();
    }

    int place(Address address) {
        int index = write(address.index().toLong());
        return function.pointers.element(address, index);
    }

    /** Each intrinsic is a specialisation constant. */
    private int call(Expr.Call call) {
        Routine routine = call.routine();
        if (routine.isIntrinsic()) {
            return function.globals.setting(Globals.Setting.valueOf(routine.name()));
        }
        IntStream.Builder operands = IntStream.builder().add(function.globals.routine(routine));
        if (routine.readsLaunch()) {
            operands.add(function.launch().pointer());
        }
        routine.buffers().forEach(buffer -> operands.add(function.pointers.start(buffer)));
        call.operands().forEach(operand -> operands.add(write(operand)));
        return code.value(
                Opcode.FUNCTION_CALL, types.of(call.type()), operands.build().toArray());
    }

    private int select(Expr.Select select) {
        int type = types.of(select.type());
        if ((select.ifTrue().operands().isEmpty() && select.ifFalse().operands().isEmpty())
                || picksPrivateArray(select)) {
            return code.value(Opcode.SELECT, type, writeAll(select.operands()));
        }
        return code.choose(
                type, write(select.condition()), () -> write(select.ifTrue()), () -> write(select.ifFalse()));
    }

    /**
     * Whether it reads one index of several private arrays of one size, so that it may read them all. Given branches,
     * Intel's CPU runtime 2026.2 picks between the pointers instead, and then loses an array's values at a barrier.
     */
    private static boolean picksPrivateArray(Expr.Select select) {
        List<Expr> arms = new ArrayList<>();
        Expr rest = select;
        for (; rest instanceof Expr.Select choice && isPlainTest(choice.condition()); rest = choice.ifFalse()) {
            arms.add(choice.ifTrue());
        }
        if (arms.isEmpty() || !(rest instanceof Expr.Load(Address last)) || !isOwn(last.memory())) {
            return false;
        }
        return arms.stream()
                .allMatch(arm -> arm instanceof Expr.Load(Address at)
                        && isOwn(at.memory())
                        && at.index().equals(last.index())
                        && at.element() == last.element()
                        && at.memory().elementBytes() == last.memory().elementBytes()
                        && at.memory().length().equals(last.memory().length()));
    }

    private static boolean isPlainTest(Expr condition) {
        return condition.operands().stream()
                        .allMatch(operand -> operand.operands().isEmpty())
                && !Exprs.hasLoad(condition);
    }

    private static boolean isOwn(Memory memory) {
        return memory.space() == Memory.Space.PRIVATE || memory.space() == Memory.Space.CONSTANT;
    }

    private int apply(Expr.Apply apply) {
        Type type = apply.type();
        Type operand = apply.first().type();
        int first = write(apply.first());
        return switch (apply.op()) {
            case NOT -> {
                Expr.Constant ones = type == Type.BOOLEAN ? Exprs.TRUE : Exprs.integer(type, -1);
                yield operation(Op.XOR, type, type, first, types.constant(ones));
            }
            case NEGATE ->
                type.isFloating()
                        ? operation(Op.NEGATE, type, type, first)
                        : operation(Op.SUBTRACT, type, type, types.constant(Exprs.zero(type)), first);
            case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
                operation(apply.op(), type, type, first, write(Exprs.convert(type, apply.second())));
            case BITCAST -> code.value(Opcode.BITCAST, types.of(type), first);
            case CONVERT -> convert(operand, type, first);
            case TO_BYTE -> narrow(Primitive.BYTE, Opcode.S_CONVERT, first);
            case TO_SHORT -> narrow(Primitive.SHORT, Opcode.S_CONVERT, first);
            case TO_CHAR -> narrow(Primitive.CHAR, Opcode.U_CONVERT, first);
            case BIT_COUNT, LEADING_ZEROS -> convert(operand, type, operation(apply.op(), operand, operand, first));
            default -> {
                int[] rest = writeAll(apply.operands().subList(1, apply.op().arity()));
                yield operation(apply.op(), operand, type, WordBuffer.join(first, rest));
            }
        };
    }

    private int operation(Op op, Type operand, Type result, int... operands) {
        Opcode opcode = Opcode.of(op, operand);
        if (opcode == null) {
            int[] extended = {module.openClStd(), openClStd(op)};
            return code.value(Opcode.EXT_INST, types.of(result), WordBuffer.join(extended, operands));
        }
        int value = code.value(opcode, types.of(result), operands);
        if (op.is(Op.Trait.NO_WRAP)) {
            module.decorate(value, Decoration.NO_SIGNED_WRAP);
        }
        return value;
    }

    private int convert(Type from, Type to, int value) {
        if (from.equals(to)) {
            return value;
        }
        int converted = code.value(conversion(from, to), types.of(to), value);
        return from.isFloating() && to.isInteger() ? saturated(from, to, value, converted) : converted;
    }

    /**
     * Not by the decoration for this: in sub-groups of 32, Intel's CPU runtime 2026.2 then fails to link the kernel. The
     * last choice has no constant arm, or with AVX-512 that runtime makes a truncation of a conversion there and back, and
     * -0.5 gives -0.
     */
    private int saturated(Type from, Type to, int value, int converted) {
        long least = Interval.all(to).low();
        int type = types.of(to);
        int isNegative = operation(Op.LESS, from, Type.BOOLEAN, value, types.constant(Exprs.zero(from)));
        int end = code.value(
                Opcode.SELECT,
                type,
                isNegative,
                types.constant(Exprs.integer(to, least)),
                types.constant(Exprs.integer(to, ~least)));
        int magnitude = operation(Op.ABS, from, from, value);
        int isBeyond = operation(
                Op.GREATER_OR_EQUAL, from, Type.BOOLEAN, magnitude, types.constant(Exprs.real(from, -(double) least)));
        return code.value(Opcode.SELECT, type, isBeyond, end, converted);
    }

    private int narrow(Primitive to, Opcode widening, int value) {
        return code.value(widening, types.of(Type.INT), code.value(Opcode.U_CONVERT, types.stored(to), value));
    }

    private static Opcode conversion(Type from, Type to) {
        if (from.isFloating()) {
            return to.isFloating() ? Opcode.F_CONVERT : Opcode.CONVERT_F_TO_S;
        }
        return to.isFloating() ? Opcode.CONVERT_S_TO_F : to == Type.LONG ? Opcode.S_CONVERT : Opcode.U_CONVERT;
    }

    /** The operation's number in the extended instruction set {@code OpenCL.std}. */
    private static int openClStd(Op op) {
        return switch (op) {
            case ACOS -> 0;
            case ASIN -> 3;
            case ATAN -> 6;
            case ATAN2 -> 7;
            case CBRT -> 11;
            case CEIL -> 12;
            case COS -> 14;
            case COSH -> 15;
            case ERFC -> 17;
            case ERF -> 18;
            case EXP -> 19;
            case EXP2 -> 20;
            case EXPM1 -> 22;
            case ABS -> 23;
            case FLOOR -> 25;
            case FMA -> 26;
            case REMAINDER -> 29;
            case HYPOT -> 32;
            case LOG -> 37;
            case LOG2 -> 38;
            case LOG10 -> 39;
            case LOG1P -> 40;
            case POW -> 48;
            case RINT -> 53;
            case RSQRT -> 56;
            case SIN -> 57;
            case SINH -> 59;
            case SQRT -> 61;
            case TAN -> 62;
            case TANH -> 63;
            case GAMMA -> 65;
            case LEADING_ZEROS -> 151;
            case MAX -> 156;
            case MIN -> 158;
            case MULTIPLY_HIGH -> 160;
            case BIT_COUNT -> 166;
            default -> throw new IllegalArgumentException("SPIR-V has no " + op);
        };
    }
}
