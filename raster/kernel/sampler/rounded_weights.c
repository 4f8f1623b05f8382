/* NVIDIA's texture unit keeps each of the four bilinear weights in as few bits as the two fractions a and b
 * have. It rounds one product, and gets the rest by subtraction, so the weights always add up to 1:
 *
 *   w11 = round(a * b)      w10 = a - w11      w01 = b - w11      w00 = 1 - a - b + w11
 *
 * With a = 128/256 and b = 1/256, the lower row's whole weight goes to its right texel, where exact products
 * would give each of the two texels half. The sum is then rounded once, with ties away from zero: to the
 * texel's own precision for a float format, and to 16 bits for 8-bit UNORM.
 */
#include "raster/kernel/sampler/rounded_weights.h"

#include <float.h>
#include <math.h>

enum {
    HALF_SIGNIFICANT_BITS = 11
};

bool raster_rounds_weights(const raster_texture *t)
{
    return t->b->fn->module->profile->bilinear_weights == IR_WEIGHTS_ROUNDED && !t->sampler->reduction;
}

/* The nearest whole number to x * steps, with ties up. */
static ir_instr *round_to_steps(ir_builder *b, ir_instr *x, float steps)
{
    return ir_ffloor(b, ir_ffma(b, x, ir_f32(b, steps), ir_f32(b, 0.5f)));
}

ir_instr *raster_round_position(ir_builder *b, ir_instr *x)
{
    float steps = (float)(1 << b->fn->module->profile->subtexel_bits);
    return ir_fmul(b, round_to_steps(b, x, steps), ir_f32(b, 1 / steps));
}

void raster_round_weights(ir_builder *b, const raster_axis axes[2], ir_instr *weights[4])
{
    ir_instr *right = raster_axis_weight(b, &axes[0], 1), *below = raster_axis_weight(b, &axes[1], 1);
    weights[3] = raster_round_position(b, ir_fmul(b, right, below));
    weights[2] = ir_fsub(b, below, weights[3]);
    weights[1] = ir_fsub(b, right, weights[3]);
    weights[0] = ir_fsub(b, raster_axis_weight(b, &axes[0], 0), weights[2]);
}

/* Adds half a unit to the float's bits, and clears the bits below that unit. */
static ir_instr *drop_bits(ir_builder *b, ir_instr *x, unsigned count)
{
    ir_type type = ir_type_as_int(x->type);
    ir_instr *half = ir_const_bits(b, type, (uint64_t)1 << (count - 1));
    ir_instr *bits = ir_iadd(b, ir_bitcast(b, type, ir_fcanon(b, x)), half);
    return ir_bitcast(b, x->type, ir_and(b, bits, ir_const_bits(b, type, UINT64_MAX << count)));
}

/* Only the correction is scaled back, so that a flat area keeps its exact value. */
static ir_instr *round_to_unorm16(const raster_texture *t, ir_instr *sum, unsigned channel)
{
    ir_builder *b = t->b;
    float steps = UINT16_MAX / rintf(1 / raster_decode_scale(t->format, channel));
    ir_instr *correction = ir_fsub(b, round_to_steps(b, sum, steps), ir_fmul(b, sum, ir_f32(b, steps)));
    return ir_ffma(b, correction, ir_f32(b, 1 / steps), sum);
}

static ir_instr *widen(ir_builder *b, ir_type type, ir_instr *x)
{
    return x->type == type ? x : ir_fconvert(b, type, x);
}

ir_instr *raster_rounded_sum(const raster_texture *t, unsigned channel, ir_instr *const *values,
                             ir_instr *const *weights, unsigned count)
{
    ir_builder *b = t->b;
    unsigned bits = t->format->channels[channel].bits;
    bool is_float = t->format->encoding == RASTER_SFLOAT && !t->reference;
    ir_type type = is_float && bits == 32 ? IR_F64 : IR_F32;
    ir_instr *sum = ir_fmul(b, widen(b, type, values[0]), widen(b, type, weights[0]));
    for (unsigned i = 1; i < count; i++)
        sum = ir_ffma(b, widen(b, type, values[i]), widen(b, type, weights[i]), sum);

    if (type == IR_F64)
        return ir_fconvert(b, IR_F32, drop_bits(b, sum, DBL_MANT_DIG - FLT_MANT_DIG));
    if (is_float)
        return drop_bits(b, sum, FLT_MANT_DIG - HALF_SIGNIFICANT_BITS);
    return t->format->encoding == RASTER_UNORM && bits == 8 ? round_to_unorm16(t, sum, channel) : sum;
}
