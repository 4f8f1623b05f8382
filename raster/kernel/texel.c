/* Format conversion, driven by the format table: a raster_format gives an encoding, and each channel's first
 * bit and width.
 *
 * A texel is loaded as a vector of 8-, 16- or 32-bit elements, and each channel lies inside one element.
 * Decoding extracts the channel's bits and converts them as the encoding says. Encoding clamps and rounds
 * each value, then shifts the channels into place. In this file a "level" is the integer that a normalized
 * channel stores, such as 0 to 255.
 *
 * To save a shift, decoding masks a UNORM, USCALED or sRGB channel where it lies, and converts that to a
 * float. The float is too large by a power of two, whose exponent is called the excess. The multiplication
 * that normalizes the value removes the excess at no further cost. For green in the R8G8B8A8_UNORM texel
 * 0xff003300:
 *
 *   mask        0xff003300 & 0xff00 = 0x3300     level 51, with an excess of 8
 *   unscaled    13056.0                          raster_decode_unscaled
 *   scale       1 / (255 * 256)                  raster_decode_scale
 *   value       0.2
 *
 * The sRGB transfer function is approximated in both directions by minimax polynomials, which need no pow()
 * and no table look-up in each lane.
 */
#include "raster/kernel/texel.h"

#include <math.h>

enum {
    FIRST_CURVED_LEVEL = 11, /* of 8-bit sRGB, whose linear segment ends at 0.04045 */
    /* A 24-bit UNORM needs all the precision of an f32, so the usual short cuts would be a level off. */
    WIDE_UNORM_BITS = 24,
    HALF_MAGNITUDE_BITS = 15, /* an f16 without its sign */

    /* E5B9G9R9 has three mantissas and then one exponent. A channel is mantissa * 2^(exponent - 15 - 9). */
    SHARED_MANTISSA_BITS = 9,
    SHARED_EXPONENT_BIAS = 15,
    SHARED_EXPONENT_SHIFT = 3 * SHARED_MANTISSA_BITS,
    /* Adding this to the shared exponent gives the biased f32 exponent of one unit of a mantissa. */
    SHARED_STEP_BIAS = RASTER_F32_EXPONENT_BIAS - SHARED_EXPONENT_BIAS - SHARED_MANTISSA_BITS,
};

static const float SRGB_SLOPE = 12.92f;          /* of the linear segment */
static const float SRGB_LINEAR_END = 0.0031308f; /* where that segment ends, in linear light */

ir_type raster_texel_type(const raster_format *format)
{
    unsigned element = format->size % 4 == 0 ? 4 : format->size % 2 == 0 ? 2 : 1;
    return ir_type_vector(IR_KIND_INT | element * 8, format->size / element);
}

ir_type raster_value_type(const raster_format *format)
{
    return raster_format_is_integer(format) ? IR_I32 : IR_F32;
}

unsigned raster_channel_mask(const raster_format *format)
{
    unsigned mask = 0;
    for (unsigned c = 0; c < 4; c++)
        mask |= (format->channels[c].bits != 0) << c;
    return mask;
}

static raster_encoding encoding_of(const raster_format *format, unsigned channel)
{
    return format->encoding == RASTER_SRGB && channel == RASTER_ALPHA ? RASTER_UNORM : format->encoding;
}

/* Where a channel starts in its element of the texel. */
static unsigned shift_of(const raster_format *format, unsigned channel)
{
    return format->channels[channel].shift % ir_type_bits(raster_texel_type(format));
}

/* A channel's excess: the number of bits below it when it is masked in place. A channel that includes bit 31
 * is shifted down after all, because the conversion to float would read that bit as a sign. */
static unsigned excess_of(const raster_format *format, unsigned channel)
{
    unsigned shift = shift_of(format, channel);
    return shift + format->channels[channel].bits < 32 ? shift : 0;
}

/* The curved segment, from sRGB to linear. `bits` is the level times 2^excess, and the coefficients are
 * rescaled to take that directly. It is a minimax polynomial of degree 5, whose constant term is chosen to
 * make white exactly 1. It is within 0.03 of an 8-bit level, both in linear light and once encoded again. */
static ir_instr *decode_curved(ir_builder *b, ir_instr *bits, unsigned excess)
{
    static const double curve[] = {0.0813644661, -0.294956793, 0.658153172, 0.522084465, 0.0324261968};
    float white = (float)(UINT8_MAX << excess), at_white = 0;
    double power = (double)white * white * white * white * white;
    ir_instr *x = ir_i2f(b, IR_F32, bits), *sum = NULL;
    for (size_t i = 0; i < COUNT_OF(curve); i++) {
        float coefficient = (float)(curve[i] / power);
        sum = sum ? ir_ffma(b, sum, x, ir_f32(b, coefficient)) : ir_f32(b, coefficient);
        at_white = fmaf(at_white, white, coefficient);
        power /= white;
    }
    return ir_ffma(b, sum, x, ir_f32(b, fmaf(-at_white, white, 1)));
}

/* The segment is chosen by an integer comparison, because the floating-point units are the bottleneck. */
static ir_instr *decode_srgb(ir_builder *b, ir_instr *bits, unsigned excess)
{
    ir_instr *slope = ir_f32(b, 1 / (SRGB_SLOPE * (float)(UINT8_MAX << excess)));
    ir_instr *line = ir_fmul(b, ir_i2f(b, IR_F32, bits), slope), *curve = decode_curved(b, bits, excess);
    return ir_select(b, ir_ilt(b, bits, ir_i32(b, FIRST_CURVED_LEVEL << excess)), line, curve);
}

/* Subtracting FIRST_CURVED_LEVEL from a byte sets a top bit that was clear only if the byte is below it. A
 * borrow can mislead the next byte, but only after such a byte. */
ir_instr *raster_has_dark_channel(ir_builder *b, const raster_format *format, ir_instr *const *texels,
                                  unsigned count)
{
    uint32_t low_bits = 0;
    for (unsigned c = 0; c < RASTER_ALPHA; c++)
        low_bits |= 1u << format->channels[c].shift;
    ir_instr *borrows = ir_i32(b, 0);
    for (unsigned i = 0; i < count; i++) {
        ir_instr *less = ir_isub(b, texels[i], ir_i32(b, low_bits * FIRST_CURVED_LEVEL));
        borrows = ir_or(b, ir_and(b, less, ir_not(b, texels[i])), borrows);
    }
    return ir_ine(b, raster_and_imm(b, borrows, low_bits << 7), ir_i32(b, 0));
}

/* With no excess, all three channels have the same coefficients, which can then stay in registers. */
ir_instr *raster_decode_bright(ir_builder *b, const raster_format *format, ir_instr *texel, unsigned channel)
{
    ir_instr *shifted_down = ir_ushr(b, texel, ir_i32(b, format->channels[channel].shift));
    return decode_curved(b, raster_and_imm(b, shifted_down, UINT8_MAX), 0);
}

/* From linear to sRGB. The curved segment is a minimax polynomial in the fourth root of the value, and is
 * within 0.01 of an 8-bit level. */
static ir_instr *encode_srgb(ir_builder *b, ir_instr *linear)
{
    static const float curve[] = {0.0784710953f, -0.329026378f, 1.1175402f, 0.197816468f, -0.0648013897f};
    ir_instr *root = ir_fsqrt(b, ir_fsqrt(b, linear)), *sum = ir_f32(b, curve[0]);
    for (size_t i = 1; i < COUNT_OF(curve); i++)
        sum = ir_ffma(b, sum, root, ir_f32(b, curve[i]));
    return ir_select(b, ir_flt(b, linear, ir_f32(b, SRGB_LINEAR_END)),
                     ir_fmul(b, linear, ir_f32(b, SRGB_SLOPE)), sum);
}

static ir_instr *decode_half(ir_builder *b, ir_instr *bits)
{
    return ir_fconvert(b, IR_F32, ir_bitcast(b, IR_F16, ir_uconvert(b, IR_I16, bits)));
}

static ir_instr *encode_half(ir_builder *b, ir_instr *value)
{
    return ir_uconvert(b, IR_I32, ir_bitcast(b, IR_I16, ir_fconvert(b, IR_F16, value)));
}

static ir_instr *power_of_two(ir_builder *b, ir_instr *biased_exponent)
{
    return ir_bitcast(b, IR_F32, ir_shl(b, biased_exponent, ir_i32(b, RASTER_F32_MANTISSA_BITS)));
}

static ir_instr *decode_shared_exponent(ir_builder *b, ir_instr *texel, ir_instr *mantissa)
{
    ir_instr *exponent = ir_ushr(b, texel, ir_i32(b, SHARED_EXPONENT_SHIFT));
    return ir_fmul(b, ir_i2f(b, IR_F32, mantissa),
                   power_of_two(b, raster_add_imm(b, exponent, SHARED_STEP_BIAS)));
}

/* The largest channel decides the exponent. That channel is rounded to 9 bits first, since rounding up can
 * carry into the exponent. Ties round up, as the Vulkan specification says. */
static ir_instr *encode_shared_exponent(ir_builder *b, ir_instr *const values[3])
{
    const float max_value = 0x1.ffp15f;
    const float min_largest = 0x1p-16f; /* which gets a shared exponent of 0 */
    ir_instr *clamped[3], *largest = ir_f32(b, min_largest);
    for (unsigned c = 0; c < 3; c++) {
        clamped[c] = raster_clamp(b, values[c], 0, max_value);
        largest = raster_greater(b, largest, clamped[c]);
    }
    ir_instr *rounded = raster_add_imm(b, ir_bitcast(b, IR_I32, largest),
                                       1 << (RASTER_F32_MANTISSA_BITS - SHARED_MANTISSA_BITS));
    ir_instr *step =
        raster_add_imm(b, ir_ushr(b, rounded, ir_i32(b, RASTER_F32_MANTISSA_BITS)), 1 - SHARED_MANTISSA_BITS);
    ir_instr *per_step = power_of_two(b, ir_isub(b, ir_i32(b, 2 * RASTER_F32_EXPONENT_BIAS), step));
    ir_instr *texel = raster_add_imm(b, step, -SHARED_STEP_BIAS);
    for (unsigned c = 3; c-- > 0;) {
        ir_instr *mantissa = ir_f2i(b, IR_I32, ir_ffma(b, clamped[c], per_step, ir_f32(b, 0.5f)));
        texel = ir_or(b, ir_shl(b, texel, ir_i32(b, SHARED_MANTISSA_BITS)), mantissa);
    }
    return texel;
}

/* Returns the value times 2^24. The value is level / (2^24 - 1), and level * (1 + 2^-24) is 2^24 times that,
 * to within rounding. */
static ir_instr *decode_wide_unorm(ir_builder *b, ir_instr *bits)
{
    ir_instr *level = ir_i2f(b, IR_F32, bits);
    return ir_ffma(b, level, ir_f32(b, 0x1p-24f), level);
}

ir_instr *raster_decode_unscaled(ir_builder *b, const raster_format *format, ir_instr *texel,
                                 unsigned channel)
{
    unsigned bits = format->channels[channel].bits, shift = shift_of(format, channel);
    if (!bits)
        return raster_format_is_integer(format) ? ir_i32(b, channel == RASTER_ALPHA)
                                                : ir_f32(b, channel == RASTER_ALPHA);
    ir_instr *word = ir_extract(b, texel, format->channels[channel].shift / ir_type_bits(texel->type));
    word = word->type == IR_I32 ? word : ir_uconvert(b, IR_I32, word);

    unsigned excess = excess_of(format, channel);
    ir_instr *shifted_down = ir_ushr(b, word, ir_i32(b, shift));
    ir_instr *unsigned_bits =
        shift + bits < 32 ? raster_and_imm(b, shifted_down, bit_mask(bits)) : shifted_down;
    ir_instr *in_place = excess ? raster_and_imm(b, word, bit_mask(bits) << shift) : unsigned_bits;
    ir_instr *signed_bits = ir_ishr(b, ir_shl(b, word, ir_i32(b, 32 - bits - shift)), ir_i32(b, 32 - bits));
    switch (encoding_of(format, channel)) {
    case RASTER_UNORM:
        return bits == WIDE_UNORM_BITS ? decode_wide_unorm(b, in_place) : ir_i2f(b, IR_F32, in_place);
    case RASTER_USCALED:
        return ir_i2f(b, IR_F32, in_place);
    case RASTER_SNORM:
        return ir_i2f(b, IR_F32, ir_imax(b, signed_bits, ir_i32(b, -(uint32_t)bit_mask(bits - 1))));
    case RASTER_SSCALED:
        return ir_i2f(b, IR_F32, signed_bits);
    case RASTER_UINT:
        return unsigned_bits;
    case RASTER_SINT:
        return signed_bits;
    case RASTER_SFLOAT:
        return bits == 32 ? ir_bitcast(b, IR_F32, word) : decode_half(b, shifted_down);
    case RASTER_UFLOAT:
        /* A 10- or 11-bit float is an f16 with no sign and a shorter mantissa. */
        return decode_half(b, ir_shl(b, unsigned_bits, ir_i32(b, HALF_MAGNITUDE_BITS - bits)));
    case RASTER_SHARED_EXPONENT:
        return decode_shared_exponent(b, word, unsigned_bits);
    case RASTER_SRGB:
        return decode_srgb(b, in_place, excess);
    }
    return NULL;
}

/* At every channel width that a format has, the largest level times this scale rounds to exactly 1. */
float raster_decode_scale(const raster_format *format, unsigned channel)
{
    unsigned bits = format->channels[channel].bits;
    float excess = (float)(1u << excess_of(format, channel));
    switch (bits ? encoding_of(format, channel) : RASTER_SFLOAT) {
    case RASTER_UNORM:
        return bits == WIDE_UNORM_BITS ? 0x1p-24f : 1 / ((float)bit_mask(bits) * excess);
    case RASTER_USCALED:
        return 1 / excess;
    case RASTER_SNORM:
        return 1 / (float)bit_mask(bits - 1);
    default:
        return 1;
    }
}

ir_instr *raster_decode(ir_builder *b, const raster_format *format, ir_instr *texel, unsigned channel)
{
    ir_instr *value = raster_decode_unscaled(b, format, texel, channel);
    float scale = raster_decode_scale(format, channel);
    return scale == 1 ? value : ir_fmul(b, value, ir_f32(b, scale));
}

/* Clamps, scales and rounds a value, with NaN as 0. The low 16 bits of the result are in two's complement. */
static ir_instr *encode_signed(ir_builder *b, ir_instr *value, float low, float high, float scale)
{
    value = ir_select(b, ir_feq(b, value, value), raster_clamp(b, value, low, high), ir_f32(b, 0));
    /* raster_round_small needs a sum that is not negative. A bias of 2^16 leaves the channel's bits alone. */
    return raster_round_small(b, value, ir_f32(b, scale), 0x1p16f);
}

ir_instr *raster_encode_channel(ir_builder *b, const raster_format *format, ir_instr *value, unsigned channel)
{
    unsigned bits = format->channels[channel].bits;
    uint32_t mask = bit_mask(bits);
    float top = (float)mask, signed_top = (float)bit_mask(bits - 1);
    switch (encoding_of(format, channel)) {
    case RASTER_UNORM:
        if (bits == WIDE_UNORM_BITS)
            return ir_f2i(b, IR_I32, ir_fround(b, ir_fmul(b, raster_clamp(b, value, 0, 1), ir_f32(b, top))));
        return raster_round_small(b, raster_clamp(b, value, 0, 1), ir_f32(b, top), 0);
    case RASTER_SRGB:
        return raster_round_small(b, encode_srgb(b, raster_clamp(b, value, 0, 1)), ir_f32(b, top), 0);
    case RASTER_USCALED:
        return raster_round_small(b, raster_clamp(b, value, 0, top), ir_f32(b, 1), 0);
    case RASTER_SNORM:
        return raster_and_imm(b, encode_signed(b, value, -1, 1, signed_top), mask);
    case RASTER_SSCALED:
        return raster_and_imm(b, encode_signed(b, value, -signed_top - 1, signed_top, 1), mask);
    case RASTER_UINT:
        return format->is_stencil ? raster_and_imm(b, value, mask) : ir_umin(b, value, ir_i32(b, mask));
    case RASTER_SINT:
        value = ir_imax(b, ir_imin(b, value, ir_i32(b, mask / 2)), ir_i32(b, ~(mask / 2)));
        return raster_and_imm(b, value, mask);
    case RASTER_SFLOAT:
        value = ir_fcanon(b, value);
        return bits == 32 ? ir_bitcast(b, IR_I32, value) : encode_half(b, value);
    case RASTER_UFLOAT:
        value = ir_select(b, ir_fle(b, value, ir_f32(b, 0)), ir_f32(b, 0), ir_fcanon(b, value));
        return ir_ushr(b, encode_half(b, value), ir_i32(b, HALF_MAGNITUDE_BITS - bits));
    case RASTER_SHARED_EXPONENT:
        break;
    }
    return NULL;
}

ir_instr *raster_encode(ir_builder *b, const raster_format *format, ir_instr *const values[4],
                        unsigned write_mask, ir_instr *old)
{
    if (format->encoding == RASTER_SHARED_EXPONENT)
        return encode_shared_exponent(b, values);
    ir_type type = raster_texel_type(format);
    ir_instr *elements[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < ir_type_count(type); i++) {
        ir_instr *word = ir_i32(b, 0);
        uint32_t kept = 0;
        for (unsigned c = 0; c < 4; c++) {
            raster_channel channel = format->channels[c];
            if (!channel.bits || channel.shift / ir_type_bits(type) != i)
                continue;
            unsigned shift = shift_of(format, c);
            if (write_mask >> c & 1)
                word = ir_or(b, ir_shl(b, raster_encode_channel(b, format, values[c], c), ir_i32(b, shift)),
                             word);
            else
                kept |= bit_mask(channel.bits) << shift;
        }
        elements[i] = ir_type_bits(type) == 32 ? word : ir_uconvert(b, ir_type_scalar(type), word);
        if (kept)
            elements[i] = ir_or(b, elements[i],
                                ir_and(b, ir_extract(b, old, i), ir_const_bits(b, elements[i]->type, kept)));
    }
    return ir_vec(b, ir_type_count(type), elements);
}
