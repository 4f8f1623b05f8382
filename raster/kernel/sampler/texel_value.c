/* Decodes a texel for filtering, and applies the border colour and the depth comparison. Each texel is
 * compared before it is filtered, so a linear filter gives percentage-closer filtering (PCF). */
#include "raster/kernel/sampler/texel_value.h"

#include <math.h>

#include "raster/kernel/compare.h"

/* A channel of a custom border colour, clamped to the range of the image's format. */
static ir_instr *custom_border(const raster_texture *t, unsigned channel)
{
    ir_builder *b = t->b;
    unsigned bits = t->format->channels[channel].bits;
    ir_instr *value = raster_read(b, raster_value_type(t->format), t->sampler_state, NULL,
                                  offsetof(raster_sampler, custom_border_color) + channel * sizeof(uint32_t));
    uint32_t largest = (uint32_t)bit_mask(bits);
    switch (t->format->encoding) {
    case RASTER_UINT:
        return ir_umin(b, value, ir_i32(b, largest));
    case RASTER_SINT:
        return ir_imin(b, ir_imax(b, value, ir_i32(b, ~(largest / 2))), ir_i32(b, largest / 2));
    case RASTER_UNORM:
    case RASTER_SRGB:
        return raster_clamp(b, value, 0, 1);
    case RASTER_SNORM:
        return raster_clamp(b, value, -1, 1);
    case RASTER_UFLOAT:
        return ir_fmax(b, value, ir_f32(b, 0));
    default:
        return value;
    }
}

/* A channel of the border colour, in the same unscaled units as a decoded texel. VkBorderColor lists
 * transparent black, opaque black and opaque white in that order, so one comparison tells whether the channel
 * is 1. */
static ir_instr *border_value(const raster_texture *t, unsigned channel)
{
    ir_builder *b = t->b;
    VkBorderColor color = t->sampler->border_color;
    bool is_one = color >= (channel == RASTER_ALPHA ? VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK
                                                    : VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE);
    ir_instr *custom = color == RASTER_BORDER_CUSTOM ? custom_border(t, channel) : NULL;
    if (raster_format_is_integer(t->format))
        return custom ? custom : ir_i32(b, is_one);
    float one = rintf(1 / raster_decode_scale(t->format, channel));
    return custom ? ir_fmul(b, custom, ir_f32(b, one)) : ir_f32(b, is_one ? one : 0);
}

static ir_instr *scale_channel(const raster_texture *t, ir_instr *value, unsigned channel)
{
    float scale = raster_decode_scale(t->format, channel);
    return scale == 1 ? value : ir_fmul(t->b, value, ir_f32(t->b, scale));
}

ir_instr *raster_scale_filtered(const raster_texture *t, ir_instr *value, unsigned channel)
{
    return t->reference && !channel ? value : scale_channel(t, value, channel);
}

ir_instr *raster_texel_value(const raster_texture *t, ir_instr *texel, ir_instr *is_inside, unsigned channel)
{
    ir_builder *b = t->b;
    ir_instr *value =
        (t->is_bright ? raster_decode_bright : raster_decode_unscaled)(b, t->format, texel, channel);
    if (is_inside && t->format->channels[channel].bits)
        value = ir_select(b, is_inside, value, border_value(t, channel));
    if (!t->reference || channel)
        return value;
    return ir_select(b, raster_compare(b, t->sampler->compare, t->reference, scale_channel(t, value, 0)),
                     ir_f32(b, 1), ir_f32(b, 0));
}
