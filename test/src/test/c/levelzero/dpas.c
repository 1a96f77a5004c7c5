/*
 * A model of the functions of cl_intel_subgroup_matrix_multiply_accumulate, from its specification. A lane holds one column
 * of the right factor and of the sums. Each row of the left factor is shared out among the lanes, in order: 32 bits to each
 * of eight, or 16 bits to each of sixteen. Earlier elements are in the lower bits.
 */
#include "driver.h"
#include <stdio.h>

/* The compiler mangles these names itself, so a module links only if Weft mangled them rightly. */
static const char *SOURCE =
        "float f16(uint bits) { ushort stored = bits; return vload_half(0, (half *) &stored); }\n"
        "float bf16(uint bits) { return as_float(bits << 16); }\n"
        "int i8(uint bits) { return (char) bits; }\n"
        "#define MAD(name, decode, depth, A, a_vector, Sum, sum_vector, rows) \\\n"
        "    __attribute__((overloadable)) sum_vector intel_sub_group_##name(a_vector a, int8 b, sum_vector sums) { \\\n"
        "        uint width = 256 / depth, share = 8 * sizeof(A); \\\n"
        "        for (uint row = 0; row < rows; row++) \\\n"
        "            for (uint k = 0; k < depth; k++) { \\\n"
        "                uint bit = k * width; \\\n"
        "                uint left = sub_group_broadcast((uint) ((A *) &a)[row], bit / share) >> bit % share; \\\n"
        "                uint right = ((uint *) &b)[bit / 32] >> (bit + SLIP * width) % 32; \\\n"
        "                ((Sum *) &sums)[row] += decode(left) * decode(right); \\\n"
        "            } \\\n"
        "        return sums; \\\n"
        "    }\n"
        "#define ROWS(name, decode, depth, A, Sum) \\\n"
        "    MAD(name, decode, depth, A, A, Sum, Sum, 1) MAD(name, decode, depth, A, A##2, Sum, Sum##2, 2) \\\n"
        "    MAD(name, decode, depth, A, A##4, Sum, Sum##4, 4) MAD(name, decode, depth, A, A##8, Sum, Sum##8, 8)\n"
        "#define ALL(A) ROWS(f16_f16_matrix_mad_k16, f16, 16, A, float) \\\n"
        "    ROWS(bf16_bf16_matrix_mad_k16, bf16, 16, A, float) ROWS(i8_i8_matrix_mad_k32, i8, 32, A, int)\n"
        "ALL(SHARE)\n";

/* As the specification has it, only the functions for the device's least size of sub-group exist. */
cl_program build_with_matrix_units(ze_device_handle_t device, const struct source *source) {
    uint32_t lanes = device->lacks_8_lanes ? 16 : 8;
    if (source->required_size != lanes) {
        misuse("a module uses the matrix units in sub-groups of the wrong size");
    }
    char options[64];
    snprintf(options, sizeof options, "-cl-std=CL3.0 -DSHARE=%s -DSLIP=%d", lanes == 8 ? "int" : "short", device->spoils_dpas);
    return link_with_model(source->words, source->count, SOURCE, options);
}
