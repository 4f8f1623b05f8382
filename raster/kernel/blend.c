/* Blending, logic ops and the write mask. Colour is worked out in f32 and rounded to the target's format
 * every time. */
#include "raster/kernel/pixel.h"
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

void raster_write_color(const raster_pixels *p, const raster_target_key *key, ir_instr *buffer,
                        const raster_sources *sources, ir_instr *mask)
{
    ir_builder *b = p->b;
    const raster_format *format = raster_format_get(key->format);
    ir_instr *old = raster_load_pixels(p, format, buffer), *blended[4];
    if (key->blends)
        blend(b, key, sources, old, blended);
    ir_instr *texels = raster_encode(b, format, key->blends ? blended : sources->first, key->write_mask, old);
    raster_store_pixels(p, buffer, key->uses_logic_op ? combine_texels(b, key, texels, old) : texels, mask);
}
