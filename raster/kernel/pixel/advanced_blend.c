/* Each alpha is taken as the share of the pixel that its colour covers, and the two shapes as uncorrelated.
 * Where both cover the pixel, a mode mixes their colours, s and d; where only one does, that one shows:
 *
 *   colour = mode(s, d) * As * Ad  +  s * As * (1 - Ad)  +  d * Ad * (1 - As)
 */
#include "raster/kernel/pixel/advanced_blend.h"

#include <vulkan/vulkan_core.h>

#define F(x) ir_f32(b, x)

typedef struct rgb {
    ir_instr *c[3];
} rgb;

static ir_instr *one_minus(ir_builder *b, ir_instr *x)
{
    return ir_fsub(b, F(1), x);
}

/* Multiplies where `chooser` is dark, and screens where it is light. */
static ir_instr *hard_light(ir_builder *b, ir_instr *chooser, ir_instr *other)
{
    ir_instr *dark = ir_fmul(b, F(2), ir_fmul(b, chooser, other));
    ir_instr *light = one_minus(b, ir_fmul(b, F(2), ir_fmul(b, one_minus(b, chooser), one_minus(b, other))));
    return ir_select(b, ir_fle(b, chooser, F(0.5f)), dark, light);
}

static ir_instr *soft_light(ir_builder *b, ir_instr *s, ir_instr *d)
{
    ir_instr *cubic = ir_fmul(b, d, ir_ffma(b, ir_ffma(b, F(16), d, F(-12)), d, F(3)));
    ir_instr *lighter = ir_select(b, ir_fle(b, d, F(0.25f)), cubic, ir_fsub(b, ir_fsqrt(b, d), d));
    ir_instr *change = ir_select(b, ir_fle(b, s, F(0.5f)), ir_fmul(b, d, one_minus(b, d)), lighter);
    return ir_ffma(b, ir_ffma(b, F(2), s, F(-1)), change, d);
}

static ir_instr *dodge(ir_builder *b, ir_instr *s, ir_instr *d)
{
    ir_instr *brighter =
        ir_select(b, ir_flt(b, s, F(1)), ir_fmin(b, ir_fdiv(b, d, one_minus(b, s)), F(1)), F(1));
    return ir_select(b, ir_fle(b, d, F(0)), F(0), brighter);
}

static ir_instr *mix_channel(ir_builder *b, VkBlendOp op, ir_instr *s, ir_instr *d)
{
    switch (op) {
    case VK_BLEND_OP_MULTIPLY_EXT:
        return ir_fmul(b, s, d);
    case VK_BLEND_OP_SCREEN_EXT:
        return ir_fsub(b, ir_fadd(b, s, d), ir_fmul(b, s, d));
    case VK_BLEND_OP_OVERLAY_EXT:
        return hard_light(b, d, s);
    case VK_BLEND_OP_DARKEN_EXT:
        return ir_fmin(b, s, d);
    case VK_BLEND_OP_LIGHTEN_EXT:
        return ir_fmax(b, s, d);
    case VK_BLEND_OP_COLORDODGE_EXT:
        return dodge(b, s, d);
    case VK_BLEND_OP_COLORBURN_EXT:
        return one_minus(b, dodge(b, one_minus(b, s), one_minus(b, d)));
    case VK_BLEND_OP_HARDLIGHT_EXT:
        return hard_light(b, s, d);
    case VK_BLEND_OP_SOFTLIGHT_EXT:
        return soft_light(b, s, d);
    case VK_BLEND_OP_DIFFERENCE_EXT:
        return ir_fabs(b, ir_fsub(b, d, s));
    default:
        return ir_ffma(b, F(-2), ir_fmul(b, s, d), ir_fadd(b, s, d));
    }
}

static ir_instr *extreme(ir_builder *b, ir_op op, rgb x)
{
    return ir_alu(b, op, ir_alu(b, op, x.c[0], x.c[1], NULL), x.c[2], NULL);
}

static ir_instr *luminosity(ir_builder *b, rgb x)
{
    return ir_ffma(b, x.c[2], F(0.11f), ir_ffma(b, x.c[1], F(0.59f), ir_fmul(b, x.c[0], F(0.3f))));
}

static ir_instr *saturation(ir_builder *b, rgb x)
{
    return ir_fsub(b, extreme(b, IR_OP_FMAX, x), extreme(b, IR_OP_FMIN, x));
}

/* Where the colour `is_outside`, moves it towards its grey until the channel at `furthest` comes to `limit`.
 */
static rgb pull_in(ir_builder *b, rgb x, ir_instr *grey, ir_instr *is_outside, ir_instr *furthest,
                   float limit)
{
    ir_instr *scale = ir_fdiv(b, ir_fsub(b, F(limit), grey), ir_fsub(b, furthest, grey));
    for (unsigned i = 0; i < 3; i++)
        x.c[i] = ir_select(b, is_outside, ir_ffma(b, ir_fsub(b, x.c[i], grey), scale, grey), x.c[i]);
    return x;
}

static rgb with_luminosity_of(ir_builder *b, rgb x, rgb from)
{
    ir_instr *change = ir_fsub(b, luminosity(b, from), luminosity(b, x));
    for (unsigned i = 0; i < 3; i++)
        x.c[i] = ir_fadd(b, x.c[i], change);
    ir_instr *grey = luminosity(b, x), *least = extreme(b, IR_OP_FMIN, x), *most = extreme(b, IR_OP_FMAX, x);
    x = pull_in(b, x, grey, ir_flt(b, least, F(0)), least, 0);
    return pull_in(b, x, grey, ir_flt(b, F(1), most), most, 1);
}

static rgb with_saturation_of(ir_builder *b, rgb x, rgb from)
{
    ir_instr *least = extreme(b, IR_OP_FMIN, x), *own = saturation(b, x),
             *scale = ir_fdiv(b, saturation(b, from), own);
    for (unsigned i = 0; i < 3; i++)
        x.c[i] = ir_select(b, ir_flt(b, F(0), own), ir_fmul(b, ir_fsub(b, x.c[i], least), scale), F(0));
    return x;
}

static rgb mix(ir_builder *b, VkBlendOp op, rgb s, rgb d)
{
    switch (op) {
    case VK_BLEND_OP_HSL_HUE_EXT:
        return with_luminosity_of(b, with_saturation_of(b, s, d), d);
    case VK_BLEND_OP_HSL_SATURATION_EXT:
        return with_luminosity_of(b, with_saturation_of(b, d, s), d);
    case VK_BLEND_OP_HSL_COLOR_EXT:
        return with_luminosity_of(b, s, d);
    case VK_BLEND_OP_HSL_LUMINOSITY_EXT:
        return with_luminosity_of(b, d, s);
    default:
        for (unsigned i = 0; i < 3; i++)
            s.c[i] = mix_channel(b, op, s.c[i], d.c[i]);
        return s;
    }
}

static ir_instr *divide_by_alpha(ir_builder *b, ir_instr *value, ir_instr *alpha)
{
    return ir_select(b, ir_feq(b, alpha, F(0)), F(0), ir_fdiv(b, value, alpha));
}

static rgb base_color(ir_builder *b, ir_instr *const color[4], bool is_premultiplied)
{
    rgb base;
    for (unsigned i = 0; i < 3; i++)
        base.c[i] = is_premultiplied ? divide_by_alpha(b, color[i], color[3]) : color[i];
    return base;
}

void raster_blend_advanced(ir_builder *b, raster_blend_equation equation, ir_instr *const source[4],
                           ir_instr *const destination[4], ir_instr *result[4])
{
    rgb s = base_color(b, source, equation.source), d = base_color(b, destination, equation.destination);
    rgb mixed = mix(b, VK_BLEND_OP_MULTIPLY_EXT + (equation.op - RASTER_FIRST_ADVANCED_OP), s, d);
    ir_instr *both = ir_fmul(b, source[3], destination[3]),
             *only_source = ir_fmul(b, source[3], one_minus(b, destination[3])),
             *only_destination = ir_fmul(b, destination[3], one_minus(b, source[3]));
    result[3] = ir_fadd(b, ir_fadd(b, both, only_source), only_destination);
    for (unsigned i = 0; i < 3; i++) {
        result[i] = ir_ffma(b, d.c[i], only_destination,
                            ir_ffma(b, s.c[i], only_source, ir_fmul(b, mixed.c[i], both)));
        if (!equation.destination)
            result[i] = divide_by_alpha(b, result[i], result[3]);
    }
}
