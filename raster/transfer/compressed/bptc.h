/* What BC6H and BC7, the two BPTC formats, share: a bit reader, the partitions of a block into subsets, and
 * interpolation between endpoints. */
#pragma once

#include "raster/transfer/compressed/decoders.h"

/* The bits that are still to be read, lowest first. */
typedef __uint128_t raster_bptc_bits;

static inline raster_bptc_bits raster_bptc_open(const uint8_t *block)
{
    return (raster_bptc_bits)raster_block_word(block + 8) << 64 | raster_block_word(block);
}

/* Removes and returns the next `count` bits, at most 16. */
static inline unsigned raster_bptc_take(raster_bptc_bits *bits, unsigned count)
{
    unsigned value = (unsigned)*bits & ((1u << count) - 1);
    *bits >>= count;
    return value;
}

typedef struct raster_bptc_partition {
    uint8_t subsets[RASTER_BLOCK_TEXELS]; /* each texel's subset */
    uint16_t anchors; /* a bit for each anchor texel, whose index is stored without its top bit */
} raster_bptc_partition;

/* One of the specification's partitions into 1 to 3 subsets. `number` is below 64. */
raster_bptc_partition raster_bptc_find_partition(unsigned subset_count, unsigned number);

/* Reads an index of 2 to 4 bits for each texel, and converts it to the weight of the second endpoint, out of
 * 64. */
void raster_bptc_take_weights(raster_bptc_bits *bits, unsigned index_bits, unsigned anchors,
                              uint8_t weights[RASTER_BLOCK_TEXELS]);

static inline int raster_bptc_mix(int first, int second, int weight)
{
    return (first * (64 - weight) + second * weight + 32) >> 6;
}
