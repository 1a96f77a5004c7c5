// Rusticl's mem_fence orders only a group. It does not list fences of device scope, but compiles them as such.
#define mem_fence(flags) atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device)

// Where the hardware has no fused multiply-add, Mesa takes an exact one from libclc. That of LLVM 22 calls this function
// and does not define it, so a kernel that reaches it is "not fully linked". Mesa keeps ours only if the kernel calls it.
__attribute__((overloadable)) float __clc_flush_denormal_if_not_supported(float x)
{
    return as_int(x) & 0x7f800000 ? x : as_float(as_int(x) & INT_MIN);
}
#define weft_linked(call) ((void) __clc_flush_denormal_if_not_supported(0.0f), call)
#define sin(x) weft_linked(sin(x))
#define cos(x) weft_linked(cos(x))
#define tan(x) weft_linked(tan(x))

// libclc's fma does not add a zero, so -0 + 0 stays -0. The first test is constant, and false where the hardware fuses.
static __attribute__((overloadable)) float weft_fma(float a, float b, float c)
{
    bool skipsZero = as_int(weft_linked(fma(-0.0f, 1.0f, 0.0f))) != 0;
    return skipsZero && c == 0 && (a == 0 || b == 0) ? a * b + c : fma(a, b, c);
}
#ifdef cl_khr_fp64
static __attribute__((overloadable)) double weft_fma(double a, double b, double c)
{
    return fma(a, b, c);
}
#endif
#define fma weft_fma

// libclc's tgamma is tens of ulps out, and takes -0 for 0. This one steps to [1, 2), where it has a polynomial.
static float weft_tgamma(float x)
{
    if (x != x || (x < 0 && x == floor(x))) return NAN;
    if (x > 36) return INFINITY;
    if (x < -44) return (int) floor(x) & 1 ? -0.0f : 0.0f;
    float scale = x < -20 ? 0x1p-80f : 1, above = 1, below = scale;
    for (; x >= 2; x--) above *= x - 1;
    for (; x < 1; x++) below *= x;
    // Chebyshev's interpolant of (gamma(x) - 1) / (x - 1), in powers of x - 1.5.
    const float terms[] = {0.0231238852f, -0.0346099729f, 0.0374198563f, -0.0553611119f, 0.0874281509f,
                           -0.121360907f, 0.205229031f, -0.209905406f, 0.519769113f, -0.227546179f};
    float sum = 0;
    for (int i = 0; i < 10; i++) sum = sum * (x - 1.5f) + terms[i];
    return (1 + (x - 1) * sum) * above / below * scale;
}
#define tgamma weft_tgamma
