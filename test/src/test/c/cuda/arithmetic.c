/* The instructions that compute one register from others. */
#include "parser.h"

static struct form forms[256];
static size_t form_count;

static inline uint64_t same(uint64_t bits) { return bits; }
#define READ(T, bits) _Generic((T) 0, float: as_float, double: as_double, default: same)(bits)
#define BITS(value) _Generic(value, float: float_bits, double: double_bits, default: same)(value)
#define LANE(T, result) { \
        __attribute__((unused)) T a = READ(T, as[lane]), b = READ(T, bs[lane]), c = READ(T, cs[lane]); \
        ds[lane] = BITS(result); \
    }

/* Defines an instruction by its result in terms of a, b and c, which are of type T. */
#define FORM(...) NUMBERED(__COUNTER__, __VA_ARGS__)
#define NUMBERED(...) DEFINE(__VA_ARGS__)
#define DEFINE(n, names, types, shape, T, result) \
    static void compute_##n(const struct instruction *in, uint32_t mask, uint64_t *ds, const uint64_t *as, \
            const uint64_t *bs, const uint64_t *cs) { \
        if (mask == ALL_LANES) { \
            _Pragma("GCC ivdep") for (int lane = 0; lane < WARP; lane++) LANE(T, result) \
        } else { \
            EACH_LANE(lane, mask) LANE(T, result) \
        } \
    } \
    __attribute__((constructor)) static void list_##n(void) { \
        forms[form_count++] = (struct form) {names, types, shape, compute_##n}; \
    }

#define INTEGERS "s16 u16 s32 u32 s64 u64"
#define PATTERNS "b16 b32 b64"
#define WIDTH (8 * (uint32_t) sizeof a)
#define SHIFT ((uint32_t) bs[lane])

/* The low bits of these results depend only on the low bits of the operands, so one width serves all. */
FORM("mov", INTEGERS " " PATTERNS " f32 f64 p1", "tm", uint64_t, a)
FORM("selp", INTEGERS " " PATTERNS " f32 f64", "tttp", uint64_t, c & 1 ? a : b)
FORM("add", INTEGERS, "ttt", uint64_t, a + b)
FORM("sub", INTEGERS, "ttt", uint64_t, a - b)
FORM("neg", "s16 s32 s64", "tt", uint64_t, -a)
FORM("mul.lo", "s16 u16 s32 u32", "ttt", uint32_t, (uint64_t) a * b)
FORM("mul.lo", "s64 u64", "ttt", uint64_t, a * b)
FORM("mad.lo", "s16 u16 s32 u32", "tttt", uint32_t, (uint64_t) a * b + c)
FORM("mad.lo", "s64 u64", "tttt", uint64_t, a * b + c)
FORM("and", PATTERNS " p1", "ttt", uint64_t, a & b)
FORM("or", PATTERNS " p1", "ttt", uint64_t, a | b)
FORM("xor", PATTERNS " p1", "ttt", uint64_t, a ^ b)
FORM("not", PATTERNS " p1", "tt", uint64_t, ~a)
FORM("shl", PATTERNS, "ttu", uint64_t, SHIFT < 64 ? a << (SHIFT & 63) : 0)
FORM("(pack)", "b64", "", uint64_t, (a & ones(c)) | b << c)
FORM("popc", "b32", "ut", uint32_t, __builtin_popcount(a))
FORM("popc", "b64", "ut", uint64_t, __builtin_popcountll(a))
FORM("clz", "b32", "ut", uint32_t, a ? __builtin_clz(a) : 32)
FORM("clz", "b64", "ut", uint64_t, a ? __builtin_clzll(a) : 64)
FORM("copysign", "f32", "ttt", uint32_t, (a & ~ones(31)) | (b & ones(31)))
FORM("copysign", "f64", "ttt", uint64_t, (a & ~ones(63)) | (b & ones(63)))

#define ORDERED(type, T, Wide, lt, le, gt, ge) \
    FORM(lt, type, "ptt", T, a < b) \
    FORM(le, type, "ptt", T, a <= b) \
    FORM(gt, type, "ptt", T, a > b) \
    FORM(ge, type, "ptt", T, a >= b) \
    FORM("min", type, "ttt", T, a < b ? a : b) \
    FORM("max", type, "ttt", T, a > b ? a : b) \
    FORM("mul.hi", type, "ttt", T, (Wide) a * b >> WIDTH)

#define INTEGER(n, SignedWide, UnsignedWide) \
    ORDERED("s" #n, int##n##_t, SignedWide, "setp.lt", "setp.le", "setp.gt", "setp.ge") \
    ORDERED("u" #n, uint##n##_t, UnsignedWide, "setp.lt setp.lo", "setp.le setp.ls", "setp.gt setp.hi", "setp.ge setp.hs") \
    FORM("setp.eq", "s" #n " u" #n " b" #n, "ptt", uint##n##_t, a == b) \
    FORM("setp.ne", "s" #n " u" #n " b" #n, "ptt", uint##n##_t, a != b) \
    FORM("abs", "s" #n, "tt", int##n##_t, a < 0 ? -(uint64_t) a : (uint64_t) a) \
    FORM("shr", "s" #n, "ttu", int##n##_t, a >> (SHIFT < WIDTH ? SHIFT : WIDTH - 1)) \
    FORM("shr", "u" #n " b" #n, "ttu", uint##n##_t, SHIFT < WIDTH ? a >> (SHIFT & (WIDTH - 1)) : 0) \
    FORM("div", "s" #n, "ttt", int##n##_t, b == 0 ? GARBAGE : b == -1 ? -(uint64_t) a : (uint64_t) (a / b)) \
    FORM("rem", "s" #n, "ttt", int##n##_t, b == 0 ? GARBAGE : b == -1 ? 0 : a % b) \
    FORM("div", "u" #n, "ttt", uint##n##_t, b == 0 ? GARBAGE : a / b) \
    FORM("rem", "u" #n, "ttt", uint##n##_t, b == 0 ? GARBAGE : a % b)

INTEGER(16, int32_t, uint32_t)
INTEGER(32, int64_t, uint64_t)
INTEGER(64, __int128, unsigned __int128)

/* A field of c bits from bit b, which ends with the operand at the latest. */
#define FIELD_END (b % 256 + c % 256 < WIDTH ? b % 256 + c % 256 : WIDTH)
#define FIELD(n) \
    FORM("bfe", "u" #n, "ttuu", uint##n##_t, b % 256 >= FIELD_END ? 0 : (a & ones(FIELD_END)) >> b % 256) \
    FORM("bfe", "s" #n, "ttuu", uint##n##_t, c % 256 == 0 ? 0 \
            : (int64_t) extend(a, (struct type) {'s', FIELD_END}) >> (b % 256 < 63 ? b % 256 : 63))

FIELD(32)
FIELD(64)

/* Each digit of the selector names one of eight bytes, and its top bit asks for that byte's sign instead. */
static inline uint32_t permute(uint64_t bytes, uint32_t selector) {
    uint32_t result = 0;
    for (int i = 0; i < 4; i++, selector >>= 4) {
        int8_t byte = bytes >> (selector & 7) * 8;
        result |= (uint32_t) (uint8_t) (selector & 8 ? byte >> 7 : byte) << i * 8;
    }
    return result;
}

FORM("prmt", "b32", "tttt", uint32_t, permute((uint64_t) b << 32 | a, c))

#define WIDENING(type, T) \
    FORM("mul.wide", type, "wtt", T, (uint64_t) a * b) \
    FORM("mad.wide", type, "wttw", T, (uint64_t) a * b + cs[lane])

WIDENING("s16", int16_t)
WIDENING("u16", uint16_t)
WIDENING("s32", int32_t)
WIDENING("u32", uint32_t)

/* Here .rn stands for any stated rounding. min and max pass over a NaN, and put -0 below +0. */
#define FLOATING(type, T, f) \
    FORM("add add.rn", type, "ttt", T, a + b) \
    FORM("sub sub.rn", type, "ttt", T, a - b) \
    FORM("mul mul.rn", type, "ttt", T, a * b) \
    FORM("div.rn", type, "ttt", T, a / b) \
    FORM("rcp.rn", type, "tt", T, 1 / a) \
    FORM("sqrt.rn", type, "tt", T, sqrt##f(a)) \
    FORM("fma.rn mad.rn", type, "tttt", T, fma##f(a, b, c)) \
    FORM("(a*b-c)", type, "", T, fma##f(a, b, -c)) \
    FORM("(c-a*b)", type, "", T, fma##f(-a, b, c)) \
    FORM("neg", type, "tt", T, a != a ? a : -a) \
    FORM("abs", type, "tt", T, a != a ? a : fabs##f(a)) \
    FORM("min", type, "ttt", T, b != b || a < b || (a == b && signbit(a)) ? a : b) \
    FORM("min.NaN", type, "ttt", T, a != a || b != b ? (T) NAN : a < b || (a == b && signbit(a)) ? a : b) \
    FORM("max.NaN", type, "ttt", T, a != a || b != b ? (T) NAN : a > b || (a == b && signbit(b)) ? a : b) \
    FORM("max", type, "ttt", T, b != b || a > b || (a == b && signbit(b)) ? a : b) \
    FORM("setp.eq", type, "ptt", T, a == b) \
    FORM("setp.ne", type, "ptt", T, (a < b) | (a > b)) \
    FORM("setp.lt", type, "ptt", T, a < b) \
    FORM("setp.le", type, "ptt", T, a <= b) \
    FORM("setp.gt", type, "ptt", T, a > b) \
    FORM("setp.ge", type, "ptt", T, a >= b) \
    FORM("setp.equ", type, "ptt", T, !((a < b) | (a > b))) \
    FORM("setp.neu", type, "ptt", T, a != b) \
    FORM("setp.ltu", type, "ptt", T, !(a >= b)) \
    FORM("setp.leu", type, "ptt", T, !(a > b)) \
    FORM("setp.gtu", type, "ptt", T, !(a <= b)) \
    FORM("setp.geu", type, "ptt", T, !(a < b)) \
    FORM("setp.num", type, "ptt", T, !isunordered(a, b)) \
    FORM("setp.nan", type, "ptt", T, isunordered(a, b))

FLOATING("f32", float, f)
FLOATING("f64", double, )

/* Rounds half of all inexact values the wrong way, which is an error of less than one ulp. */
static float roughly(double exact) {
    float nearest = exact;
    if (nearest == exact || !isnormal(nearest) || double_bits(exact) * UINT64_C(0x9E3779B97F4A7C15) >> 63) {
        return nearest;
    }
    float other = nextafterf(nearest, exact > nearest ? INFINITY : -INFINITY);
    return isnormal(other) ? other : nearest;
}

/* The error of sin, cos, and lg2 near 1 is bounded in absolute terms only: small results lose their digits. */
static float fixed_point(double exact) {
    return rint(exact * 0x1p22) * 0x1p-22;
}

/* The hardware takes an angle as a float of turns, so a large one loses its fraction. */
static double coarse_angle(float radians) {
    float turns = radians * (0.5 * M_1_PI);
    return 2 * M_PI * (turns - rintf(turns));
}

/* Multiplies by a rounded reciprocal, so that even a quotient that could be exact may not be. */
static float scaled_quotient(float a, float b) {
    int exponent = 0;
    float reciprocal = 1 / (isfinite(b) ? frexpf(b, &exponent) : b);
    return ldexp((double) a * reciprocal, -exponent);
}

FORM("sqrt.approx", "f32", "tt", float, roughly(sqrt(a)))
// Not rough: quick division and square root, like the steps of div.rn and sqrt.rn, count on more than the stated bound.
FORM("rcp.approx", "f32", "tt", float, (float) (1.0 / a))
FORM("rsqrt.approx", "f32", "tt", float, (float) (1 / sqrt(a)))
FORM("rsqrt.approx", "f64", "tt", double, 1 / sqrt(a))
FORM("ex2.approx", "f32", "tt", float, roughly(exp2(a)))
FORM("lg2.approx", "f32", "tt", float, a > 0.5f && a < 2 ? fixed_point(log2(a)) : roughly(log2(a)))
FORM("sin.approx", "f32", "tt", float, a == 0 ? a : fixed_point(sin(coarse_angle(a))))
FORM("cos.approx", "f32", "tt", float, fixed_point(cos(coarse_angle(a))))
FORM("div.full", "f32", "ttt", float, scaled_quotient(a, b))
FORM("div.approx", "f32", "ttt", float, a * (fabsf(b) > 0x1p126f ? copysignf(0, b) : 1 / b))

const struct form *find_form(const char *name, struct type type) {
    char type_name[8];
    snprintf(type_name, sizeof type_name, "%c%d", type.kind, type.bits);
    for (const struct form *form = forms; form < forms + form_count; form++) {
        if (*form->names == *name && position_in(form->names, name) >= 0 && position_in(form->types, type_name) >= 0) {
            return form;
        }
    }
    return NULL;
}
