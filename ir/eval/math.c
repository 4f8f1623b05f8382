/* The transcendental functions. Shaders spend much of their time here, so each is about as short as Vulkan's
 * precision table allows: no branches, no tables, and no conversions from float to integer.
 *
 * The polynomials are minimax fits at 1500 Chebyshev points, solved as linear programs. Each coefficient,
 * from the lowest up, was rounded to f32 before the rest were fitted again. They are listed lowest first.
 */
#include "ir/eval/math.h"

#include <assert.h>
#include <float.h>
#include <math.h>

#include "ir/eval/formula.h"

/* These need a builder `b` in scope. */
#define DO(op, ...) ir_term_apply(b, IR_OP_##op, (ir_term[3]){__VA_ARGS__})
#define F32(value) ir_term_constant(b, IR_F32, float_to_bits(value))
#define I32(value) ir_term_constant(b, IR_I32, value)
#define POLYNOMIAL(x, coefficients) polynomial(b, x, coefficients, COUNT_OF(coefficients))

static const float pi = (float)M_PI;
/* Adding this rounds a float below 2^22 to an integer, which is then the low bits of the sum. */
static const float rounder = 0x1.8p23f;

enum {
    FRACTION_BITS = 23,
    EXPONENT_BIAS = 127,
};

static ir_term polynomial(ir_builder *b, ir_term x, const float *coefficients, size_t count)
{
    ir_term sum = F32(coefficients[count - 1]);
    for (size_t i = count - 1; i-- > 0;)
        sum = DO(FFMA, sum, x, F32(coefficients[i]));
    return sum;
}

/* Unlike fmin and fmax these keep a NaN. Each is one instruction on x86. */
static ir_term at_most(ir_builder *b, ir_term x, float limit)
{
    return DO(SELECT, DO(FLT, F32(limit), x), F32(limit), x);
}

static ir_term at_least(ir_builder *b, ir_term x, float limit)
{
    return DO(SELECT, DO(FLT, x, F32(limit)), F32(limit), x);
}

static ir_term clamp_magnitude(ir_builder *b, ir_term x, float limit)
{
    return at_most(b, at_least(b, x, -limit), limit);
}

static ir_term sign_bit(ir_builder *b, ir_term x)
{
    return DO(AND, DO(BITCAST, x), I32(1u << 31));
}

static ir_term flip_sign(ir_builder *b, ir_term x, ir_term sign)
{
    return DO(BITCAST, DO(XOR, DO(BITCAST, x), sign));
}

static ir_term inverse_square_root(ir_builder *b, ir_term x)
{
    return DO(FDIV, F32(1), DO(FSQRT, x));
}

/* An angle as k * pi + rest. The sine and cosine of one angle share this work. */
typedef struct half_turns {
    ir_term rest, square;
    ir_term sign; /* the sign bit, where k is odd */
} half_turns;

/* For a large angle k can be one off, so the fits reach 1% past pi / 2, which is enough up to 400,000. */
static half_turns reduce_angle(ir_builder *b, ir_term x)
{
    ir_term rounded = DO(FFMA, x, F32((float)M_1_PI), F32(rounder));
    ir_term k = DO(FSUB, rounded, F32(rounder));
    ir_term rest = DO(FFMA, k, F32((float)(pi - M_PI)), DO(FFMA, k, F32(-pi), x));
    return (half_turns){rest, DO(FMUL, rest, rest), DO(SHL, DO(BITCAST, rounded), I32(31))};
}

/* One term fewer would do for Vulkan, but hashes such as fract(sin(x) * 43758.5453) magnify the error. */
static ir_term sine(ir_builder *b, ir_term x)
{
    static const float fit[] = {-0.16666657f, 0.008333006f, -0.00019805686f, 2.5978395e-06f}; /* 5.3e-9 */
    half_turns angle = reduce_angle(b, x);
    ir_term cube = DO(FMUL, angle.square, angle.rest);
    ir_term value = DO(FFMA, POLYNOMIAL(angle.square, fit), cube, angle.rest);
    return flip_sign(b, clamp_magnitude(b, value, 1), angle.sign);
}

/* The polynomial never goes below -1, whatever its argument. */
static ir_term cosine(ir_builder *b, ir_term x)
{
    static const float fit[] = {1, -0.49999925f, 0.041663792f, -0.0013854346f, 2.3157087e-05f}; /* 6.0e-8 */
    half_turns angle = reduce_angle(b, x);
    return flip_sign(b, at_most(b, POLYNOMIAL(angle.square, fit), 1), angle.sign);
}

/* sqrt(1 - x) * P(x), for x from 0 up. The fit is to 3.5e-5 of the smaller of acos(x) and asin(x). */
static ir_term positive_arc_cosine(ir_builder *b, ir_term x)
{
    static const float fit[] = {(float)M_PI_2, -0.21456696f, 0.08758411f, -0.041275267f, 0.011724652f};
    ir_term clamped = at_most(b, x, 1);
    return DO(FMUL, DO(FSQRT, DO(FSUB, F32(1), clamped)), POLYNOMIAL(clamped, fit));
}

/* `mirror` - angle where the condition holds. */
static ir_term reflect_if(ir_builder *b, ir_term condition, float mirror, ir_term angle)
{
    return DO(SELECT, condition, DO(FSUB, F32(mirror), angle), angle);
}

static ir_term arc_cosine(ir_builder *b, ir_term x)
{
    return reflect_if(b, DO(FLT, x, F32(0)), pi, positive_arc_cosine(b, DO(FABS, x)));
}

/* Near 0 the subtraction would cancel, and x itself is closer. */
static ir_term arc_sine(ir_builder *b, ir_term x)
{
    ir_term magnitude = DO(FABS, x);
    ir_term angle = flip_sign(b, DO(FSUB, F32(pi / 2), positive_arc_cosine(b, magnitude)), sign_bit(b, x));
    return DO(SELECT, DO(FLT, magnitude, F32(0x1p-7f)), x, angle);
}

/* The angle of a point in the first quadrant, given its smaller and larger coordinate. The fit, to a relative
 * 3.9e-5, passes through pi / 4 at 1, so the two octants meet and 4 * atan(1) is pi. */
static ir_term quadrant_angle(ir_builder *b, ir_term smaller, ir_term larger, ir_term is_steep)
{
    static const float fit[] = {1, -0.33203977f, 0.18615595f, -0.09278436f, 0.024066374f};
    ir_term slope = DO(FDIV, smaller, larger);
    return reflect_if(b, is_steep, pi / 2, DO(FMUL, slope, POLYNOMIAL(DO(FMUL, slope, slope), fit)));
}

static ir_term arc_tangent(ir_builder *b, ir_term x)
{
    ir_term rise = DO(FABS, x);
    ir_term angle = quadrant_angle(b, at_most(b, rise, 1), at_least(b, rise, 1), DO(FLT, F32(1), rise));
    return flip_sign(b, angle, sign_bit(b, x));
}

static ir_term arc_tangent2(ir_builder *b, ir_term y, ir_term x)
{
    ir_term rise = DO(FABS, y), run = DO(FABS, x);
    ir_term is_steep = DO(FLT, run, rise);
    ir_term larger = at_least(b, DO(SELECT, is_steep, rise, run), FLT_TRUE_MIN); /* never 0 / 0 */
    ir_term angle = quadrant_angle(b, DO(SELECT, is_steep, run, rise), larger, is_steep);
    return flip_sign(b, reflect_if(b, DO(FLT, x, F32(0)), pi, angle), sign_bit(b, y));
}

/* x * P(x^2) / Q(x^2), to a relative 1.5e-7 up to 8, fitted by Lawson's reweighted least squares. */
static ir_term hyperbolic_tangent(ir_builder *b, ir_term x)
{
    static const float numerator[] = {1, 0.12930357f, 0.0029558113f, 1.1475153e-05f};
    static const float denominator[] = {1, 0.4626361f, 0.0238358f, 0.00023931544f, 2.4732452e-07f};
    static const float first_to_give_one = 7.79164219f;
    ir_term clamped = clamp_magnitude(b, x, first_to_give_one);
    ir_term square = DO(FMUL, clamped, clamped);
    return DO(FDIV, DO(FMUL, clamped, POLYNOMIAL(square, numerator)), POLYNOMIAL(square, denominator));
}

/* 2^floor(x) is built from its bits: the exponent field's two ends make 0 and infinity. The fit, to a
 * relative 9.3e-8, passes through 1 and 2, so nothing between is a denormal. */
static ir_term exponential(ir_builder *b, ir_term x)
{
    static const float fit[] = {1, 0.6931517f, 0.24015948f, 0.05581812f, 0.008991599f, 0.0018790886f};
    ir_term clamped = at_most(b, at_least(b, x, -EXPONENT_BIAS), EXPONENT_BIAS + 1);
    ir_term whole = DO(FFLOOR, clamped);
    ir_term field = DO(BITCAST, DO(FADD, whole, F32(rounder + EXPONENT_BIAS)));
    ir_term scale = DO(BITCAST, DO(SHL, field, I32(FRACTION_BITS)));
    return DO(FMUL, POLYNOMIAL(DO(FSUB, clamped, whole), fit), scale);
}

/* x is 2^exponent * (1 + rest), with 1 + rest between sqrt(1/2) and sqrt(2). A denormal counts as 0, and so
 * does a negative number. */
static ir_term unsigned_logarithm(ir_builder *b, ir_term x)
{
    static const float fit[] = {1.4426949f,  -0.721352f,   0.48092574f, -0.36027065f,
                                0.28707778f, -0.24855687f, 0.2340133f,  -0.1466014f}; /* relative 1.8e-7 */
    ir_term origin = I32(float_to_bits((float)M_SQRT1_2));
    ir_term bits = DO(ISUB, DO(BITCAST, x), origin);
    ir_term exponent = DO(I2F, DO(ISHR, bits, I32(FRACTION_BITS)));
    ir_term mantissa = DO(BITCAST, DO(IADD, DO(AND, bits, I32(bit_mask(FRACTION_BITS))), origin));
    ir_term rest = DO(FSUB, mantissa, F32(1));
    ir_term value = DO(FFMA, POLYNOMIAL(rest, fit), rest, exponent);
    value = DO(SELECT, DO(FLT, x, F32(INFINITY)), value, x);
    return DO(SELECT, DO(FLT, x, F32(FLT_MIN)), F32(-INFINITY), value);
}

static ir_term logarithm(ir_builder *b, ir_term x)
{
    return DO(SELECT, DO(FLT, x, F32(0)), F32(NAN), unsigned_logarithm(b, x));
}

/* pow(x, y) is exp2(y * log2(|x|)). The clamp and the select keep 0 * infinity from making a NaN, and both
 * fold away for a constant exponent. */
static ir_term power(ir_builder *b, ir_term x, ir_term y)
{
    ir_term product = DO(FMUL, clamp_magnitude(b, y, FLT_MAX), unsigned_logarithm(b, DO(FABS, x)));
    return exponential(b, DO(SELECT, DO(FEQ, y, F32(0)), F32(0), product));
}

static ir_term define(ir_builder *b, ir_op op, ir_term x, ir_term y)
{
    /* clang-format off */
    switch (op) {
    case IR_OP_FRSQRT: return inverse_square_root(b, x);
    case IR_OP_FSIN:   return sine(b, x);
    case IR_OP_FCOS:   return cosine(b, x);
    case IR_OP_FASIN:  return arc_sine(b, x);
    case IR_OP_FACOS:  return arc_cosine(b, x);
    case IR_OP_FATAN:  return arc_tangent(b, x);
    case IR_OP_FATAN2: return arc_tangent2(b, x, y);
    case IR_OP_FTANH:  return hyperbolic_tangent(b, x);
    case IR_OP_FEXP2:  return exponential(b, x);
    case IR_OP_FLOG2:  return logarithm(b, x);
    case IR_OP_FPOW:   return power(b, x, y);
    default:           assert(!"not an IR_MATH op"); return x;
    }
    /* clang-format on */
}

ir_instr *ir_expand_math(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y)
{
    ir_builder precise = *b;
    precise.flags = IR_PRECISE;
    return define(&precise, op, (ir_term){IR_F32, .instr = x}, (ir_term){IR_F32, .instr = y}).instr;
}

uint32_t ir_eval_math(ir_op op, uint32_t x, uint32_t y)
{
    return define(NULL, op, (ir_term){IR_F32, .bits = x}, (ir_term){IR_F32, .bits = y}).bits;
}
