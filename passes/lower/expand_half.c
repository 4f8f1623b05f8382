/* Legalizes f16: does scalar f16 arithmetic in f32, which is how the IR defines it.
 *
 *   fadd a, b   ->   fconvert (fadd (fconvert a), (fconvert b))
 *
 * On a CPU with no instructions to convert between the two, the conversions are expanded to integer code
 * too.
 */
#include "ir/float.h"
#include "passes/passes.h"

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_SMALLEST_NORMAL = 0x400,
    FLOAT_INFINITY = 0x7f800000,
    EXTRA_BITS = 23 - 10,          /* how many more fraction bits an f32 has than an f16 */
    EXTRA_BIAS = (127 - 15) << 23, /* the difference of the exponent biases, in an f32's exponent field */
};

static ir_instr *widen(ir_builder *b, const pass_target *target, ir_instr *x)
{
    if (x->type != IR_F16)
        return x;
    if (target->has_half_conversion)
        return ir_fconvert(b, IR_F32, x);
    ir_instr *bits = ir_uconvert(b, IR_I32, ir_bitcast(b, IR_I16, x));
    ir_instr *magnitude = ir_and(b, bits, ir_i32(b, HALF_SIGN - 1));
    ir_instr *is_finite = ir_ilt(b, magnitude, ir_i32(b, HALF_INFINITY));
    ir_instr *bias = ir_select(b, is_finite, ir_i32(b, EXTRA_BIAS), ir_i32(b, 2 * EXTRA_BIAS));
    ir_instr *normal = ir_iadd(b, ir_shl(b, magnitude, ir_i32(b, EXTRA_BITS)), bias);
    ir_instr *small = ir_bitcast(b, IR_I32, ir_fmul(b, ir_i2f(b, IR_F32, magnitude), ir_f32(b, 0x1p-24f)));
    ir_instr *result = ir_select(b, ir_ilt(b, magnitude, ir_i32(b, HALF_SMALLEST_NORMAL)), small, normal);
    ir_instr *sign = ir_shl(b, ir_xor(b, bits, magnitude), ir_i32(b, 16));
    return ir_bitcast(b, IR_F32, ir_or(b, result, sign));
}

static ir_instr *narrow(ir_builder *b, const pass_target *target, ir_instr *x)
{
    if (target->has_half_conversion)
        return ir_fconvert(b, IR_F16, x);
    ir_instr *size = ir_fabs(b, x), *magnitude = ir_bitcast(b, IR_I32, size);
    /* Round to nearest even: add just under half a unit in the last place, plus the last bit that is kept. */
    ir_instr *last_bit = ir_and(b, ir_ushr(b, magnitude, ir_i32(b, EXTRA_BITS)), ir_i32(b, 1));
    ir_instr *rounded = ir_iadd(b, magnitude, ir_i32(b, (uint32_t)bit_mask(EXTRA_BITS - 1) - EXTRA_BIAS));
    ir_instr *normal = ir_ushr(b, ir_iadd(b, rounded, last_bit), ir_i32(b, EXTRA_BITS));
    normal = ir_imin(b, normal, ir_i32(b, HALF_INFINITY));
    /* One unit in the last place of 0.5f equals the spacing of f16 denormals, so adding 0.5f does the
     * rounding. */
    ir_instr *small = ir_bitcast(b, IR_I32, ir_fadd(b, size, ir_f32(b, 0.5f)));
    small = ir_isub(b, small, ir_i32(b, float_to_bits(0.5f)));

    ir_instr *result = ir_select(b, ir_flt(b, size, ir_f32(b, 0x1p-14f)), small, normal);
    ir_instr *is_nan = ir_ilt(b, ir_i32(b, FLOAT_INFINITY), magnitude);
    result = ir_select(b, is_nan, ir_i32(b, (uint32_t)ir_float_canonical_nan(16)), result);
    ir_instr *sign = ir_and(b, ir_ushr(b, ir_bitcast(b, IR_I32, x), ir_i32(b, 16)), ir_i32(b, HALF_SIGN));
    return ir_bitcast(b, IR_F16, ir_uconvert(b, IR_I16, ir_or(b, result, sign)));
}

/* fneg, fabs and fcanon must leave other bits as they are, which a conversion of a NaN may not. */
static ir_instr *expand_on_bits(ir_builder *b, const ir_instr *instr)
{
    ir_instr *bits = ir_bitcast(b, IR_I16, ir_source(instr, 0));
    if (instr->op == IR_OP_FNEG)
        return ir_xor(b, bits, ir_const_bits(b, IR_I16, HALF_SIGN));
    ir_instr *magnitude = ir_and(b, bits, ir_const_bits(b, IR_I16, HALF_SIGN - 1));
    if (instr->op == IR_OP_FABS)
        return magnitude;
    ir_instr *is_nan = ir_ilt(b, ir_const_bits(b, IR_I16, HALF_INFINITY), magnitude);
    return ir_select(b, is_nan, ir_const_bits(b, IR_I16, ir_float_canonical_nan(16)), bits);
}

static ir_instr *expand_conversion(ir_builder *b, const ir_instr *instr, const pass_target *target)
{
    ir_instr *x = ir_source(instr, 0);
    if (x->type == instr->type)
        return x;
    if (target->has_half_conversion && (x->type == IR_F32 || instr->type == IR_F32))
        return NULL;
    if (instr->type == IR_F16)
        return narrow(b, target, x->type == IR_F32 ? x : ir_fconvert(b, IR_F32, x));
    x = widen(b, target, x);
    return instr->type == IR_F32 ? x : ir_fconvert(b, instr->type, x);
}

static ir_instr *expand(ir_builder *b, ir_instr *instr, const void *context)
{
    const pass_target *target = context;
    bool is_half = instr->type == IR_F16;
    if (!ir_has_trait(instr, IR_COMPONENTWISE | IR_CONVERGENT) || instr->source_count > 3 ||
        instr->op == IR_OP_SELECT || instr->op == IR_OP_BITCAST ||
        (!is_half && ir_source(instr, 0)->type != IR_F16))
        return NULL;
    if (instr->op == IR_OP_FCONVERT)
        return expand_conversion(b, instr, target);
    if (instr->op == IR_OP_FNEG || instr->op == IR_OP_FABS || instr->op == IR_OP_FCANON)
        return ir_bitcast(b, IR_F16, expand_on_bits(b, instr));

    ir_instr *sources[3] = {0};
    for (unsigned i = 0; i < instr->source_count; i++)
        sources[i] = widen(b, target, ir_source(instr, i));
    if (instr->op == IR_OP_FMIN || instr->op == IR_OP_FMAX) {
        bool is_max = instr->op == IR_OP_FMAX;
        ir_instr *wins = ir_flt(b, sources[is_max], sources[!is_max]);
        wins = ir_or(b, wins, ir_fne(b, sources[1], sources[1]));
        return ir_select(b, wins, ir_source(instr, 0), ir_source(instr, 1));
    }
    ir_instr *result =
        ir_emit_array(b, instr->op, is_half ? IR_F32 : instr->type, instr->source_count, sources);
    return is_half ? narrow(b, target, result) : result;
}

bool pass_expand_half(ir_function *fn, pass_runner *runner)
{
    return pass_rewrite(fn, expand, runner->target);
}
