/* Blending and the write mask. Colour is worked out in f32 and rounded to the target's format every time. */
#include "raster/kernel/pixel.h"
#include "raster/kernel/texel.h"

enum {
    ALPHA = 3
};

typedef enum operand {
    NOTHING,
    SOURCE,
    DESTINATION,
    CONSTANT,
    OPERAND_COUNT
} operand;

typedef struct operands {
    ir_instr *values[OPERAND_COUNT][4];
} operands;

static ir_instr *factor_value(ir_builder *b, const operands *in, VkBlendFactor factor, unsigned channel)
{
    static const struct {
        operand operand;
        bool alpha, inverted;
    } factors[] = {
        [VK_BLEND_FACTOR_SRC_COLOR] = {SOURCE, false, false},
        [VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR] = {SOURCE, false, true},
        [VK_BLEND_FACTOR_DST_COLOR] = {DESTINATION, false, false},
        [VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR] = {DESTINATION, false, true},
        [VK_BLEND_FACTOR_SRC_ALPHA] = {SOURCE, true, false},
        [VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA] = {SOURCE, true, true},
        [VK_BLEND_FACTOR_DST_ALPHA] = {DESTINATION, true, false},
        [VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA] = {DESTINATION, true, true},
        [VK_BLEND_FACTOR_CONSTANT_COLOR] = {CONSTANT, false, false},
        [VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR] = {CONSTANT, false, true},
        [VK_BLEND_FACTOR_CONSTANT_ALPHA] = {CONSTANT, true, false},
        [VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA] = {CONSTANT, true, true},
    };
    ir_instr *one = ir_f32(b, 1);
    if (factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE && channel != ALPHA)
        return ir_fmin(b, in->values[SOURCE][ALPHA], ir_fsub(b, one, in->values[DESTINATION][ALPHA]));
    if (factor >= COUNT_OF(factors) || factors[factor].operand == NOTHING)
        return one;
    ir_instr *value = in->values[factors[factor].operand][factors[factor].alpha ? ALPHA : channel];
    return factors[factor].inverted ? ir_fsub(b, one, value) : value;
}

/* sum + value * factor. A factor of zero drops its term, infinite or not, as on GPUs. `sum` may be NULL. */
static ir_instr *add_term(ir_builder *b, const operands *in, ir_instr *sum, ir_instr *value,
                          VkBlendFactor factor, unsigned channel)
{
    if (factor == VK_BLEND_FACTOR_ZERO)
        return sum;
    ir_instr *weight = factor_value(b, in, factor, channel);
    return sum ? ir_ffma(b, value, weight, sum) : ir_fmul(b, value, weight);
}

static ir_instr *blend_channel(ir_builder *b, const raster_target_key *key, const operands *in,
                               unsigned channel)
{
    ir_instr *source = in->values[SOURCE][channel], *destination = in->values[DESTINATION][channel];
    unsigned which = channel == ALPHA;
    switch (key->equations[which].op) {
    case VK_BLEND_OP_MIN:
        return ir_fmin(b, source, destination);
    case VK_BLEND_OP_MAX:
        return ir_fmax(b, source, destination);
    case VK_BLEND_OP_SUBTRACT:
        destination = ir_fneg(b, destination);
        break;
    case VK_BLEND_OP_REVERSE_SUBTRACT:
        source = ir_fneg(b, source);
        break;
    default:
        break;
    }
    ir_instr *sum = add_term(b, in, NULL, source, key->equations[which].source, channel);
    sum = add_term(b, in, sum, destination, key->equations[which].destination, channel);
    return sum ? sum : ir_f32(b, 0);
}

static ir_instr *clamp_to_format(ir_builder *b, const raster_format *format, ir_instr *value)
{
    bool is_unorm = format->encoding == RASTER_UNORM || format->encoding == RASTER_SRGB;
    return is_unorm || format->encoding == RASTER_SNORM ? raster_clamp(b, value, is_unorm ? 0 : -1, 1)
                                                        : value;
}

void raster_write_color(const raster_pixels *p, const raster_target_key *key, ir_instr *buffer,
                        ir_instr *uniforms, ir_instr *const color[4], ir_instr *mask)
{
    ir_builder *b = p->b;
    const raster_format *format = raster_format_get(key->format);
    ir_instr *old = raster_load_pixels(p, format, buffer), *blended[4];
    if (key->blends) {
        operands in = {0};
        for (unsigned c = 0; c < 4; c++) {
            ir_instr *constant =
                raster_read(b, IR_F32, uniforms, NULL, offsetof(raster_uniforms, blend_constants[c]));
            in.values[SOURCE][c] = clamp_to_format(b, format, color[c]);
            in.values[DESTINATION][c] = raster_decode(b, format, old, c);
            in.values[CONSTANT][c] = clamp_to_format(b, format, constant);
        }
        for (unsigned c = 0; c < 4; c++)
            blended[c] = blend_channel(b, key, &in, c);
    }
    raster_store_pixels(p, buffer,
                        raster_encode(b, format, key->blends ? blended : color, key->write_mask, old), mask);
}
