/* Decodes BC7 (BPTC). A block has one of eight modes, whose number is the position of its lowest set bit. The
 * mode splits the texels into one to three subsets, each with a pair of RGBA endpoints, and each texel has an
 * index that interpolates between the endpoints of its subset. Modes 4 and 5 have separate indices for colour
 * and alpha, and a "rotation" that can swap alpha with one colour channel. */
#include "raster/transfer/compressed/bptc.h"

enum {
    ALPHA = 3,
    MAX_SUBSETS = 3,
};

/* The layout of a mode. `subsets` is a count. The other fields are sizes in bits, in the order in which a
 * block stores them. */
typedef struct block_mode {
    uint8_t subsets, partition, rotation, index_selection;
    uint8_t color, alpha; /* for each channel of an endpoint */
    uint8_t endpoint_low,
        subset_low; /* the P-bit: a lowest bit for all channels of an endpoint or a subset */
    uint8_t index, second_index;
} block_mode;

/* clang-format off */
static const block_mode modes[8] = {
    {3, 4, 0, 0,   4, 0,   1, 0,   3, 0},
    {2, 6, 0, 0,   6, 0,   0, 1,   3, 0},
    {3, 6, 0, 0,   5, 0,   0, 0,   2, 0},
    {2, 6, 0, 0,   7, 0,   1, 0,   2, 0},
    {1, 0, 2, 1,   5, 6,   0, 0,   2, 3},
    {1, 0, 2, 0,   7, 8,   0, 0,   2, 2},
    {1, 0, 0, 0,   7, 7,   1, 0,   4, 0},
    {2, 6, 0, 0,   5, 5,   1, 0,   2, 0},
};
/* clang-format on */

static void take_endpoints(raster_bptc_bits *bits, const block_mode *mode, uint8_t ends[2 * MAX_SUBSETS][4])
{
    unsigned count = 2 * mode->subsets, low_bits = mode->endpoint_low | mode->subset_low, low = 0;
    const uint8_t sizes[4] = {mode->color, mode->color, mode->color, mode->alpha};
    for (unsigned c = 0; c < 4; c++) {
        for (unsigned e = 0; e < count; e++)
            ends[e][c] = raster_bptc_take(bits, sizes[c]);
    }
    for (unsigned e = 0; e < count; e++) {
        if (mode->endpoint_low || e % 2 == 0)
            low = raster_bptc_take(bits, low_bits);
        for (unsigned c = 0; c < 4; c++) {
            ends[e][c] = sizes[c] ? raster_widen_to_byte(ends[e][c] << low_bits | low, sizes[c] + low_bits)
                                  : UINT8_MAX;
        }
    }
}

void raster_decode_bc7(const uint8_t *block, unsigned traits, raster_block_texels *out)
{
    (void)traits;
    if (!block[0]) { /* a reserved mode, which decodes to transparent black */
        memset(out->rgba8, 0, sizeof out->rgba8);
        return;
    }
    unsigned number = __builtin_ctz(block[0]);
    const block_mode *mode = &modes[number];
    raster_bptc_bits bits = raster_bptc_open(block) >> (number + 1);
    raster_bptc_partition partition =
        raster_bptc_find_partition(mode->subsets, raster_bptc_take(&bits, mode->partition));
    /* Rotations 1 to 3 swap alpha with red, green or blue. Rotation 0 swaps it with itself. */
    unsigned trades_with_alpha = (raster_bptc_take(&bits, mode->rotation) + ALPHA) % 4;
    unsigned color_set = raster_bptc_take(&bits, mode->index_selection);
    unsigned alpha_set = mode->second_index && !color_set;

    uint8_t ends[2 * MAX_SUBSETS][4] = {0}, weights[2][RASTER_BLOCK_TEXELS] = {0};
    take_endpoints(&bits, mode, ends);
    raster_bptc_take_weights(&bits, mode->index, partition.anchors, weights[0]);
    if (mode->second_index)
        raster_bptc_take_weights(&bits, mode->second_index, partition.anchors, weights[1]);

    for (unsigned i = 0; i < RASTER_BLOCK_TEXELS; i++) {
        unsigned first = 2 * partition.subsets[i];
        uint8_t *texel = out->rgba8[i];
        for (unsigned c = 0; c < ALPHA; c++)
            texel[c] = raster_bptc_mix(ends[first][c], ends[first + 1][c], weights[color_set][i]);
        texel[ALPHA] = trades_with_alpha == ALPHA ? 0 : texel[trades_with_alpha];
        texel[trades_with_alpha] =
            raster_bptc_mix(ends[first][ALPHA], ends[first + 1][ALPHA], weights[alpha_set][i]);
    }
}
