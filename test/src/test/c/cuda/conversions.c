/* cvt. The instruction's rounding mode is in force while it runs. */
#include "parser.h"
#include <fenv.h>

#define CONVERSION(name, result) \
    static void name(const struct instruction *in, uint32_t mask, uint64_t *d, const uint64_t *a, const uint64_t *b, \
            const uint64_t *c) { \
        const struct type from = in->source, to = in->type; \
        if (mask == ALL_LANES) { \
            _Pragma("GCC ivdep") for (int lane = 0; lane < WARP; lane++) d[lane] = result; \
        } else { \
            EACH_LANE(lane, mask) d[lane] = result; \
        } \
    }

double from_half(uint64_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
            : exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

uint64_t to_half(double value) {
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value)) {
        return isnan(value) ? 0x7FFF : sign | 0x7C00;
    }
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value), mode = fegetround();
    /* The leading bit adds one to the exponent, and so does a carry out of the fraction. */
    uint64_t size = ((exponent + 14) << 10) + (uint64_t) fabs(nearbyint(ldexp(value, 10 - exponent)));
    uint64_t most = mode == FE_TONEAREST || mode == (sign ? FE_DOWNWARD : FE_UPWARD) ? 0x7C00 : 0x7BFF;
    return sign | (size < most ? size : most);
}

static inline double read_float(uint64_t bits, struct type type) {
    return type.bits == 64 ? as_double(bits) : type.bits == 32 ? as_float(bits) : from_half(bits);
}

static inline uint64_t write_float(double value, struct type type, bool saturates) {
    value = !saturates ? value : value > 1 ? 1 : value > 0 ? value : 0;
    return type.bits == 64 ? double_bits(value) : type.bits == 32 ? float_bits(value) : to_half(value);
}

static inline double whole(double value, int rounding) {
    return rounding == FE_TOWARDZERO ? trunc(value) : rounding == FE_DOWNWARD ? floor(value)
            : rounding == FE_UPWARD ? ceil(value) : nearbyint(value);
}

static uint64_t clamp(uint64_t bits, struct type from, struct type to) {
    __int128 value = from.kind == 's' ? (__int128) (int64_t) bits : bits;
    __int128 most = ones(to.bits - (to.kind == 's')), least = to.kind == 's' ? -most - 1 : 0;
    return value < least ? least : value > most ? most : value;
}

/* A NaN becomes zero only if neither type has 64 bits. */
static inline uint64_t to_integer(double value, struct type from, struct type to) {
    uint64_t most = ones(to.bits - (to.kind == 's'));
    double limit = 2.0 * (most / 2 + 1), least = to.kind == 's' ? -limit : 0;
    if (value != value) {
        return from.bits == 64 || to.bits == 64 ? extend(UINT64_C(1) << (to.bits - 1), to) : 0;
    }
    return value >= limit ? most : value > 0 ? (uint64_t) value : (uint64_t) (int64_t) (value < least ? least : value);
}

/* Going to a float by way of a double would round twice. */
static inline double from_integer(uint64_t value, struct type from, struct type to) {
    if (from.kind == 'u' && from.bits == 64) {
        return to.bits == 32 ? (float) value : (double) value;
    }
    return to.bits == 32 ? (float) (int64_t) value : (double) (int64_t) value;
}

CONVERSION(resize, extend(extend(a[lane], from), to))
CONVERSION(saturate, clamp(extend(a[lane], from), from, to))
CONVERSION(float_to_integer, to_integer(whole(read_float(a[lane], from), in->rounding), from, to))
CONVERSION(integer_to_float, write_float(from_integer(extend(a[lane], from), from, to), to, in->saturates))
CONVERSION(float_to_whole, write_float(whole(read_float(a[lane], from), in->rounding), to, in->saturates))
CONVERSION(float_to_float, write_float(read_float(a[lane], from), to, in->saturates))

/* Returns NULL unless the rounding is stated just where the ISA requires it. */
operation *find_conversion(const struct instruction *in, bool rounds) {
    struct type from = in->source, to = in->type;
    if (!strchr("suf", from.kind) || !strchr("suf", to.kind)) {
        return NULL;
    } else if (from.kind != 'f' && to.kind != 'f') {
        return rounds || in->integral ? NULL : in->saturates ? saturate : resize;
    } else if (from.kind != 'f') {
        return rounds ? integer_to_float : NULL;
    } else if (in->integral) {
        return to.kind != 'f' ? float_to_integer : to.bits == from.bits ? float_to_whole : NULL;
    }
    return to.kind == 'f' && rounds == (to.bits < from.bits) ? float_to_float : NULL;
}
