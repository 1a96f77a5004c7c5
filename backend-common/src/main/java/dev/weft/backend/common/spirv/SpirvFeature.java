package dev.weft.backend.common.spirv;

/** What Weft's modules use where a driver has it. */
public enum SpirvFeature {
    /** {@code SPV_INTEL_subgroups}, and a required size. Without it sub-groups have one lane. */
    SUB_GROUPS,
    /** {@code SPV_KHR_no_integer_wrap_decoration}, which helps with address arithmetic. */
    NO_WRAP,
    /** {@code SPV_EXT_shader_atomic_float_add} on global memory. Without it, a compare-and-set loop adds. */
    FLOAT_ADD,
    /** As {@link #FLOAT_ADD}, for {@code double}. */
    DOUBLE_ADD,
    /** Correctly rounded {@code float} division and square root. Without it, the module corrects the device's. */
    ROUNDED_DIVISION,
    /** Doubles in software. A module with much arithmetic on them calls a function for each operation. */
    EMULATED_FP64
}
