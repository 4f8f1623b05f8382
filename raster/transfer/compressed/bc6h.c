/* Decodes BC6H (BPTC float), which holds HDR colours. A block has one or two subsets of texels, each with a
 * pair of RGB endpoints. The endpoints are widened to 16-bit integers and interpolated as integers, and the
 * result is rescaled and used as the bits of a half float. Each of the 14 modes scatters the endpoints' bits
 * in its own order, which the table below lists. */
#include <stdlib.h>

#include "raster/transfer/compressed/bptc.h"

/* The fields of a block: the channels of its four endpoints. END marks the end of a list of bit ranges. */
/* clang-format off */
enum { END, R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, FIELD_COUNT };
/* clang-format on */

enum {
    HALF_ONE = 0x3c00,
    HALF_SIGN = 0x8000,
};

/* Consecutive bits of the block that belong to one field. They are the field's bits from `first` to `last`,
 * which may be in falling order. */
typedef struct bit_range {
    uint8_t field, last, first;
} bit_range;

typedef struct block_mode {
    uint8_t subsets; /* 0 for a reserved mode */
    uint8_t endpoint_bits;
    uint8_t delta_bits[3]; /* 0 unless the later endpoints are differences from the first */
    bit_range ranges[24];
} block_mode;

/* Indexed by the block's mode bits, of which there are five if bit 1 is set, and otherwise two. */
/* clang-format off */
static const block_mode modes[32] = {
    [0] = {2, 10, {5, 5, 5}, {
        {G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0}, {G3, 4, 4},
        {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0},
        {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [1] = {2, 7, {6, 6, 6}, {
        {G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 6, 0}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 6, 0},
        {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 6, 0}, {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 5, 0},
        {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [2] = {2, 11, {5, 4, 4}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 4, 0}, {R0, 10, 10}, {G2, 3, 0}, {G1, 3, 0}, {G0, 10, 10},
        {B3, 0, 0}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2},
        {R3, 4, 0}, {B3, 3, 3}}},
    [6] = {2, 11, {4, 5, 4}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0},
        {G0, 10, 10}, {G3, 3, 0}, {B1, 3, 0}, {B0, 10, 10}, {B3, 1, 1}, {B2, 3, 0}, {R2, 3, 0}, {B3, 0, 0},
        {B3, 2, 2}, {R3, 3, 0}, {G2, 4, 4}, {B3, 3, 3}}},
    [10] = {2, 11, {4, 4, 5}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 10}, {B2, 4, 4}, {G2, 3, 0}, {G1, 3, 0},
        {G0, 10, 10}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B0, 10, 10}, {B2, 3, 0}, {R2, 3, 0}, {B3, 1, 1},
        {B3, 2, 2}, {R3, 3, 0}, {B3, 4, 4}, {B3, 3, 3}}},
    [14] = {2, 9, {5, 5, 5}, {
        {R0, 8, 0}, {B2, 4, 4}, {G0, 8, 0}, {G2, 4, 4}, {B0, 8, 0}, {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4},
        {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1}, {B2, 3, 0}, {R2, 4, 0},
        {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [18] = {2, 8, {6, 5, 5}, {
        {R0, 7, 0}, {G3, 4, 4}, {B2, 4, 4}, {G0, 7, 0}, {B3, 2, 2}, {G2, 4, 4}, {B0, 7, 0}, {B3, 3, 3},
        {B3, 4, 4}, {R1, 5, 0}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
        {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [22] = {2, 8, {5, 6, 5}, {
        {R0, 7, 0}, {B3, 0, 0}, {B2, 4, 4}, {G0, 7, 0}, {G2, 5, 5}, {G2, 4, 4}, {B0, 7, 0}, {G3, 5, 5},
        {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 4, 0}, {B3, 1, 1},
        {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [26] = {2, 8, {5, 5, 6}, {
        {R0, 7, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 7, 0}, {B2, 5, 5}, {G2, 4, 4}, {B0, 7, 0}, {B3, 5, 5},
        {B3, 4, 4}, {R1, 4, 0}, {G3, 4, 4}, {G2, 3, 0}, {G1, 4, 0}, {B3, 0, 0}, {G3, 3, 0}, {B1, 5, 0},
        {B2, 3, 0}, {R2, 4, 0}, {B3, 2, 2}, {R3, 4, 0}, {B3, 3, 3}}},
    [30] = {2, 6, {0}, {
        {R0, 5, 0}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 5, 0}, {G2, 5, 5}, {B2, 5, 5},
        {B3, 2, 2}, {G2, 4, 4}, {B0, 5, 0}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 5, 0},
        {G2, 3, 0}, {G1, 5, 0}, {G3, 3, 0}, {B1, 5, 0}, {B2, 3, 0}, {R2, 5, 0}, {R3, 5, 0}}},
    [3] = {1, 10, {0}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 9, 0}, {G1, 9, 0}, {B1, 9, 0}}},
    [7] = {1, 11, {9, 9, 9}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 8, 0}, {R0, 10, 10}, {G1, 8, 0}, {G0, 10, 10}, {B1, 8, 0},
        {B0, 10, 10}}},
    [11] = {1, 12, {8, 8, 8}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 7, 0}, {R0, 10, 11}, {G1, 7, 0}, {G0, 10, 11}, {B1, 7, 0},
        {B0, 10, 11}}},
    [15] = {1, 16, {4, 4, 4}, {
        {R0, 9, 0}, {G0, 9, 0}, {B0, 9, 0}, {R1, 3, 0}, {R0, 10, 15}, {G1, 3, 0}, {G0, 10, 15}, {B1, 3, 0},
        {B0, 10, 15}}},
};
/* clang-format on */

static void take_fields(raster_bptc_bits *bits, const block_mode *mode, unsigned fields[FIELD_COUNT])
{
    for (const bit_range *r = mode->ranges; r->field != END; r++) {
        if (r->first <= r->last)
            fields[r->field] |= raster_bptc_take(bits, r->last - r->first + 1) << r->first;
        else {
            for (unsigned bit = r->first; bit >= r->last; bit--)
                fields[r->field] |= raster_bptc_take(bits, 1) << bit;
        }
    }
}

/* Scales a magnitude from `bits` to `wide_bits`, so that 0 stays 0 and the largest value stays the
 * largest. */
static int unquantize(int magnitude, unsigned bits, unsigned wide_bits)
{
    if (bits >= wide_bits || !magnitude)
        return magnitude;
    if (magnitude >= (1 << bits) - 1)
        return (1 << wide_bits) - 1;
    return (2 * magnitude + 1) << (wide_bits - bits - 1);
}

static int find_endpoint(const block_mode *mode, const unsigned fields[FIELD_COUNT], unsigned endpoint,
                         unsigned channel, bool is_signed)
{
    unsigned bits = mode->endpoint_bits, value = fields[R0 + 3 * endpoint + channel];
    if (endpoint && mode->delta_bits[channel])
        value = (fields[R0 + channel] + sign_extend(value, mode->delta_bits[channel])) & bit_mask(bits);
    if (!is_signed)
        return unquantize((int)value, bits, 16);
    int number = (int)sign_extend(value, bits), magnitude = unquantize(abs(number), bits - 1, 15);
    return number < 0 ? -magnitude : magnitude;
}

/* Scales by 31/64, or by 31/32 if signed, so that the top of the range becomes 0x7bff, the largest finite
 * half float. */
static uint16_t to_half(int value, bool is_signed)
{
    return (uint16_t)((value < 0 ? HALF_SIGN : 0) | abs(value) * 31 >> (is_signed ? 5 : 6));
}

void raster_decode_bc6h(const uint8_t *block, unsigned traits, raster_block_texels *out)
{
    bool is_signed = traits & RASTER_BLOCK_SIGNED;
    raster_bptc_bits bits = raster_bptc_open(block);
    const block_mode *mode = &modes[raster_bptc_take(&bits, block[0] & 2 ? 5 : 2)];
    *out = (raster_block_texels){.channels16 = {0}};
    for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++)
        out->channels16[4 * i + 3] = HALF_ONE;
    if (!mode->subsets)
        return;

    unsigned fields[FIELD_COUNT] = {0};
    take_fields(&bits, mode, fields);
    bool is_split = mode->subsets == 2;
    raster_bptc_partition partition =
        raster_bptc_find_partition(mode->subsets, raster_bptc_take(&bits, is_split ? 5 : 0));
    uint8_t weights[RASTER_BLOCK_TEXELS];
    raster_bptc_take_weights(&bits, is_split ? 3 : 4, partition.anchors, weights);
    for (unsigned c = 0; c < 3; c++) {
        int ends[2][2];
        for (unsigned e = 0; e < 4; e++)
            ends[e / 2][e % 2] = find_endpoint(mode, fields, e, c, is_signed);
        for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++) {
            const int *pair = ends[partition.subsets[i]];
            out->channels16[4 * i + c] = to_half(raster_bptc_mix(pair[0], pair[1], weights[i]), is_signed);
        }
    }
}
