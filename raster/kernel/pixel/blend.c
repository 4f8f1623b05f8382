/* Blending, logic ops and the write mask. Colour is worked out in f32 and rounded to the target's format
 * every time. */
#include "raster/kernel/pixel/pixel.h"
#include "raster/kernel/texel.h"

enum {
    ALPHA = 3
};

typedef enum operand {
    NOTHING,
    SOURCE,
    SECOND_SOURCE,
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
        [VK_BLEND_FACTOR_SRC1_COLOR] = {SECOND_SOURCE, false, false},
        [VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR] = {SECOND_SOURCE, false, true},
        [VK_BLEND_FACTOR_SRC1_ALPHA] = {SECOND_SOURCE, true, false},
        [VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA] = {SECOND_SOURCE, true, true},
    };
    ir_instr *one = ir_f32(b, 1);
    if (factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE && channel != ALPHA)
        return ir_fmin(b, in->values[SOURCE][ALPHA], ir_fsub(b, one, in->values[DESTINATION][ALPHA]));
    if (factor >= COUNT_OF(factors) || factors[factor].operand == NOTHING)
        return one;
    ir_instr *value = in->values[factors[factor].operand][factors[factor].alpha ? ALPHA : channel];
    /* On an SNORM target this can reach 2. The Khronos reference renderer does not clamp it either. */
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

static void blend(ir_builder *b, const raster_target_key *key, const raster_sources *sources, ir_instr *old,
                  ir_instr *result[4])
{
    const raster_format *format = raster_format_get(key->format);
    operands in = {0};
    for (unsigned c = 0; c < 4; c++) {
        in.values[SOURCE][c] = clamp_to_format(b, format, sources->first[c]);
        in.values[SECOND_SOURCE][c] = clamp_to_format(b, format, sources->second[c]);
        in.values[DESTINATION][c] = raster_decode(b, format, old, c);
        in.values[CONSTANT][c] = clamp_to_format(b, format, raster_uniform(b, IR_F32, blend_constants[c]));
    }
    for (unsigned c = 0; c < 4; c++)
        result[c] = blend_channel(b, key, &in, c);
}

/* The bits of one element of a texel that are in the write mask. */
static uint32_t written_bits(const raster_target_key *key, unsigned element, unsigned element_bits)
{
    const raster_channel *channels = raster_format_get(key->format)->channels;
    uint32_t bits = 0;
    for (unsigned c = 0; c < 4; c++) {
        if (key->write_mask >> c & 1 && channels[c].shift / element_bits == element)
            bits |= bit_mask(channels[c].bits) << channels[c].shift % element_bits;
    }
    return bits;
}

/* A VkLogicOp is its own truth table. From the lowest bit: both set, the source alone, the destination alone,
 * neither. */
static ir_instr *logic_op(ir_builder *b, unsigned op, ir_instr *source, ir_instr *destination)
{
    ir_instr *result = ir_const_bits(b, source->type, 0);
    for (unsigned row = 0; row < 4; row++) {
        ir_instr *x = row & 2 ? ir_not(b, source) : source,
                 *y = row & 1 ? ir_not(b, destination) : destination;
        if (op >> row & 1)
            result = ir_or(b, ir_and(b, x, y), result);
    }
    return result;
}

static ir_instr *combine_texels(ir_builder *b, const raster_target_key *key, ir_instr *source, ir_instr *old)
{
    ir_instr *elements[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < ir_type_count(old->type); i++) {
        ir_instr *before = ir_extract(b, old, i);
        ir_instr *change = ir_xor(b, logic_op(b, key->logic_op, ir_extract(b, source, i), before), before);
        ir_instr *written = ir_const_bits(b, before->type, written_bits(key, i, ir_type_bits(old->type)));
        elements[i] = ir_xor(b, before, ir_and(b, change, written));
    }
    return ir_vec(b, ir_type_count(old->type), elements);
}

/* Whether a channel's two weights add up to at most 1, or one of its terms is dropped. */
static bool is_mixture(const raster_blend_equation *equation, unsigned channel)
{
    VkBlendFactor source = equation->source, destination = equation->destination;
    if (source == VK_BLEND_FACTOR_ZERO || destination == VK_BLEND_FACTOR_ZERO)
        return true;
    return destination == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA &&
           (source == VK_BLEND_FACTOR_SRC_ALPHA || (source == VK_BLEND_FACTOR_ONE && channel == ALPHA));
}

/* A blend's operands are from 0 to 1. So a sum is never below that, and a mixture is above it by no more than
 * rounding to a level takes away. */
static ir_instr *clamp_result(ir_builder *b, const raster_target_key *key, ir_instr *value, unsigned channel)
{
    const raster_blend_equation *equation = &key->equations[channel == ALPHA];
    if (!key->blends || equation->op != VK_BLEND_OP_ADD)
        return raster_clamp(b, value, 0, 1);
    return is_mixture(equation, channel) ? value : ir_fmin(b, value, ir_f32(b, 1));
}

/* The bits of raster_encode, for the commonest targets, with fewer clamps and no masks. Adding 2^23 leaves a
 * level in a float's low bits, and a shift drops the exponent. The lowest byte has no shift, so the third
 * brings a bias that cancels its exponent. */
static ir_instr *encode_bytes(ir_builder *b, const raster_target_key *key, ir_instr *const values[4])
{
    const uint32_t bias = -float_to_bits(0x1p23f) >> 16;
    ir_instr *texel = ir_i32(b, 0);
    for (unsigned c = 0; c < 4; c++) {
        unsigned shift = raster_format_get(key->format)->channels[c].shift;
        ir_instr *level = ir_ffma(b, clamp_result(b, key, values[c], c), ir_f32(b, UINT8_MAX),
                                  ir_f32(b, 0x1p23f + (float)(shift == 16 ? bias : 0)));
        texel = ir_iadd(b, ir_shl(b, ir_bitcast(b, IR_I32, level), ir_i32(b, shift)), texel);
    }
    return texel;
}

void raster_write_color(const raster_pixels *p, const raster_target_key *key, ir_instr *buffer,
                        const raster_sources *sources, ir_instr *mask)
{
    ir_builder *b = p->b;
    const raster_format *format = raster_format_get(key->format);
    ir_instr *old = raster_load_pixels(p, format, buffer), *blended[4];
    if (key->blends)
        blend(b, key, sources, old, blended);
    ir_instr *const *values = key->blends ? blended : sources->first;
    ir_instr *texels = raster_is_four_unorm_bytes(format) && key->write_mask == 0xf
                           ? encode_bytes(b, key, values)
                           : raster_encode(b, format, values, key->write_mask, old);
    raster_store_pixels(p, buffer, key->uses_logic_op ? combine_texels(b, key, texels, old) : texels, mask);
}
