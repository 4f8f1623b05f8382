/* Writes a fragment's colour to a colour target: blending, logic ops and the write mask.
 *
 * The blend state is in the kernel's key, so the switches here run while the kernel is built, and the kernel
 * holds only the arithmetic of its own equation. For each sample, raster_write_color emits these steps:
 *
 *   1. Load the old texel from the tile. If no later step uses it, the load is removed as dead code.
 *   2. If blending is on, decode that texel to f32, in linear light for sRGB, and compute for each channel
 *          source * source_factor + destination * destination_factor
 *      The subtracting ops negate one of the terms, and MIN and MAX ignore the factors. For a normalized
 *      format, the source and the blend constants are first clamped to the format's range.
 *   3. Encode the result in the target's format. Channels outside the write mask keep their old bits.
 *   4. If a logic op is on, combine the encoded bits with the old ones. A logic op turns blending off, so
 *      no kernel has both this step and step 2.
 *   5. Store the texel, in the lanes whose sample is covered and has passed the tests.
 *
 * The tile holds texels in the target's own format, so the colour is rounded after every blend, as on a GPU.
 * A profile may cut the colour short before steps 2 and 3: see rounding.h.
 *
 * For example, with the factors SRC_ALPHA and ONE_MINUS_SRC_ALPHA, red with an alpha of 0.25 over blue gives
 * (1, 0, 0) * 0.25 + (0, 0, 1) * 0.75 = (0.25, 0, 0.75). An 8-bit UNORM target stores that as (64, 0, 191).
 *
 * Step 3 has a fast path for RGBA8 and BGRA8 UNORM targets with all four channels written. It gives the same
 * bits in fewer instructions: clamp_result omits the clamps that the equation makes needless, and
 * encode_bytes packs the bytes without masking them.
 */
#include "raster/kernel/pixel/advanced_blend.h"
#include "raster/kernel/pixel/pixel.h"
#include "raster/kernel/rounding.h"

/* The colours that a blend factor can be taken from. */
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

/* Emits a blend factor's value for one channel. ZERO never comes here, because add_term drops its term.
 * ONE and SRC_ALPHA_SATURATE have no row in the table: ONE is 1, and SRC_ALPHA_SATURATE is min(source
 * alpha, 1 - destination alpha) for a colour channel and 1 for alpha. */
static ir_instr *factor_value(ir_builder *b, const operands *in, VkBlendFactor factor, unsigned channel)
{
    static const struct {
        operand operand;
        bool alpha;    /* the factor is the operand's alpha, whichever channel is being blended */
        bool inverted; /* the factor is one minus that */
    } factors[] = {
        [VK_BLEND_FACTOR_SRC_COLOR] = {SOURCE},
        [VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR] = {SOURCE, .inverted = true},
        [VK_BLEND_FACTOR_DST_COLOR] = {DESTINATION},
        [VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR] = {DESTINATION, .inverted = true},
        [VK_BLEND_FACTOR_SRC_ALPHA] = {SOURCE, .alpha = true},
        [VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA] = {SOURCE, .alpha = true, .inverted = true},
        [VK_BLEND_FACTOR_DST_ALPHA] = {DESTINATION, .alpha = true},
        [VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA] = {DESTINATION, .alpha = true, .inverted = true},
        [VK_BLEND_FACTOR_CONSTANT_COLOR] = {CONSTANT},
        [VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR] = {CONSTANT, .inverted = true},
        [VK_BLEND_FACTOR_CONSTANT_ALPHA] = {CONSTANT, .alpha = true},
        [VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA] = {CONSTANT, .alpha = true, .inverted = true},
        [VK_BLEND_FACTOR_SRC1_COLOR] = {SECOND_SOURCE},
        [VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR] = {SECOND_SOURCE, .inverted = true},
        [VK_BLEND_FACTOR_SRC1_ALPHA] = {SECOND_SOURCE, .alpha = true},
        [VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA] = {SECOND_SOURCE, .alpha = true, .inverted = true},
    };
    ir_instr *one = ir_f32(b, 1);
    if (factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE && channel != RASTER_ALPHA)
        return ir_fmin(b, in->values[SOURCE][RASTER_ALPHA],
                       ir_fsub(b, one, in->values[DESTINATION][RASTER_ALPHA]));
    if (factor >= COUNT_OF(factors) || factors[factor].operand == NOTHING)
        return one;
    ir_instr *value = in->values[factors[factor].operand][factors[factor].alpha ? RASTER_ALPHA : channel];
    /* On an SNORM target, 1 - value can reach 2. The Khronos reference renderer does not clamp it either. */
    return factors[factor].inverted ? ir_fsub(b, one, value) : value;
}

/* Returns sum + value * factor, where a NULL sum has no terms yet. The factor ZERO drops its term altogether,
 * as on GPUs, so an infinite value does not make the sum NaN. */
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
    const raster_blend_equation *equation = &key->equations[channel == RASTER_ALPHA];
    switch (equation->op) {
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
    ir_instr *sum = add_term(b, in, NULL, source, equation->source, channel);
    sum = add_term(b, in, sum, destination, equation->destination, channel);
    return sum ? sum : ir_f32(b, 0);
}

static ir_instr *clamp_to_format(ir_builder *b, const raster_format *format, ir_instr *value)
{
    bool is_unorm = format->encoding == RASTER_UNORM || format->encoding == RASTER_SRGB;
    return is_unorm || format->encoding == RASTER_SNORM ? raster_clamp(b, value, is_unorm ? 0 : -1, 1)
                                                        : value;
}

static void blend(ir_builder *b, const raster_target_key *key, const raster_blend_sources *sources,
                  ir_instr *old, ir_instr *result[4])
{
    const raster_format *format = raster_format_get(key->format);
    operands in = {0};
    for (unsigned c = 0; c < 4; c++) {
        in.values[SOURCE][c] = clamp_to_format(b, format, sources->first[c]);
        in.values[SECOND_SOURCE][c] = clamp_to_format(b, format, sources->second[c]);
        in.values[DESTINATION][c] = raster_decode(b, format, old, c);
        in.values[CONSTANT][c] = clamp_to_format(b, format, raster_uniform(b, IR_F32, blend_constants[c]));
    }
    if (key->equations[0].op >= RASTER_FIRST_ADVANCED_OP) {
        raster_blend_advanced(b, key->equations[0], in.values[SOURCE], in.values[DESTINATION], result);
        return;
    }
    for (unsigned c = 0; c < 4; c++)
        result[c] = blend_channel(b, key, &in, c);
}

/* A texel is held as a vector of integers of `element_bits` each: one i32 for RGBA8, and two for RGBA16.
 * Returns the bits of integer number `element` that belong to the channels in the write mask. */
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

/* The four bits of a VkLogicOp are its truth table. Bits 0 to 3 give the result where (source, destination)
 * is (1, 1), (1, 0), (0, 1) and (0, 0). So the op is the OR of one term for each set bit. XOR is 0b0110,
 * which gives (source & ~destination) | (~source & destination). */
static ir_instr *logic_op(ir_builder *b, unsigned op, ir_instr *source, ir_instr *destination)
{
    ir_instr *result = ir_const_bits(b, source->type, 0);
    for (unsigned row = 0; row < 4; row++) {
        bool inverts_source = row & 2, inverts_destination = row & 1;
        ir_instr *x = inverts_source ? ir_not(b, source) : source;
        ir_instr *y = inverts_destination ? ir_not(b, destination) : destination;
        if (op >> row & 1)
            result = ir_or(b, ir_and(b, x, y), result);
    }
    return result;
}

/* Applies the logic op to an encoded texel. Only the bits of the channels in the write mask may change. */
static ir_instr *apply_logic_op(ir_builder *b, const raster_target_key *key, ir_instr *source, ir_instr *old)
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

/* Whether an ADD equation stays at or below 1 when its operands are from 0 to 1. That holds if it has only
 * one term, or if it is the usual alpha blend, x * a + y * (1 - a), which is a weighted average. In the alpha
 * channel a source factor of ONE has that form too, with x = 1. */
static bool cannot_exceed_one(const raster_blend_equation *equation, unsigned channel)
{
    VkBlendFactor source = equation->source, destination = equation->destination;
    if (source == VK_BLEND_FACTOR_ZERO || destination == VK_BLEND_FACTOR_ZERO)
        return true;
    return destination == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA &&
           (source == VK_BLEND_FACTOR_SRC_ALPHA ||
            (source == VK_BLEND_FACTOR_ONE && channel == RASTER_ALPHA));
}

/* Clamps a channel of a UNORM target to [0, 1], leaving out the clamps that can have no effect. Blending has
 * already clamped its operands to that range, so an ADD is never negative and needs no lower clamp. If
 * cannot_exceed_one holds, it needs no upper clamp either: floating-point error may take it slightly above 1,
 * but it still rounds to 255. */
static ir_instr *clamp_result(ir_builder *b, const raster_target_key *key, ir_instr *value, unsigned channel)
{
    const raster_blend_equation *equation = &key->equations[channel == RASTER_ALPHA];
    if (!key->blends || equation->op != VK_BLEND_OP_ADD)
        return raster_clamp(b, value, 0, 1);
    return cannot_exceed_one(equation, channel) ? value : ir_fmin(b, value, ir_f32(b, 1));
}

/* Packs four 8-bit UNORM channels into the same bits as raster_encode, with no float-to-integer conversions
 * and no masks.
 *
 * Floats from 2^23 to 2^24 are exactly 1 apart. So value * 255 + 2^23 rounds to an integer, and the float's
 * bits are 0x4b000000 plus the byte that we want. Shifting those bits left by 8, 16 or 24 moves the byte into
 * place and pushes the unwanted 0x4b out of the word. The lowest channel is not shifted, so its 0x4b000000
 * remains. To cancel it, the channel at bit 16 adds 0xb500 along with its 2^23. The shift turns that into
 * 0xb5000000, and 0x4b000000 + 0xb5000000 wraps to 0. For RGBA = (0.2, 0.4, 0.6, 0.8):
 *
 *   red     0x4b000033        = 0x4b000033
 *   green   0x4b000066 <<  8  = 0x00006600
 *   blue    0x4b00b599 << 16  = 0xb5990000
 *   alpha   0x4b0000cc << 24  = 0xcc000000
 *   sum, modulo 2^32            0xcc996633
 */
static ir_instr *encode_bytes(ir_builder *b, const raster_target_key *key, ir_instr *const values[4])
{
    const unsigned cancelling_shift = 16;
    const uint32_t cancelling_bias = -float_to_bits(0x1p23f) >> cancelling_shift;
    ir_instr *texel = ir_i32(b, 0);
    for (unsigned c = 0; c < 4; c++) {
        unsigned shift = raster_format_get(key->format)->channels[c].shift;
        ir_instr *rounded =
            ir_ffma(b, clamp_result(b, key, values[c], c), ir_f32(b, UINT8_MAX),
                    ir_f32(b, 0x1p23f + (float)(shift == cancelling_shift ? cancelling_bias : 0)));
        texel = ir_iadd(b, ir_shl(b, ir_bitcast(b, IR_I32, rounded), ir_i32(b, shift)), texel);
    }
    return texel;
}

void raster_write_color(const raster_pixels *p, const raster_target_key *key, ir_instr *buffer,
                        const raster_blend_sources *sources, ir_instr *mask)
{
    ir_builder *b = p->b;
    const raster_format *format = raster_format_get(key->format);
    ir_instr *old = raster_load_pixels(p, format, buffer), *values[4];
    raster_blend_sources rounded;
    for (unsigned c = 0; c < 4; c++) {
        rounded.first[c] = values[c] = raster_round_output(b, format, sources->first[c]);
        rounded.second[c] = raster_round_output(b, format, sources->second[c]);
    }
    if (key->blends)
        blend(b, key, &rounded, old, values);
    for (unsigned c = 0; c < 4; c++)
        values[c] = raster_round_target(b, format, values[c], c);
    ir_instr *texels = raster_is_four_unorm_bytes(format) && key->write_mask == RASTER_ALL_CHANNELS
                           ? encode_bytes(b, key, values)
                           : raster_encode(b, format, values, key->write_mask, old);
    raster_store_pixels(p, buffer, key->uses_logic_op ? apply_logic_op(b, key, texels, old) : texels, mask);
}
