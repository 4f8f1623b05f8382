#include "raster/kernel/texel.h"

#include <math.h>

#include "ir/eval/eval.h"
#include "ir/try.h"
#include "raster/resource/image.h"

enum {
    ALPHA = 3,
    FIRST_CURVED_LEVEL = 11, /* of sRGB, whose straight part ends at 0.04045 */
    WIDE_UNORM_BITS = 24,    /* as many as an f32 has, so the usual short cuts would be a level off */
    F32_MANTISSA_BITS = 23,
    SHARED_MANTISSA_BITS = 9,
    SHARED_EXPONENT_SHIFT = 3 * SHARED_MANTISSA_BITS,
    /* Added to a shared exponent, it gives that of the f32 which is one step of the mantissas. */
    SHARED_STEP_BIAS = 127 - 15 - SHARED_MANTISSA_BITS,
};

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
    return format->encoding == RASTER_SRGB && channel == ALPHA ? RASTER_UNORM : format->encoding;
}

/* Where a channel starts in its element of the texel. */
static unsigned shift_of(const raster_format *format, unsigned channel)
{
    return format->channels[channel].shift % ir_type_bits(raster_texel_type(format));
}

/* An unsigned channel is masked and left where it is, to save a shift, unless it holds the sign bit. This is
 * the power of two that its value is then too large by. */
static unsigned excess_of(const raster_format *format, unsigned channel)
{
    unsigned shift = shift_of(format, channel);
    return shift + format->channels[channel].bits < 32 ? shift : 0;
}

/* The curved part is a minimax quintic, exact at white and within 0.03 of an 8-bit level both in linear light
 * and once encoded again. `bits` is the level times 2^excess. It is compared as an integer, since the
 * floating-point units are the busy ones. */
static ir_instr *decode_srgb(ir_builder *b, ir_instr *bits, unsigned excess)
{
    static const double curve[] = {0.0813644661, -0.294956793, 0.658153172, 0.522084465, 0.0324261968};
    float white = (float)(255 << excess), at_white = 0;
    double power = (double)white * white * white * white * white;
    ir_instr *x = ir_i2f(b, IR_F32, bits), *sum = NULL;
    for (size_t i = 0; i < COUNT_OF(curve); i++) {
        float coefficient = (float)(curve[i] / power);
        sum = sum ? ir_ffma(b, sum, x, ir_f32(b, coefficient)) : ir_f32(b, coefficient);
        at_white = fmaf(at_white, white, coefficient);
        power /= white;
    }
    sum = ir_ffma(b, sum, x, ir_f32(b, fmaf(-at_white, white, 1)));
    ir_instr *line = ir_fmul(b, x, ir_f32(b, 1 / (12.92f * white)));
    return ir_select(b, ir_ilt(b, bits, ir_i32(b, FIRST_CURVED_LEVEL << excess)), line, sum);
}

/* The curved part is a minimax fit in powers of the fourth root, within 0.01 of an 8-bit level. */
static ir_instr *encode_srgb(ir_builder *b, ir_instr *linear)
{
    static const float curve[] = {0.0784710953f, -0.329026378f, 1.1175402f, 0.197816468f, -0.0648013897f};
    ir_instr *root = ir_fsqrt(b, ir_fsqrt(b, linear)), *sum = ir_f32(b, curve[0]);
    for (size_t i = 1; i < COUNT_OF(curve); i++)
        sum = ir_ffma(b, sum, root, ir_f32(b, curve[i]));
    return ir_select(b, ir_flt(b, linear, ir_f32(b, 0.0031308f)), ir_fmul(b, linear, ir_f32(b, 12.92f)), sum);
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
    return ir_bitcast(b, IR_F32, ir_shl(b, biased_exponent, ir_i32(b, F32_MANTISSA_BITS)));
}

static ir_instr *decode_shared_exponent(ir_builder *b, ir_instr *texel, ir_instr *mantissa)
{
    ir_instr *exponent = ir_ushr(b, texel, ir_i32(b, SHARED_EXPONENT_SHIFT));
    return ir_fmul(b, ir_i2f(b, IR_F32, mantissa),
                   power_of_two(b, raster_add_imm(b, exponent, SHARED_STEP_BIAS)));
}

/* Ties go up, as the specification has it. The largest channel is rounded first, since that can carry into
 * the exponent. */
static ir_instr *encode_shared_exponent(ir_builder *b, ir_instr *const values[3])
{
    ir_instr *clamped[3], *largest = ir_f32(b, 0x1p-16f);
    for (unsigned c = 0; c < 3; c++) {
        clamped[c] = raster_clamp(b, values[c], 0, 0x1.ffp15f);
        largest = raster_greater(b, largest, clamped[c]);
    }
    ir_instr *rounded =
        raster_add_imm(b, ir_bitcast(b, IR_I32, largest), 1 << (F32_MANTISSA_BITS - SHARED_MANTISSA_BITS));
    ir_instr *step =
        raster_add_imm(b, ir_ushr(b, rounded, ir_i32(b, F32_MANTISSA_BITS)), 1 - SHARED_MANTISSA_BITS);
    ir_instr *per_step = power_of_two(b, ir_isub(b, ir_i32(b, 2 * 127), step));
    ir_instr *texel = raster_add_imm(b, step, -SHARED_STEP_BIAS);
    for (unsigned c = 3; c-- > 0;) {
        ir_instr *mantissa = ir_f2i(b, IR_I32, ir_ffma(b, clamped[c], per_step, ir_f32(b, 0.5f)));
        texel = ir_or(b, ir_shl(b, texel, ir_i32(b, SHARED_MANTISSA_BITS)), mantissa);
    }
    return texel;
}

/* The value times 2^24. */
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
        return raster_format_is_integer(format) ? ir_i32(b, channel == ALPHA) : ir_f32(b, channel == ALPHA);
    ir_instr *word = ir_extract(b, texel, format->channels[channel].shift / ir_type_bits(texel->type));
    word = word->type == IR_I32 ? word : ir_uconvert(b, IR_I32, word);

    unsigned excess = excess_of(format, channel);
    ir_instr *from_top = ir_ushr(b, word, ir_i32(b, shift));
    ir_instr *unsigned_bits = shift + bits < 32 ? raster_and_imm(b, from_top, bit_mask(bits)) : from_top;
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
        return bits == 32 ? ir_bitcast(b, IR_F32, word) : decode_half(b, from_top);
    case RASTER_UFLOAT:
        return decode_half(b, ir_shl(b, unsigned_bits, ir_i32(b, 15 - bits)));
    case RASTER_SHARED_EXPONENT:
        return decode_shared_exponent(b, word, unsigned_bits);
    case RASTER_SRGB:
        return decode_srgb(b, in_place, excess);
    }
    return NULL;
}

/* The largest value times this rounds to exactly 1, at every size that a format has. */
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

static ir_instr *encode_signed(ir_builder *b, ir_instr *value, float low, float high, float scale)
{
    value = ir_select(b, ir_feq(b, value, value), raster_clamp(b, value, low, high), ir_f32(b, 0));
    /* The bias keeps the sum positive, and lies above the channel's bits. */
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
        return ir_ushr(b, encode_half(b, value), ir_i32(b, 15 - bits));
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

typedef struct clear_job {
    const raster_format *format;
    VkClearColorValue color;
    uint8_t *texel;
} clear_job;

/* Builds the encoding of a constant, and folds it. */
static bool encode_clear(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)error;
    const clear_job *job = context;
    ir_function *fn = ir_function_create(ir_module_create(a, scratch, IR_STAGE_KERNEL), "clear");
    ir_builder b = ir_builder_at_end(fn);
    ir_instr *values[4];
    for (unsigned c = 0; c < 4; c++)
        values[c] = ir_const_bits(&b, raster_value_type(job->format), job->color.uint32[c]);
    const ir_instr *texel = raster_encode(&b, job->format, values, 0xf, NULL);

    ir_value *results = arena_array(scratch, ir_value, fn->id_count);
    ir_foreach_instr (instr, ir_body(fn->root)) {
        ir_value sources[IR_MAX_COMPONENTS];
        for (unsigned i = 0; i < instr->source_count; i++) {
            const ir_instr *source = ir_source(instr, i);
            sources[i] = ir_is_const(source) ? *source->constant : results[source->id];
        }
        results[instr->id] = ir_eval(instr, sources);
    }
    size_t size = ir_type_bits(texel->type) / 8;
    for (unsigned i = 0; i < ir_type_count(texel->type); i++)
        memcpy(job->texel + i * size, &results[texel->id].bits[i], size);
    return true;
}

bool raster_encode_texel(VkFormat format, VkClearColorValue color, uint8_t *texel)
{
    arena a = {0};
    tw_error error;
    bool ok = ir_try(&a, encode_clear, &(clear_job){raster_format_get(format), color, texel}, &error);
    arena_free(&a);
    return ok;
}
