package dev.weft.backend.common.spirv;

import java.util.Set;

/** Numbers from the SPIR-V specification. */
final class Spirv {
    static final int MAGIC = 0x07230203;
    static final int HEADER_WORDS = 5;

    static final int OP_NAME = 5;
    static final int OP_STRING = 7;
    static final int OP_EXTENSION = 10;
    static final int OP_EXT_INST = 12;
    static final int OP_MEMORY_MODEL = 14;
    static final int OP_ENTRY_POINT = 15;
    static final int OP_EXECUTION_MODE = 16;
    static final int OP_CAPABILITY = 17;
    static final int OP_TYPE_INT = 21;
    static final int OP_TYPE_FLOAT = 22;
    static final int OP_TYPE_VECTOR = 23;
    static final int OP_TYPE_ARRAY = 28;
    static final int OP_TYPE_STRUCT = 30;
    static final int OP_TYPE_POINTER = 32;
    static final int OP_TYPE_FUNCTION = 33;
    static final int OP_CONSTANT = 43;
    static final int OP_SPEC_CONSTANT = 50;
    static final int OP_FUNCTION = 54;
    static final int OP_FUNCTION_PARAMETER = 55;
    static final int OP_FUNCTION_END = 56;
    static final int OP_FUNCTION_CALL = 57;
    static final int OP_VARIABLE = 59;
    static final int OP_DECORATE = 71;
    static final int OP_GROUP_DECORATE = 74;
    static final int OP_F_ADD = 129;
    static final int OP_F_SUB = 131;
    static final int OP_F_MUL = 133;
    static final int OP_F_DIV = 136;
    static final int OP_BITWISE_OR = 197;
    static final int OP_CONTROL_BARRIER = 224;
    static final int OP_LABEL = 248;
    static final int OP_RETURN_VALUE = 254;
    static final int OP_GROUP_I_ADD = 264;
    static final int OP_TYPE_UNTYPED_POINTER = 4417;
    static final int OP_SUBGROUP_SHUFFLE_INTEL = 5571;
    static final int OP_ATOMIC_F_ADD_EXT = 6035;

    static final int CAPABILITY_FLOAT64 = 10;
    static final int CAPABILITY_INT64_ATOMICS = 12;
    static final int CAPABILITY_GROUPS = 18;
    static final int CAPABILITY_SUBGROUP_DISPATCH = 58;
    static final int CAPABILITY_SUBGROUP_SHUFFLE_INTEL = 5568;
    static final int CAPABILITY_ATOMIC_FLOAT32_ADD = 6033;
    static final int CAPABILITY_ATOMIC_FLOAT64_ADD = 6034;

    /** Groups, the eight of GroupNonUniform, and Intel's sub-group shuffles and block accesses. */
    static final Set<Integer> GROUP_CAPABILITIES = Set.of(18, 61, 62, 63, 64, 65, 66, 67, 68, 5568, 5569);

    static final int DECORATION_SPEC_ID = 1;
    static final int DECORATION_C_PACKED = 10;
    static final int DECORATION_FUNC_PARAM_ATTR = 38;
    static final int DECORATION_NO_SIGNED_WRAP = 4469;
    static final int ATTRIBUTE_BY_VALUE = 2;
    static final int ATTRIBUTE_NO_WRITE = 6;

    static final int STORAGE_UNIFORM_CONSTANT = 0;
    static final int STORAGE_WORKGROUP = 4;
    static final int STORAGE_CROSS_WORKGROUP = 5;

    static final int MODE_LOCAL_SIZE = 17;
    static final int MODE_SUBGROUP_SIZE = 35;
    static final int MODEL_GL_COMPUTE = 5;
    static final int MODEL_KERNEL = 6;
    static final int ADDRESSING_PHYSICAL_64 = 2;
    static final int SCOPE_WORKGROUP = 2;
    static final int SCOPE_SUBGROUP = 3;

    private Spirv() {}
}
