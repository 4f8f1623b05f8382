/* Decodes BC1 to BC3 (S3TC) and BC4 and BC5 (RGTC).
 *
 * A block is one or two 64-bit words. A colour word has two RGB565 endpoints and then a 2-bit index for each
 * texel. A channel word has two 8-bit endpoints and then a 3-bit index for each texel. An index selects from
 * a ramp of values interpolated between the endpoints.
 *
 *   BC1   colour                     BC4   channel
 *   BC2   4-bit alphas, colour       BC5   channel, channel
 *   BC3   channel (alpha), colour
 */
#include "raster/transfer/compressed/decoders.h"

enum {
    COLOR_INDICES_SHIFT = 32,   /* where the indices start in a colour word */
    CHANNEL_INDICES_SHIFT = 16, /* and in a channel word */
};

/* What a colour word means when its first endpoint is not greater than its second. In BC1 that selects a ramp
 * of three colours and black. */
typedef enum black_mode {
    NO_BLACK,
    OPAQUE_BLACK,
    TRANSPARENT_BLACK,
} black_mode;

static void unpack_565(unsigned packed, uint8_t color[4])
{
    color[0] = raster_widen_to_byte(packed >> 11, 5);
    color[1] = raster_widen_to_byte(packed >> 5 & 63, 6);
    color[2] = raster_widen_to_byte(packed & 31, 5);
    color[3] = UINT8_MAX;
}

static void decode_colors(uint64_t word, black_mode black, raster_block_texels *out)
{
    unsigned first = word & UINT16_MAX, second = word >> 16 & UINT16_MAX;
    bool has_black = black != NO_BLACK && first <= second;
    uint8_t black_alpha = black == TRANSPARENT_BLACK ? 0 : UINT8_MAX;
    uint8_t ramp[4][4] = {[2] = {[3] = UINT8_MAX}, [3] = {[3] = has_black ? black_alpha : UINT8_MAX}};
    unpack_565(first, ramp[0]);
    unpack_565(second, ramp[1]);
    for (unsigned c = 0; c < 3; c++) {
        unsigned sum = ramp[0][c] + ramp[1][c];
        ramp[2][c] = has_black ? (sum + 1) / 2 : (sum + ramp[0][c] + 1) / 3;
        ramp[3][c] = has_black ? 0 : (sum + ramp[1][c] + 1) / 3;
    }
    for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++)
        memcpy(out->rgba8[i], ramp[word >> (COLOR_INDICES_SHIFT + 2 * i) & 3], sizeof ramp[0]);
}

static int rounded_quotient(int dividend, int divisor)
{
    return (dividend + (dividend < 0 ? -divisor : divisor) / 2) / divisor;
}

/* Decodes a channel word, scaled so that the integer `one` stands for 1.0. If the first endpoint is the
 * greater, the ramp has eight values. Otherwise it has six, followed by the least and the greatest value of
 * the format. Indices 0 and 1 are the endpoints themselves. */
static void decode_channel(uint64_t word, bool is_signed, int one, int values[RASTER_BLOCK_TEXELS])
{
    int top = is_signed ? INT8_MAX : UINT8_MAX, ends[2], ramp[8] = {[6] = is_signed ? -one : 0, [7] = one};
    for (unsigned i = 0; i < 2; i++)
        ends[i] =
            is_signed ? (int)sign_extend(word >> 8 * i & UINT8_MAX, 8) : (int)(word >> 8 * i & UINT8_MAX);
    int steps = ends[0] > ends[1] ? 7 : 5;
    for (int i = 0; i <= steps; i++) {
        int along = i == 0 ? 0 : i == 1 ? steps : i - 1;
        int sum = MAX(ends[0], -top) * (steps - along) + MAX(ends[1], -top) * along;
        ramp[i] = rounded_quotient(sum * one, top * steps);
    }
    for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++)
        values[i] = ramp[word >> (CHANNEL_INDICES_SHIFT + 3 * i) & 7];
}

void raster_decode_bc1(const uint8_t *block, unsigned traits, raster_block_texels *out)
{
    decode_colors(raster_block_word(block), traits & RASTER_BLOCK_OPAQUE ? OPAQUE_BLACK : TRANSPARENT_BLACK,
                  out);
}

void raster_decode_bc2(const uint8_t *block, unsigned traits, raster_block_texels *out)
{
    (void)traits;
    decode_colors(raster_block_word(block + 8), NO_BLACK, out);
    uint64_t alphas = raster_block_word(block);
    for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++)
        out->rgba8[i][3] = raster_widen_to_byte(alphas >> 4 * i & 15, 4);
}

void raster_decode_bc3(const uint8_t *block, unsigned traits, raster_block_texels *out)
{
    (void)traits;
    decode_colors(raster_block_word(block + 8), NO_BLACK, out);
    int alphas[RASTER_BLOCK_TEXELS];
    decode_channel(raster_block_word(block), /*is_signed=*/false, UINT8_MAX, alphas);
    for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++)
        out->rgba8[i][3] = (uint8_t)alphas[i];
}

void raster_decode_rgtc(const uint8_t *block, unsigned traits, raster_block_texels *out)
{
    bool is_signed = traits & RASTER_BLOCK_SIGNED;
    size_t channels = traits & RASTER_BLOCK_TWO_CHANNELS ? 2 : 1;
    for (size_t c = 0; c < channels; c++) {
        int values[RASTER_BLOCK_TEXELS];
        decode_channel(raster_block_word(block + 8 * c), is_signed, is_signed ? INT16_MAX : UINT16_MAX,
                       values);
        for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++)
            out->channels16[i * channels + c] = (uint16_t)values[i];
    }
}
