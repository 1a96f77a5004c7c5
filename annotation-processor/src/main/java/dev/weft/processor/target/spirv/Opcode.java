package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The instructions that Weft writes. */
enum Opcode {
    UNDEF(1),
    SOURCE(3),
    NAME(5),
    EXTENSION(10),
    EXT_INST_IMPORT(11),
    EXT_INST(12),
    MEMORY_MODEL(14),
    ENTRY_POINT(15),
    EXECUTION_MODE(16),
    CAPABILITY(17),
    DECORATE(71),

    TYPE_VOID(19),
    TYPE_BOOL(20),
    TYPE_INT(21),
    TYPE_FLOAT(22),
    TYPE_VECTOR(23),
    TYPE_ARRAY(28),
    TYPE_STRUCT(30),
    TYPE_POINTER(32),
    TYPE_FUNCTION(33),
    CONSTANT_TRUE(41),
    CONSTANT_FALSE(42),
    CONSTANT(43),
    CONSTANT_COMPOSITE(44),
    SPEC_CONSTANT(50),

    FUNCTION(54),
    FUNCTION_PARAMETER(55),
    FUNCTION_END(56),
    FUNCTION_CALL(57),
    VARIABLE(59),
    LIFETIME_START(256),
    LOAD(61),
    STORE(62),
    IN_BOUNDS_PTR_ACCESS_CHAIN(70),
    COMPOSITE_EXTRACT(81),
    COMPOSITE_INSERT(82),

    CONVERT_F_TO_S(110),
    CONVERT_S_TO_F(111),
    U_CONVERT(113),
    S_CONVERT(114),
    F_CONVERT(115),
    BITCAST(124),
    F_NEGATE(127, Type.FLOAT, Op.NEGATE),
    I_ADD(128, Type.INT, Op.ADD),
    F_ADD(129, Type.FLOAT, Op.ADD),
    I_SUB(130, Type.INT, Op.SUBTRACT),
    F_SUB(131, Type.FLOAT, Op.SUBTRACT),
    I_MUL(132, Type.INT, Op.MULTIPLY),
    F_MUL(133, Type.FLOAT, Op.MULTIPLY),
    S_DIV(135, Type.INT, Op.DIVIDE),
    F_DIV(136, Type.FLOAT, Op.DIVIDE),
    S_REM(138, Type.INT, Op.REMAINDER),
    SHIFT_RIGHT_LOGICAL(194, Type.INT, Op.SHIFT_RIGHT_UNSIGNED),
    SHIFT_RIGHT_ARITHMETIC(195, Type.INT, Op.SHIFT_RIGHT),
    SHIFT_LEFT_LOGICAL(196, Type.INT, Op.SHIFT_LEFT),
    BITWISE_OR(197, Type.INT, Op.OR),
    BITWISE_XOR(198, Type.INT, Op.XOR),
    BITWISE_AND(199, Type.INT, Op.AND),

    LOGICAL_EQUAL(164, Type.BOOLEAN, Op.EQUAL),
    LOGICAL_NOT_EQUAL(165, Type.BOOLEAN, Op.XOR, Op.NOT_EQUAL),
    LOGICAL_OR(166, Type.BOOLEAN, Op.OR),
    LOGICAL_AND(167, Type.BOOLEAN, Op.AND),
    SELECT(169),
    I_EQUAL(170, Type.INT, Op.EQUAL),
    I_NOT_EQUAL(171, Type.INT, Op.NOT_EQUAL),
    S_GREATER_THAN(173, Type.INT, Op.GREATER),
    S_GREATER_THAN_EQUAL(175, Type.INT, Op.GREATER_OR_EQUAL),
    U_LESS_THAN(176, Type.INT, Op.IN_BOUNDS),
    S_LESS_THAN(177, Type.INT, Op.LESS),
    S_LESS_THAN_EQUAL(179, Type.INT, Op.LESS_OR_EQUAL),
    F_ORD_EQUAL(180, Type.FLOAT, Op.EQUAL),
    F_UNORD_NOT_EQUAL(183, Type.FLOAT, Op.NOT_EQUAL),
    F_ORD_LESS_THAN(184, Type.FLOAT, Op.LESS),
    F_ORD_GREATER_THAN(186, Type.FLOAT, Op.GREATER),
    F_ORD_LESS_THAN_EQUAL(188, Type.FLOAT, Op.LESS_OR_EQUAL),
    F_ORD_GREATER_THAN_EQUAL(190, Type.FLOAT, Op.GREATER_OR_EQUAL),

    CONTROL_BARRIER(224),
    MEMORY_BARRIER(225),
    ATOMIC_EXCHANGE(229),
    ATOMIC_COMPARE_EXCHANGE(230),
    ATOMIC_I_ADD(234),
    ATOMIC_S_MIN(236),
    ATOMIC_S_MAX(238),
    ATOMIC_AND(240),
    ATOMIC_OR(241),
    ATOMIC_XOR(242),
    ATOMIC_F_ADD_EXT(6035),
    GROUP_I_ADD(264),
    SUBGROUP_SHUFFLE_INTEL(5571),

    PHI(245),
    LOOP_MERGE(246),
    LABEL(248),
    BRANCH(249),
    BRANCH_CONDITIONAL(250),
    RETURN(253),
    RETURN_VALUE(254),
    UNREACHABLE(255);

    private static final Map<List<Object>, Opcode> BY_OPERATION = new HashMap<>();

    static {
        for (Opcode opcode : values()) {
            opcode.operations.forEach(
                    op -> BY_OPERATION.put(List.of(op, Objects.requireNonNull(opcode.operands)), opcode));
        }
    }

    final int number;

    @SuppressWarnings("ImmutableEnumChecker") // Types are immutable.
    private final @Nullable Type operands;

    @SuppressWarnings("ImmutableEnumChecker") // So is List.of.
    private final List<Op> operations;

    Opcode(int number) {
        this(number, null);
    }

    /** One that does operations of the IR, on operands of a type or of its wider fellow. */
    Opcode(int number, @Nullable Type operands, Op... operations) {
        this.number = number;
        this.operands = operands;
        this.operations = List.of(operations);
    }

    /** Null if the operation is in the extended instruction set. */
    static @Nullable Opcode of(Op op, Type operand) {
        return BY_OPERATION.get(
                List.of(op.wrapping(), operand.isInteger() ? Type.INT : operand.isFloating() ? Type.FLOAT : operand));
    }
}
