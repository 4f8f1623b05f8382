/* The floating-point opcodes, after chapter 16 of the "RDNA3" Instruction Set Architecture guide.
 *
 * All compute in doubles. A double has more than twice the bits of an f32, so a sum, product, quotient or
 * root that is rounded again to f32 or f16 is still the correctly rounded one. Only the fused operations need
 * more care.
 */
#include <math.h>

#include "jit/gpu/sim/opcode.h"

static bool is_signalling(double value)
{
    return isnan(value) && !((rdna_value){.f = value}.u >> 51 & 1);
}

static double smallest_normal(rdna_type type)
{
    return ldexp(1, 1 - rdna_exponent_bias(type));
}

/* The exponent field that the value has in the type. */
static int biased_exponent(double value, rdna_type type)
{
    if (!isfinite(value))
        return 2 * rdna_exponent_bias(type) + 1;
    return fabs(value) < smallest_normal(type) ? 0 : ilogb(value) + rdna_exponent_bias(type);
}

/* A NaN loses to a number, except that a signalling one wins in IEEE mode. -0 is less than +0. */
static double extreme(const rdna_inputs *x, double a, double b, bool wants_larger)
{
    if ((x->mode & RDNA_MODE_IEEE) && (is_signalling(a) || is_signalling(b)))
        return (is_signalling(a) ? a : b) + 0.0;
    if (isnan(a) || isnan(b))
        return isnan(a) ? b : a;
    bool a_is_less = a == b ? signbit(a) != 0 : a < b;
    return a_is_less == wants_larger ? b : a;
}

static double smaller(const rdna_inputs *x, double a, double b)
{
    return extreme(x, a, b, /*wants_larger=*/false);
}

static double larger(const rdna_inputs *x, double a, double b)
{
    return extreme(x, a, b, /*wants_larger=*/true);
}

static unsigned relation(double a, double b)
{
    return a < b ? RDNA_LESS : a > b ? RDNA_GREATER : a == b ? RDNA_EQUAL : RDNA_UNORDERED;
}

/* The two NaNs, then the classes of numbers from -infinity to +infinity. */
static unsigned class_of(double value, rdna_type type)
{
    if (isnan(value))
        return is_signalling(value) ? 0 : 1;
    unsigned magnitude = (value != 0) + (fabs(value) >= smallest_normal(type)) + (isinf(value) != 0);
    return signbit(value) ? 5 - magnitude : 6 + magnitude;
}

/* a * b + c, such that rounding it to the type rounds only once. For the narrow types the product is exact,
 * and an inexact sum is made odd, so that it can never pass for a tie. */
static double fused(const rdna_inputs *x)
{
    if (x->type.bits == 64)
        return fma(x->a.f, x->b.f, x->c.f);
    double product = x->a.f * x->b.f;
    rdna_value sum = {.f = product + x->c.f};
    double addend = sum.f - product, error = (product - (sum.f - addend)) + (x->c.f - addend);
    if (isfinite(sum.f) && error != 0 && !(sum.u & 1))
        return nextafter(sum.f, copysign(INFINITY, error));
    return sum.f;
}

/* Far enough out for any destination to saturate. */
static int64_t to_integer(double value)
{
    return isnan(value) ? 0 : (int64_t)CLAMP(value, -0x1p40, 0x1p40);
}

/* Folding the angle into a quarter turn is exact, so the zeros are too. */
static double sine_of_turns(double turns)
{
    double angle = turns - roundeven(turns);
    if (fabs(angle) > 0.25)
        angle = copysign(0.5, angle) - angle;
    return turns == 0 ? turns : (double)sinl(2 * M_PIl * angle);
}

static bool has_zero_factor(const rdna_inputs *x)
{
    return x->a.f == 0 || x->b.f == 0;
}

FLAG_FUNCTION(compare, (relation(x->a.f, x->b.f) & x->variant) != 0)
FLAG_FUNCTION(test_class, x->b.u >> class_of(x->a.f, x->type) & 1)

FLOAT_FUNCTION(move, x->a.f)
FLOAT_FUNCTION(add, x->a.f + x->b.f)
FLOAT_FUNCTION(subtract, x->a.f - x->b.f)
FLOAT_FUNCTION(multiply, (x->a.f) * (x->b.f))
FLOAT_FUNCTION(multiply_add, fused(x))
FLOAT_FUNCTION(multiply_add_in_f32, (float)fused(x))
FLOAT_FUNCTION(multiply_zero_wins, has_zero_factor(x) ? 0 : multiply(x).f)
FLOAT_FUNCTION(multiply_add_zero_wins, has_zero_factor(x) ? x->c.f : fused(x))
FLOAT_FUNCTION(scale, ldexp(x->a.f, x->b.i))

FLOAT_FUNCTION(minimum, smaller(x, x->a.f, x->b.f))
FLOAT_FUNCTION(maximum, larger(x, x->a.f, x->b.f))
FLOAT_FUNCTION(minimum_of_three, smaller(x, minimum(x).f, x->c.f))
FLOAT_FUNCTION(maximum_of_three, larger(x, maximum(x).f, x->c.f))
FLOAT_FUNCTION(minimum_then_maximum, larger(x, minimum(x).f, x->c.f))
FLOAT_FUNCTION(maximum_then_minimum, smaller(x, maximum(x).f, x->c.f))
FLOAT_FUNCTION(swap_if_equal, x->a.f == x->c.f ? x->b.f : x->a.f)

FLOAT_FUNCTION(round_down, floor(x->a.f))
FLOAT_FUNCTION(round_up, ceil(x->a.f))
FLOAT_FUNCTION(round_to_zero, trunc(x->a.f))
FLOAT_FUNCTION(round_to_even, roundeven(x->a.f))
FLOAT_FUNCTION(mantissa, frexp(x->a.f, &(int){0}))
INTEGER_FUNCTION(exponent, isfinite(x->a.f) && x->a.f != 0 ? ilogb(x->a.f) + 1 : 0)

FLOAT_FUNCTION(from_integer, x->a.i)
FLOAT_FUNCTION(from_byte, x->a.u >> 8 * x->variant & 0xff)
FLOAT_FUNCTION(from_sixteenths, x->a.i / 16.0)
INTEGER_FUNCTION(truncated, to_integer(x->a.f))
INTEGER_FUNCTION(floored, to_integer(floor(x->a.f)))
INTEGER_FUNCTION(nearest, to_integer(floor(x->a.f + 0.5)))
INTEGER_FUNCTION(normalized, to_integer(roundeven(CLAMP(x->a.f, -1, 1) * x->variant)) * !isnan(x->a.f))

FLOAT_FUNCTION(reciprocal, 1 / x->a.f)
FLOAT_FUNCTION(square_root, sqrt(x->a.f))
FLOAT_FUNCTION(reciprocal_root, (double)(1 / sqrtl(x->a.f)))
FLOAT_FUNCTION(exponential, exp2(x->a.f))
FLOAT_FUNCTION(logarithm, log2(x->a.f))
FLOAT_FUNCTION(sine, sine_of_turns(x->a.f))
FLOAT_FUNCTION(cosine, sine_of_turns(0.25 - fabs(x->a.f - roundeven(x->a.f))))

/* The axis along which a direction points most. A tie goes to the later one. */
static unsigned major_axis(const rdna_inputs *x)
{
    double a = fabs(x->a.f), b = fabs(x->b.f), c = fabs(x->c.f);
    return c >= a && c >= b ? 2 : b >= a;
}

static unsigned cube_face(const rdna_inputs *x)
{
    return 2 * major_axis(x) + (x->sources[major_axis(x)].f < 0);
}

FLOAT_FUNCTION(cube_id, cube_face(x))
FLOAT_FUNCTION(cube_major, 2 * x->sources[major_axis(x)].f)
FLOAT_FUNCTION(cube_s, ((double[]){-x->c.f, x->c.f, x->a.f, x->a.f, x->a.f, -x->a.f})[cube_face(x)])
FLOAT_FUNCTION(cube_t, ((double[]){-x->b.f, -x->b.f, x->c.f, -x->c.f, -x->b.f, -x->b.f})[cube_face(x)])
FLOAT_FUNCTION(multiply_for_lighting, x->b.f > -FLT_MAX && x->c.f > 0 ? multiply_zero_wins(x).f : -FLT_MAX)

static rdna_value insert_byte(rdna_inputs *x)
{
    unsigned shift = 8 * (x->b.u & 3);
    return (rdna_value){.u = (x->c.u & ~(0xffu << shift)) | (uint64_t)CLAMP(to_integer(x->a.f), 0, 255)
                                                                << shift};
}

/* A half of a source. The variant says that it is a bfloat16, which is the top of an f32. */
static double half_of(const rdna_inputs *x, rdna_value word, unsigned shift)
{
    uint64_t bits = word.u >> shift & UINT16_MAX;
    return x->variant ? float_from_bits(bits << 16) : rdna_widen(bits, (rdna_type){'f', 16}, x->mode).f;
}

FLOAT_FUNCTION(dot_halves, x->c.f + half_of(x, x->a, 0) * half_of(x, x->b, 0) +
                               half_of(x, x->a, 16) * half_of(x, x->b, 16))

static rdna_value median(rdna_inputs *x)
{
    if (isnan(x->a.f) || isnan(x->b.f) || isnan(x->c.f))
        return minimum_of_three(x);
    double top = maximum_of_three(x).f;
    if (top == x->a.f)
        return (rdna_value){.f = larger(x, x->b.f, x->c.f)};
    return (rdna_value){.f = larger(x, x->a.f, top == x->b.f ? x->c.f : x->b.f)};
}

/* Always below 1, even where the difference would round up to it. */
static rdna_value fraction(rdna_inputs *x)
{
    double rest = x->a.f - floor(x->a.f), limit = 1 - ldexp(0.5, -(int)rdna_fraction_bits(x->type));
    return (rdna_value){.f = rest > limit ? limit : rest};
}

/* An IEEE division is v_div_scale on both operands, Newton steps, v_div_fmas and v_div_fixup.
 *
 * Read to the letter, the guide's pseudocode does not divide extreme operands correctly, which is its stated
 * purpose. These functions depart from it in three marked places, as that purpose demands. */

static int division_shift(rdna_type type)
{
    return type.bits == 32 ? 64 : 128;
}

/* Scales `a`, which is the denominator `b` or the numerator `c`, to keep denormals out of the Newton steps.
 * The flag says that only one of the two is scaled, and with it the quotient. */
static rdna_value division_scale(rdna_inputs *x)
{
    double denominator = x->b.f, numerator = x->c.f, tiny = smallest_normal(x->type);
    int top = biased_exponent(numerator, x->type), bottom = biased_exponent(denominator, x->type);
    int shift = division_shift(x->type), numerator_shift = 0, denominator_shift = 0;
    /* The hardware goes by the exponents, and so also scales a quotient that is only just normal. */
    bool tiny_quotient =
        fabs(numerator / denominator) < tiny || bottom - top >= rdna_exponent_bias(x->type) - 1;
    x->flag = true;
    if (numerator == 0 || denominator == 0)
        return (rdna_value){.f = NAN};

    if (top - bottom >= (x->type.bits == 32 ? 96 : 768)) {
        denominator_shift = shift;
    } else if (fabs(1 / denominator) < tiny) {
        denominator_shift = -shift; /* departure: downward also when the quotient is tiny */
        numerator_shift = tiny_quotient ? 0 : -shift;
    } else if (tiny_quotient) {
        numerator_shift = shift;
    } else if (bottom == 0 || top <= (x->type.bits == 32 ? 23 : 53)) {
        numerator_shift = denominator_shift = shift;
    }
    x->flag = numerator_shift != denominator_shift;
    return (rdna_value){.f = ldexp(x->a.f, x->a.f == denominator ? denominator_shift : numerator_shift)};
}

/* The last Newton step, which under the flag undoes the scaling before it rounds. */
static rdna_value division_finish(rdna_inputs *x)
{
    double sum = fused(x);
    if (!x->flag)
        return (rdna_value){.f = sum};
    /* Departure: by as much as v_div_scale scaled, and toward the end of the range that the quotient is near.
     */
    int shift = fabs(x->c.f) >= 2 ? division_shift(x->type) : -division_shift(x->type);
    double result = ldexp(sum, shift);
    if (x->type.bits == 64 && shift < 0) { /* a denormal was rounded twice, which shows only in a false tie */
        double lost = sum - ldexp(result, -shift), error = fma(x->a.f, x->b.f, x->c.f - sum);
        if (2 * fabs(lost) == ldexp(0x1p-1074, -shift) && error != 0 && (error < 0) == (lost < 0))
            result = nextafter(result, copysign(INFINITY, lost));
    }
    return (rdna_value){.f = result};
}

/* Gives the quotient `a` of `c` over `b` its sign and its special cases. */
static rdna_value division_fix_up(rdna_inputs *x)
{
    double denominator = x->b.f, numerator = x->c.f, magnitude = fabs(x->a.f);
    if (isnan(numerator) || isnan(denominator))
        return isnan(numerator) ? x->c : x->b;
    if (numerator == 0 || denominator == 0 || isinf(numerator) || isinf(denominator))
        return (rdna_value){.f = numerator / denominator};

    int distance = biased_exponent(denominator, x->type) - biased_exponent(numerator, x->type);
    if (x->type.bits > 16 && distance > rdna_exponent_bias(x->type) + (int)rdna_fraction_bits(x->type))
        magnitude = 0;
    else if (isnan(magnitude))
        magnitude = INFINITY; /* departure: an overflow is told by the quotient, not by the denominator */
    return (rdna_value){.f = !signbit(numerator) == !signbit(denominator) ? magnitude : -magnitude};
}

#define FLOATS "f16 f32 f64"

enum {
    CONDITION = RDNA_GIVES_FLAG | RDNA_ONLY_FLAG,
    SATURATED_PAIR = RDNA_PAIRS | RDNA_SATURATES,
};

#pragma GCC diagnostic ignored "-Wmissing-field-initializers" /* an entry stops at its last field in use */

const rdna_opcode RDNA_FLOAT_OPCODES[] = {
    {"v_cmp", FLOATS, compare, CONDITION},
    {"v_cmp_class", FLOATS, test_class, CONDITION | RDNA_KEEPS_DENORMALS, "* * u32"},
    {"v_add", FLOATS, add},
    {"v_sub", FLOATS, subtract},
    {"v_subrev", FLOATS, subtract, RDNA_REVERSED},
    {"v_mul", FLOATS, multiply},
    {"v_fma", FLOATS, multiply_add},
    {"v_fmaak", FLOATS, multiply_add},
    {"v_fmamk", FLOATS, multiply_add},
    {"v_fmac", FLOATS, multiply_add, RDNA_ACCUMULATES},
    {"v_fma_mix", "f32", multiply_add, RDNA_MIXED},
    {"v_fma_mixlo", "f16", multiply_add_in_f32, RDNA_MIXED, "f16 f32 f32 f32"},
    {"v_fma_mixhi", "f16", multiply_add_in_f32, RDNA_MIXED | RDNA_WRITES_HIGH, "f16 f32 f32 f32"},
    {"v_mul_dx9_zero", "f32", multiply_zero_wins},
    {"v_fma_dx9_zero", "f32", multiply_add_zero_wins},
    {"v_fmac_dx9_zero", "f32", multiply_add_zero_wins, RDNA_ACCUMULATES},
    {"v_mullit", "f32", multiply_for_lighting},
    {"v_interp_p10", "f32", multiply_add, RDNA_INTERPOLATES, .variant = 1},
    {"v_interp_p2", "f32", multiply_add, RDNA_INTERPOLATES, .variant = 2},
    {"v_dot2_f32_f16", NULL, dot_halves, 0, "f32 u32 u32 f32"},
    {"v_dot2_f16_f16", NULL, dot_halves, 0, "f16 u32 u32 f16"},
    {"v_dot2_f32_bf16", NULL, dot_halves, 0, "f32 u32 u32 f32", 1},
    {"v_dot2acc_f32_f16", NULL, dot_halves, RDNA_ACCUMULATES, "f32 u32 u32"},
    {"v_cubeid", "f32", cube_id},
    {"v_cubema", "f32", cube_major},
    {"v_cubesc", "f32", cube_s},
    {"v_cubetc", "f32", cube_t},
    {"v_min", FLOATS, minimum},
    {"v_max", FLOATS, maximum},
    {"v_min3", FLOATS, minimum_of_three},
    {"v_max3", FLOATS, maximum_of_three},
    {"v_med3", FLOATS, median},
    {"v_minmax", FLOATS, minimum_then_maximum},
    {"v_maxmin", FLOATS, maximum_then_minimum},

    {"v_floor", FLOATS, round_down},
    {"v_ceil", FLOATS, round_up},
    {"v_trunc", FLOATS, round_to_zero},
    {"v_rndne", FLOATS, round_to_even},
    {"v_fract", FLOATS, fraction},
    {"v_ldexp", "f16", scale, 0, "* * i16"},
    {"v_ldexp", "f32 f64", scale, 0, "* * i32"},
    {"v_frexp_mant", FLOATS, mantissa},
    {"v_frexp_exp_i16", "f16", exponent, 0, "i16"},
    {"v_frexp_exp_i32", "f32 f64", exponent, 0, "i32"},

    {"v_cvt_f16", "f32", move, 0, "f16"},
    {"v_cvt_f32", "f16 f64", move, 0, "f32"},
    {"v_cvt_f64", "f32", move, 0, "f64"},
    {"v_cvt_f16", "i16 u16", from_integer, 0, "f16"},
    {"v_cvt_f32", "i32 u32", from_integer, 0, "f32"},
    {"v_cvt_f64", "i32 u32", from_integer, 0, "f64"},
    {"v_cvt_f32_ubyte0", NULL, from_byte, 0, "f32 u32", 0},
    {"v_cvt_f32_ubyte1", NULL, from_byte, 0, "f32 u32", 1},
    {"v_cvt_f32_ubyte2", NULL, from_byte, 0, "f32 u32", 2},
    {"v_cvt_f32_ubyte3", NULL, from_byte, 0, "f32 u32", 3},
    {"v_cvt_off_f32", "i4", from_sixteenths, 0, "f32"},
    {"v_cvt_i16", "f16", truncated, RDNA_SATURATES, "i16"},
    {"v_cvt_u16", "f16", truncated, RDNA_SATURATES, "u16"},
    {"v_cvt_i32", "f32 f64", truncated, RDNA_SATURATES, "i32"},
    {"v_cvt_u32", "f32 f64", truncated, RDNA_SATURATES, "u32"},
    {"v_cvt_floor_i32", "f32", floored, RDNA_SATURATES, "i32"},
    {"v_cvt_nearest_i32", "f32", nearest, RDNA_SATURATES, "i32"},
    {"v_cvt_norm_i16", "f16", normalized, RDNA_SATURATES, "i16", INT16_MAX},
    {"v_cvt_norm_u16", "f16", normalized, RDNA_SATURATES, "u16", UINT16_MAX},
    {"v_cvt_pk_norm_i16", "f16 f32", normalized, SATURATED_PAIR, "i16", INT16_MAX},
    {"v_cvt_pk_norm_u16", "f16 f32", normalized, SATURATED_PAIR, "u16", UINT16_MAX},
    {"v_cvt_pk_i16", "f32", truncated, SATURATED_PAIR, "i16"},
    {"v_cvt_pk_u16", "f32", truncated, SATURATED_PAIR, "u16"},
    {"v_cvt_pk_rtz_f16", "f32", move, RDNA_PAIRS | RDNA_TRUNCATES, "f16"},
    {"v_cvt_pk_u8", "f32", insert_byte, 0, "u32 f32 u32 u32"},
    {"v_pack_b32", "f16", move, RDNA_PAIRS},

    {"v_rcp", FLOATS, reciprocal, RDNA_FLUSHES_F32},
    {"v_rcp_iflag", "f32", reciprocal, RDNA_FLUSHES_F32},
    {"v_sqrt", FLOATS, square_root, RDNA_FLUSHES_F32},
    {"v_rsq", FLOATS, reciprocal_root, RDNA_FLUSHES_F32},
    {"v_exp", FLOATS, exponential, RDNA_FLUSHES_F32},
    {"v_log", FLOATS, logarithm, RDNA_FLUSHES_F32},
    {"v_sin", FLOATS, sine},
    {"v_cos", FLOATS, cosine},
    {"v_div_scale", "f32 f64", division_scale, RDNA_GIVES_FLAG},
    {"v_div_fmas", "f32 f64", division_finish, RDNA_TAKES_VCC | RDNA_KEEPS_DENORMALS},
    {"v_div_fixup", FLOATS, division_fix_up},

    {"atomic_add", "f32", add},
    {"atomic_min", FLOATS, minimum},
    {"atomic_max", FLOATS, maximum},
    {"atomic_cmpswap", FLOATS, swap_if_equal},
    {"atomic_cmpstore", FLOATS, swap_if_equal},
    {NULL},
};
