/* The decoders of single 4x4 blocks, as the Khronos Data Format Specification defines them. Every bit pattern
 * decodes to something, so a decoder cannot fail. */
#pragma once

#include <string.h>

#include "base/util.h"

enum {
    RASTER_BLOCK_SIDE = 4,
    RASTER_BLOCK_TEXELS = RASTER_BLOCK_SIDE * RASTER_BLOCK_SIDE,
};

/* A block's texels, row after row, in one of the layouts that the decoders write. */
typedef union raster_block_texels {
    uint8_t rgba8[RASTER_BLOCK_TEXELS][4];
    uint16_t channels16[RASTER_BLOCK_TEXELS * 4]; /* 1, 2 or 4 to a texel */
} raster_block_texels;

/* The `traits` of a format: flags that tell apart the formats that share a decoder. */
enum {
    RASTER_BLOCK_SIGNED = 1,
    RASTER_BLOCK_TWO_CHANNELS = 2,
    RASTER_BLOCK_OPAQUE = 4, /* the format has no alpha, so any alpha in the output is 1 */
};

typedef void raster_block_decoder(const uint8_t *block, unsigned traits, raster_block_texels *out);

/* These write `rgba8`. */
raster_block_decoder raster_decode_bc1, raster_decode_bc2, raster_decode_bc3, raster_decode_bc7;
raster_block_decoder raster_decode_etc2, raster_decode_etc2_eac;
/* These write one or two normalized 16-bit channels for each texel. RGTC is BC4 and BC5. */
raster_block_decoder raster_decode_rgtc, raster_decode_eac;
/* This writes four half floats for each texel. */
raster_block_decoder raster_decode_bc6h;

/* Eight bytes as a little-endian number. */
static inline uint64_t raster_block_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Widens a value of 4 to 8 bits to 8 bits by bit replication, so that 0 stays 0 and the largest value becomes
 * 255. */
static inline uint8_t raster_widen_to_byte(unsigned value, unsigned bits)
{
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}
