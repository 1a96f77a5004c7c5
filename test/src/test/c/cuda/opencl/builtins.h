/* The built-in functions of OpenCL C that the tests use, reading the registers that NVIDIA's own read. */
#include <opencl-c-base.h>

#define asm __asm__
#define BUILT_IN static inline __attribute__((always_inline, overloadable, unused))
#define SPECIAL(name) ({ uint weft_value; __asm__("mov.u32 %0, %%" name ";" : "=r"(weft_value)); weft_value; })
#define ALONG(axis, x, y, z) (axis == 0 ? SPECIAL(x) : axis == 1 ? SPECIAL(y) : SPECIAL(z))
#define BLOCK(axis) ALONG(axis, "ctaid.x", "ctaid.y", "ctaid.z")

BUILT_IN uint get_work_dim(void) { return SPECIAL("envreg9"); }
BUILT_IN size_t get_local_id(uint axis) { return ALONG(axis, "tid.x", "tid.y", "tid.z"); }
BUILT_IN size_t get_local_size(uint axis) { return ALONG(axis, "ntid.x", "ntid.y", "ntid.z"); }
BUILT_IN size_t get_group_id(uint axis) { return BLOCK(axis) + ALONG(axis, "envreg0", "envreg1", "envreg2"); }
BUILT_IN size_t get_global_offset(uint axis) { return ALONG(axis, "envreg3", "envreg4", "envreg5"); }
BUILT_IN size_t get_num_groups(uint axis) { return ALONG(axis, "envreg6", "envreg7", "envreg8"); }
BUILT_IN size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }
BUILT_IN size_t get_global_id(uint axis) {
    return BLOCK(axis) * get_local_size(axis) + get_local_id(axis) + get_global_offset(axis);
}

BUILT_IN void barrier(uint flags) { __syncthreads(); }
BUILT_IN float vload_half(size_t index, const __global half *halves) {
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(((const __global ushort *) halves)[index]));
    return value;
}

#define ORDERED(T) \
    BUILT_IN T min(T a, T b) { return a < b ? a : b; } \
    BUILT_IN T max(T a, T b) { return a > b ? a : b; }
ORDERED(int) ORDERED(uint) ORDERED(long) ORDERED(ulong)

BUILT_IN int clz(int a) { return a ? __builtin_clz(a) : 32; }
BUILT_IN long clz(long a) { return a ? __builtin_clzl(a) : 64; }
BUILT_IN long upsample(int high, uint low) { return (long) high << 32 | low; }
BUILT_IN int convert_int_sat(float a) { return __nvvm_f2i_rz(a); }
BUILT_IN int convert_int_sat(double a) { return __nvvm_d2i_rz(a); }

#define fabs __builtin_elementwise_abs
#define atomic_add(place, value) __atomic_fetch_add(place, value, __ATOMIC_RELAXED)
#define atomic_or(place, value) __atomic_fetch_or(place, value, __ATOMIC_RELAXED)
#define atomic_cmpxchg __sync_val_compare_and_swap

#undef BUILT_IN
#undef SPECIAL
#undef ALONG
#undef BLOCK
#undef ORDERED
