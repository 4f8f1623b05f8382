/* What BC6H and BC7 share: a stream of bits, the split of a block into subsets, and interpolation. */
#pragma once

#include "raster/transfer/compressed/decoders.h"

/* The bits that are still to be read, lowest first. */
typedef __uint128_t raster_bptc_bits;

static inline raster_bptc_bits raster_bptc_open(const uint8_t *block)
{
    return (raster_bptc_bits)raster_block_word(block + 8) << 64 | raster_block_word(block);
}

/* At most 16 bits. */
static inline unsigned raster_bptc_take(raster_bptc_bits *bits, unsigned count)
{
    unsigned value = (unsigned)*bits & ((1u << count) - 1);
    *bits >>= count;
    return value;
}

typedef struct raster_bptc_partition {
    uint8_t subsets[RASTER_BLOCK_TEXELS]; /* by texel */
    uint16_t anchors;                     /* a bit for each texel whose index lacks its top bit */
} raster_bptc_partition;

/* `number` is below 64. */
raster_bptc_partition raster_bptc_find_partition(unsigned subset_count, unsigned number);

/* Reads an index of 2 to 4 bits for each texel, and gives the weights of their second endpoints. */
void raster_bptc_take_weights(raster_bptc_bits *bits, unsigned index_bits, unsigned anchors,
                              uint8_t weights[RASTER_BLOCK_TEXELS]);

static inline int raster_bptc_mix(int first, int second, int weight)
{
    return (first * (64 - weight) + second * weight + 32) >> 6;
}
