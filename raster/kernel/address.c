/* Weights have 8 bits an axis, as on GPUs, or fewer if the profile says so. That also makes a bilinear sum of
 * 8-bit texels exact, so a flat area of a texture filters to its own value. */
#include "raster/kernel/address.h"

enum {
    SUBTEXEL_BITS = 8,
    SUBTEXELS = 1 << SUBTEXEL_BITS,
};

static VkSamplerAddressMode mode_of(const raster_texture *t, unsigned dimension)
{
    return t->is_cube ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : t->sampler->address_modes[dimension];
}

static ir_instr *in_texels(const raster_texture *t, ir_instr *u, ir_instr *extent)
{
    return t->sampler->is_unnormalized ? u : ir_fmul(t->b, u, extent);
}

/* Folds a coordinate into 0 to 1. Mirroring then behaves as clamping does. */
static ir_instr *fold_coordinate(ir_builder *b, ir_instr *u, VkSamplerAddressMode mode)
{
    switch (mode) {
    case VK_SAMPLER_ADDRESS_MODE_REPEAT:
        return ir_fmax(b, ir_fsub(b, u, ir_ffloor(b, u)), ir_f32(b, 0));
    case VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT:
        u = ir_ffma(b, ir_fround(b, ir_fmul(b, u, ir_f32(b, 0.5f))), ir_f32(b, -2), u);
        return ir_fmin(b, ir_fabs(b, u), ir_f32(b, 1));
    case VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE:
        return ir_fmin(b, ir_fabs(b, u), ir_f32(b, 1));
    default:
        return raster_clamp(b, u, 0, 1);
    }
}

/* The position in subtexels, counted from the centre of texel -1. Where the filter is not linear, it is the
 * centre of the texel that holds the coordinate. */
static ir_instr *subtexel_position(const raster_texture *t, ir_instr *u, ir_instr *size,
                                   VkSamplerAddressMode mode, ir_instr *is_linear)
{
    ir_builder *b = t->b;
    ir_instr *extent = ir_i2f(b, IR_F32, size), *x, *last = extent;
    if (mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER) {
        x = ir_fmax(b, in_texels(t, u, extent), ir_f32(b, -0.5f));
        x = raster_lesser(b, x, ir_fadd(b, extent, ir_f32(b, 0.5f)));
    } else {
        x = t->sampler->is_unnormalized ? raster_lesser(b, ir_fmax(b, u, ir_f32(b, 0)), extent)
                                        : ir_fmul(b, fold_coordinate(b, u, mode), extent);
        last = ir_fsub(b, extent, ir_f32(b, 1));
    }
    ir_instr *centre = ir_fadd(b, raster_lesser(b, ir_ffloor(b, x), last), ir_f32(b, 0.5f));
    unsigned bits = b->fn->module->profile->subtexel_bits;
    float steps = (float)(1 << bits);
    ir_instr *position =
        raster_round_small(b, ir_select(b, is_linear, x, centre), ir_f32(b, steps), steps / 2);
    return ir_shl(b, position, ir_i32(b, SUBTEXEL_BITS - bits));
}

raster_axis raster_filter_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                               ir_instr *size)
{
    ir_builder *b = t->b;
    VkSamplerAddressMode mode = mode_of(t, dimension);
    ir_instr *u = point->coordinates[dimension], *offset = point->texel_offsets[dimension];
    if (!ir_is_const(offset) || offset->constant->bits[0])
        u = ir_fadd(b, u, ir_fdiv(b, ir_i2f(b, IR_F32, offset), ir_i2f(b, IR_F32, size)));
    ir_instr *position = subtexel_position(t, u, size, mode, point->is_linear);

    bool repeats = mode == VK_SAMPLER_ADDRESS_MODE_REPEAT,
         has_border = mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
    if (!repeats && !has_border && !t->is_cube) /* between the outer centres, so that an edge has weight 1 */
        position = ir_imin(b, ir_imax(b, position, ir_i32(b, SUBTEXELS)), raster_mul_imm(b, size, SUBTEXELS));
    ir_instr *second = ir_ushr(b, position, ir_i32(b, SUBTEXEL_BITS)), *first = raster_add_imm(b, second, -1);
    ir_instr *last = raster_add_imm(b, size, -1);

    raster_axis a = {.count = 1, .texels = {first, second}};
    if (has_border) {
        a.inside[0] = ir_ult(b, first, size);
        a.inside[1] = ir_ult(b, second, size);
    }
    if (repeats || has_border)
        a.texels[0] = ir_umin(b, first, last);
    if (repeats)
        a.texels[1] = ir_select(b, ir_ieq(b, second, size), ir_i32(b, 0), second);
    else if (!t->is_cube)
        a.texels[1] = ir_imin(b, second, last);
    if (repeats || has_border)
        a.wraps = ir_ieq(b, a.texels[0], last);

    if (point->is_linear != ir_bool(b, false)) {
        ir_instr *fraction = ir_i2f(b, IR_F32, raster_and_imm(b, position, SUBTEXELS - 1));
        a.count = 2;
        a.weights[1] = ir_fmul(b, fraction, ir_f32(b, 1.0f / SUBTEXELS));
        a.weights[0] = ir_fsub(b, ir_f32(b, 1), a.weights[1]);
    }
    return a;
}

/* Of whole floats. The half keeps the quotient clear of whole numbers, which rounding could cross. */
static ir_instr *modulo(ir_builder *b, ir_instr *x, ir_instr *period)
{
    ir_instr *quotient = ir_fmul(b, ir_fadd(b, x, ir_f32(b, 0.5f)), ir_fdiv(b, ir_f32(b, 1), period));
    return ir_ffma(b, ir_ffloor(b, quotient), ir_fneg(b, period), x);
}

static ir_instr *mirror(ir_builder *b, ir_instr *texel)
{
    return raster_greater(b, texel, ir_fsub(b, ir_f32(b, -1), texel));
}

/* The result is still to be clamped. */
static ir_instr *wrap_texel(ir_builder *b, ir_instr *texel, ir_instr *extent, VkSamplerAddressMode mode)
{
    switch (mode) {
    case VK_SAMPLER_ADDRESS_MODE_REPEAT:
        return modulo(b, texel, extent);
    case VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT:
        texel = modulo(b, ir_fadd(b, texel, extent), ir_fadd(b, extent, extent));
        return mirror(b, ir_fsub(b, texel, extent));
    case VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE:
        return mirror(b, texel);
    default:
        return texel;
    }
}

raster_axis raster_gather_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                               ir_instr *size)
{
    if (t->is_cube) {
        raster_sample_point linear = *point;
        linear.is_linear = ir_bool(t->b, true);
        return raster_filter_axis(t, &linear, dimension, size);
    }
    ir_builder *b = t->b;
    VkSamplerAddressMode mode = mode_of(t, dimension);
    float steps = (float)(1 << b->fn->module->profile->subtexel_bits);
    ir_instr *extent = ir_i2f(b, IR_F32, size), *last = ir_fsub(b, extent, ir_f32(b, 1));
    ir_instr *position =
        ir_fround(b, ir_fmul(b, in_texels(t, point->coordinates[dimension], extent), ir_f32(b, steps)));
    ir_instr *first = ir_fadd(b, ir_ffloor(b, ir_ffma(b, position, ir_f32(b, 1 / steps), ir_f32(b, -0.5f))),
                              ir_i2f(b, IR_F32, point->texel_offsets[dimension]));
    raster_axis a = {.count = 2};
    for (unsigned side = 0; side < 2; side++) {
        ir_instr *texel = wrap_texel(b, side ? ir_fadd(b, first, ir_f32(b, 1)) : first, extent, mode);
        ir_instr *clamped = raster_lesser(b, ir_fmax(b, texel, ir_f32(b, 0)), last);
        a.texels[side] = raster_round_small(b, clamped, ir_f32(b, 1), 0);
        if (mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER)
            a.inside[side] = ir_feq(b, texel, clamped);
    }
    return a;
}
