/* The functions of GLSL.std.450 that work on each component alone. */
#include <math.h>

#include "ir/float.h"
#include "ir/spirv/reader.h"

static ir_instr *times(ir_builder *b, ir_instr *x, double factor)
{
    return ir_fmul(b, x, ir_const_float(b, x->type, factor));
}

static ir_instr *plus(ir_builder *b, ir_instr *x, double term)
{
    return ir_fadd(b, x, ir_const_float(b, x->type, term));
}

static ir_instr *taken_from(ir_builder *b, double whole, ir_instr *x)
{
    return ir_fsub(b, ir_const_float(b, x->type, whole), x);
}

static ir_instr *is_negative(ir_builder *b, ir_instr *x)
{
    return ir_flt(b, x, ir_const_float(b, x->type, 0));
}

static ir_instr *float_sign(ir_builder *b, const spirv_args *a)
{
    ir_instr *zero = ir_const_float(b, a->type, 0);
    ir_instr *otherwise = ir_select(b, is_negative(b, a->x), ir_const_float(b, a->type, -1), zero);
    return ir_select(b, ir_flt(b, zero, a->x), ir_const_float(b, a->type, 1), otherwise);
}

static ir_instr *integer_sign(ir_builder *b, const spirv_args *a)
{
    return ir_imin(b, ir_imax(b, a->x, ir_const_bits(b, a->type, UINT64_MAX)), ir_const_bits(b, a->type, 1));
}

static ir_instr *fraction(ir_builder *b, const spirv_args *a)
{
    return ir_fsub(b, a->x, ir_ffloor(b, a->x));
}

/* The profile says which way a tie goes. */
static ir_instr *round_to_nearest(ir_builder *b, const spirv_args *a)
{
    unsigned ties = b->fn->module->profile->round_ties;
    ir_instr *even = ir_fround(b, a->x);
    if (ties == IR_TIES_TO_EVEN)
        return even;
    ir_instr *chosen = ir_fceil(b, a->x);
    if (ties == IR_TIES_AWAY)
        chosen = ir_select(b, is_negative(b, a->x), ir_ffloor(b, a->x), chosen);
    ir_instr *is_tie = ir_feq(b, ir_fabs(b, ir_fsub(b, a->x, even)), ir_const_float(b, a->type, 0.5));
    return ir_select(b, is_tie, chosen, even);
}

/* `fmin` and `fmax` are quickest with a constant second. */
static ir_instr *extreme(ir_builder *b, const spirv_args *a)
{
    bool swap = ir_is_const(a->x);
    return ir_alu(b, a->variant, swap ? a->y : a->x, swap ? a->x : a->y, NULL);
}

/* The variant is the op for the lower bound. */
static ir_instr *clamp(ir_builder *b, const spirv_args *a)
{
    ir_op upper = a->variant == IR_OP_FMAX ? IR_OP_FMIN : a->variant == IR_OP_IMAX ? IR_OP_IMIN : IR_OP_UMIN;
    return ir_alu(b, upper, extreme(b, a), a->z, NULL);
}

/* Unlike x + (y - x) * t, this is exact at both ends. */
static ir_instr *mix(ir_builder *b, const spirv_args *a)
{
    ir_instr *from_x = ir_fmul(b, a->x, taken_from(b, 1, a->z));
    return ir_fadd(b, from_x, ir_fmul(b, a->y, a->z));
}

static ir_instr *step(ir_builder *b, const spirv_args *a)
{
    return ir_select(b, ir_flt(b, a->y, a->x), ir_const_float(b, a->type, 0), ir_const_float(b, a->type, 1));
}

/* 1 / (high - low) as a constant. NULL unless the edges are constants, and the answer is a normal number. */
static ir_instr *inverse_width(ir_builder *b, const ir_instr *low, const ir_instr *high)
{
    if (!ir_is_const(low) || !ir_is_const(high) || ir_type_bits(low->type) != 32)
        return NULL;
    ir_value inverse = {0};
    for (unsigned i = 0; i < ir_type_count(low->type); i++) {
        double width =
            ir_float_decode(high->constant->bits[i], 32) - ir_float_decode(low->constant->bits[i], 32);
        if (!(fabs(width) > 0x1p-126 && fabs(width) < 0x1p126))
            return NULL;
        inverse.bits[i] = ir_float_encode(1 / width, 32);
    }
    return ir_constant(b->fn, low->type, inverse);
}

/* With reversed edges the curve is reversed too, as on GPUs, though GLSL leaves that undefined. */
static ir_instr *smooth_step(ir_builder *b, const spirv_args *a)
{
    ir_instr *inverse = inverse_width(b, a->x, a->y), *past = ir_fsub(b, a->z, a->x);
    ir_instr *t = inverse ? ir_fmul(b, past, inverse) : ir_fdiv(b, past, ir_fsub(b, a->y, a->x));
    t = spirv_clamp(b, t, 0, 1);
    return ir_fmul(b, ir_fmul(b, t, t), plus(b, times(b, t, -2), 3));
}

static ir_instr *radians(ir_builder *b, const spirv_args *a)
{
    return times(b, a->x, M_PI / 180);
}

static ir_instr *degrees(ir_builder *b, const spirv_args *a)
{
    return times(b, a->x, 180 / M_PI);
}

static ir_instr *tangent(ir_builder *b, const spirv_args *a)
{
    return ir_fdiv(b, ir_fsin(b, a->x), ir_fcos(b, a->x));
}

static ir_instr *inverse_sqrt(ir_builder *b, const spirv_args *a)
{
    return spirv_inverse_sqrt(b, a->x);
}

static ir_instr *exponential(ir_builder *b, const spirv_args *a)
{
    return ir_fexp2(b, times(b, a->x, M_LOG2E));
}

static ir_instr *natural_log(ir_builder *b, ir_instr *x)
{
    return times(b, ir_flog2(b, x), M_LN2);
}

static ir_instr *logarithm(ir_builder *b, const spirv_args *a)
{
    return natural_log(b, a->x);
}

/* The variant joins e^x and e^-x. */
static ir_instr *hyperbolic(ir_builder *b, const spirv_args *a)
{
    ir_instr *power = times(b, a->x, M_LOG2E);
    return times(b, ir_alu(b, a->variant, ir_fexp2(b, power), ir_fexp2(b, ir_fneg(b, power)), NULL), 0.5);
}

/* log(x + sqrt(x^2 + term)) */
static ir_instr *area(ir_builder *b, ir_instr *x, double term)
{
    return natural_log(b, ir_fadd(b, x, ir_fsqrt(b, plus(b, ir_fmul(b, x, x), term))));
}

/* By its symmetry, since the sum would cancel for a negative operand. */
static ir_instr *area_sine(ir_builder *b, const spirv_args *a)
{
    ir_instr *size = area(b, ir_fabs(b, a->x), 1);
    return ir_select(b, is_negative(b, a->x), ir_fneg(b, size), size);
}

static ir_instr *area_cosine(ir_builder *b, const spirv_args *a)
{
    return area(b, a->x, -1);
}

static ir_instr *area_tangent(ir_builder *b, const spirv_args *a)
{
    return times(b, ir_flog2(b, ir_fdiv(b, plus(b, a->x, 1), taken_from(b, 1, a->x))), M_LN2 / 2);
}

#define PLAIN(op, signature, ir) SPIRV_GLSL_FORMULA(op, signature, spirv_plain, IR_OP_##ir)

const spirv_op spirv_glsl_math_ops[] = {
    SPIRV_GLSL_FORMULA(Round, "f:f", round_to_nearest, 0),
    PLAIN(RoundEven, "f:f", FROUND),
    PLAIN(Trunc, "f:f", FTRUNC),
    PLAIN(Floor, "f:f", FFLOOR),
    PLAIN(Ceil, "f:f", FCEIL),
    PLAIN(FAbs, "f:f", FABS),
    PLAIN(SAbs, "i:i", IABS),
    PLAIN(Fma, "f:fff", FFMA),
    PLAIN(Sqrt, "f:f", FSQRT),
    SPIRV_GLSL_FORMULA(InverseSqrt, "f:f", inverse_sqrt, 0),
    SPIRV_GLSL_FORMULA(FSign, "f:f", float_sign, 0),
    SPIRV_GLSL_FORMULA(SSign, "i:i", integer_sign, 0),
    SPIRV_GLSL_FORMULA(Fract, "f:f", fraction, 0),
    SPIRV_GLSL_FORMULA(FMix, "f:fff", mix, 0),
    SPIRV_GLSL_FORMULA(Step, "f:ff", step, 0),
    SPIRV_GLSL_FORMULA(SmoothStep, "f:fff", smooth_step, 0),

    SPIRV_GLSL_FORMULA(FMin, "f:ff", extreme, IR_OP_FMIN),
    SPIRV_GLSL_FORMULA(NMin, "f:ff", extreme, IR_OP_FMIN),
    SPIRV_GLSL_FORMULA(UMin, "i:ii", extreme, IR_OP_UMIN),
    SPIRV_GLSL_FORMULA(SMin, "i:ii", extreme, IR_OP_IMIN),
    SPIRV_GLSL_FORMULA(FMax, "f:ff", extreme, IR_OP_FMAX),
    SPIRV_GLSL_FORMULA(NMax, "f:ff", extreme, IR_OP_FMAX),
    SPIRV_GLSL_FORMULA(UMax, "i:ii", extreme, IR_OP_UMAX),
    SPIRV_GLSL_FORMULA(SMax, "i:ii", extreme, IR_OP_IMAX),
    SPIRV_GLSL_FORMULA(FClamp, "f:fff", clamp, IR_OP_FMAX),
    SPIRV_GLSL_FORMULA(NClamp, "f:fff", clamp, IR_OP_FMAX),
    SPIRV_GLSL_FORMULA(UClamp, "i:iii", clamp, IR_OP_UMAX),
    SPIRV_GLSL_FORMULA(SClamp, "i:iii", clamp, IR_OP_IMAX),

    SPIRV_GLSL_FORMULA(Radians, "f:f", radians, 0),
    SPIRV_GLSL_FORMULA(Degrees, "f:f", degrees, 0),
    PLAIN(Sin, "w:w", FSIN),
    PLAIN(Cos, "w:w", FCOS),
    SPIRV_GLSL_FORMULA(Tan, "w:w", tangent, 0),
    PLAIN(Asin, "w:w", FASIN),
    PLAIN(Acos, "w:w", FACOS),
    PLAIN(Atan, "w:w", FATAN),
    PLAIN(Atan2, "w:ww", FATAN2),
    SPIRV_GLSL_FORMULA(Sinh, "w:w", hyperbolic, IR_OP_FSUB),
    SPIRV_GLSL_FORMULA(Cosh, "w:w", hyperbolic, IR_OP_FADD),
    PLAIN(Tanh, "w:w", FTANH),
    SPIRV_GLSL_FORMULA(Asinh, "w:w", area_sine, 0),
    SPIRV_GLSL_FORMULA(Acosh, "w:w", area_cosine, 0),
    SPIRV_GLSL_FORMULA(Atanh, "w:w", area_tangent, 0),
    PLAIN(Pow, "w:ww", FPOW),
    PLAIN(Exp2, "w:w", FEXP2),
    PLAIN(Log2, "w:w", FLOG2),
    SPIRV_GLSL_FORMULA(Exp, "w:w", exponential, 0),
    SPIRV_GLSL_FORMULA(Log, "w:w", logarithm, 0),
    {0},
};
