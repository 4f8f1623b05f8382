/* The address modes (repeat, mirror, clamp and border), and the fixed-point weights of a linear filter.
 *
 * For a filter, the address mode is applied once, to the coordinate, and not to each texel. The coordinate is
 * scaled to texels and rounded to a whole number of subtexels. Texel centres are at halves, so for a position
 * x the second texel is floor(x + 0.5), and its weight is the fraction of x + 0.5. For example, x = 2.25
 * gives texels 1 and 2, with weights 0.25 and 0.75. A gather applies the mode to each texel, as the
 * specification does.
 *
 * Weights have 8 bits an axis, as on GPUs, or fewer if the profile says so. That also makes a bilinear sum of
 * 8-bit texels exact in an f32, so a flat area of a texture filters to its own value.
 */
#include "raster/kernel/sampler/address.h"

#include "raster/kernel/sampler/rounded_weights.h"

static VkSamplerAddressMode mode_of(const raster_texture *t, unsigned dimension)
{
    return t->is_seamless ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : t->sampler->address_modes[dimension];
}

static ir_instr *in_texels(const raster_texture *t, ir_instr *u, ir_instr *extent)
{
    return t->sampler->is_unnormalized ? u : ir_fmul(t->b, u, extent);
}

/* Maps a normalized coordinate into [0, 1] by the address mode. After this, the mirrored modes can be treated
 * as clamping to the edge. */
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

/* Whether a footprint never reaches past the edge of the level. */
static bool stops_at_edges(const raster_texture *t, VkSamplerAddressMode mode)
{
    return mode != VK_SAMPLER_ADDRESS_MODE_REPEAT && mode != VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER &&
           !t->is_seamless;
}

/* The position in texels. In lanes whose filter is nearest, it is moved to the centre of its texel, which
 * gives that texel all the weight. */
static ir_instr *find_position(const raster_texture *t, ir_instr *u, ir_instr *size,
                               VkSamplerAddressMode mode, ir_instr *is_linear)
{
    ir_builder *b = t->b;
    bool has_border = mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
    bool folds = t->is_seamless || (!has_border && mode != VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    ir_instr *extent = ir_i2f(b, IR_F32, size);
    ir_instr *x = folds ? ir_fmul(b, fold_coordinate(b, u, mode), extent) : in_texels(t, u, extent), *cell;
    if (has_border || stops_at_edges(t, mode)) {
        /* Clamp to the centres of the edge texels, or of the border texels just outside. There the edge or
         * the border has all the weight. */
        ir_instr *margin = ir_f32(b, has_border ? -0.5f : 0.5f);
        x = raster_lesser(b, ir_fmax(b, x, margin), ir_fsub(b, extent, margin));
        cell = ir_ffloor(b, x);
    } else {
        cell = raster_lesser(b, ir_ffloor(b, x), ir_fsub(b, extent, ir_f32(b, 1)));
    }
    return ir_select(b, is_linear, x, ir_fadd(b, cell, ir_f32(b, 0.5f)));
}

/* The power of two above which floats are exactly one subtexel apart. */
static float fixed_origin(const ir_builder *b)
{
    return (float)(1 << (RASTER_F32_MANTISSA_BITS - b->fn->module->profile->subtexel_bits));
}

/* Adding fixed_origin rounds the position to a subtexel, and leaves it in the low bits of the float as a
 * fixed-point number. The half texel that split_position needs is added at the same time. */
ir_instr *raster_filter_position(const raster_texture *t, const raster_sample_point *point,
                                 unsigned dimension, ir_instr *size)
{
    ir_builder *b = t->b;
    ir_instr *u = point->coordinates[dimension], *offset = point->texel_offsets[dimension];
    if (!ir_is_const(offset) || offset->constant->bits[0])
        u = ir_fadd(b, u, ir_fdiv(b, ir_i2f(b, IR_F32, offset), ir_i2f(b, IR_F32, size)));
    ir_instr *x = find_position(t, u, size, mode_of(t, dimension), point->is_linear);
    if (raster_rounds_weights(t))
        x = raster_round_position(b, x);
    return ir_bitcast(b, IR_I32, ir_fadd(b, x, ir_f32(b, fixed_origin(b) + 0.5f)));
}

/* Masking off the position's whole texels leaves the float fixed_origin + fraction, so one subtraction gives
 * each weight. */
ir_instr *raster_axis_weight(ir_builder *b, const raster_axis *axis, unsigned side)
{
    uint32_t kept = float_to_bits(fixed_origin(b)) | bit_mask(b->fn->module->profile->subtexel_bits);
    ir_instr *fraction = ir_bitcast(b, IR_F32, raster_and_imm(b, axis->position, kept));
    return side ? ir_fsub(b, fraction, ir_f32(b, fixed_origin(b)))
                : ir_fsub(b, ir_f32(b, fixed_origin(b) + 1), fraction);
}

/* Finds the two texels on either side of a fixed-point position. */
static raster_axis split_position(ir_builder *b, ir_instr *position)
{
    unsigned bits = b->fn->module->profile->subtexel_bits;
    uint32_t origin_bits = float_to_bits(fixed_origin(b));
    raster_axis a = {.position = position};
    a.texels[1] = raster_add_imm(b, ir_ushr(b, position, ir_i32(b, bits)), -(int32_t)(origin_bits >> bits));
    a.texels[0] = raster_add_imm(b, a.texels[1], -1);
    return a;
}

raster_axis raster_filter_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                               const raster_level_values *level, ir_instr *position)
{
    ir_builder *b = t->b;
    VkSamplerAddressMode mode = mode_of(t, dimension);
    ir_instr *size = level->sizes[dimension], *pitch = level->pitches[dimension];
    raster_axis a = split_position(b, position);
    a.count = point->is_linear == ir_bool(b, false) ? 1 : 2;
    if (t->is_seamless)
        return a;
    for (unsigned side = 0; mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER && side < 2; side++)
        a.inside[side] = ir_ult(b, a.texels[side], size);

    a.wraps = !stops_at_edges(t, mode);
    ir_instr *last = raster_add_imm(b, size, -1), *zero = ir_i32(b, 0);
    /* The first texel may be -1. As an unsigned number that is large, so the minimum wraps it to the last
     * texel. */
    ir_instr *first = a.wraps ? ir_umin(b, a.texels[0], last) : a.texels[0];
    a.is_last = ir_ieq(b, first, last);
    a.offsets[0] = ir_imul(b, first, pitch);
    a.offsets[1] = a.wraps ? ir_select(b, a.is_last, zero, ir_iadd(b, a.offsets[0], pitch))
                           : ir_iadd(b, a.offsets[0], ir_select(b, a.is_last, zero, pitch));
    return a;
}

/* x modulo `period`, for floats that hold integers. Adding a half keeps the quotient away from integers,
 * where a rounding error could change its floor. */
static ir_instr *modulo(ir_builder *b, ir_instr *x, ir_instr *period)
{
    ir_instr *quotient = ir_fmul(b, ir_fadd(b, x, ir_f32(b, 0.5f)), ir_fdiv(b, ir_f32(b, 1), period));
    return ir_ffma(b, ir_ffloor(b, quotient), ir_fneg(b, period), x);
}

/* Reflects negative texel indices: -1 becomes 0, -2 becomes 1, and so on. */
static ir_instr *mirror(ir_builder *b, ir_instr *texel)
{
    return raster_greater(b, texel, ir_fsub(b, ir_f32(b, -1), texel));
}

/* Applies an address mode to a texel's index. The caller must still clamp the result. */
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
                               const raster_level_values *level)
{
    if (t->is_seamless) {
        raster_sample_point linear = *point;
        linear.is_linear = ir_bool(t->b, true);
        return raster_filter_axis(t, &linear, dimension, level,
                                  raster_filter_position(t, &linear, dimension, level->sizes[dimension]));
    }
    ir_builder *b = t->b;
    VkSamplerAddressMode mode = mode_of(t, dimension);
    float steps = (float)(1 << b->fn->module->profile->subtexel_bits);
    ir_instr *extent = ir_i2f(b, IR_F32, level->sizes[dimension]), *last = ir_fsub(b, extent, ir_f32(b, 1));
    ir_instr *position =
        ir_fround(b, ir_fmul(b, in_texels(t, point->coordinates[dimension], extent), ir_f32(b, steps)));
    ir_instr *first = ir_fadd(b, ir_ffloor(b, ir_ffma(b, position, ir_f32(b, 1 / steps), ir_f32(b, -0.5f))),
                              ir_i2f(b, IR_F32, point->texel_offsets[dimension]));
    raster_axis a = {.count = 2};
    for (unsigned side = 0; side < 2; side++) {
        ir_instr *texel = wrap_texel(b, side ? ir_fadd(b, first, ir_f32(b, 1)) : first, extent, mode);
        ir_instr *clamped = raster_lesser(b, ir_fmax(b, texel, ir_f32(b, 0)), last);
        a.offsets[side] =
            ir_imul(b, raster_round_small(b, clamped, ir_f32(b, 1), 0), level->pitches[dimension]);
        if (mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER)
            a.inside[side] = ir_feq(b, texel, clamped);
    }
    return a;
}
