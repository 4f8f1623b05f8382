/* Sets of a tile's 8x8 blocks. A tile has 64 blocks, so a set is one 64-bit word, with a byte for each
 * row. Most of what a large triangle covers is whole blocks, which in this form need no list of quads and
 * no coverage masks. */
#pragma once

#include "raster/draw/draw_state.h"

static inline unsigned raster_first_block(raster_blocks blocks)
{
    return (unsigned)__builtin_ctzll(blocks);
}

/* In the tile's coordinates. */
static inline raster_box raster_box_of_block(unsigned block)
{
    int32_t x = (int32_t)(block % RASTER_BLOCKS_ACROSS * RASTER_BLOCK_SIZE);
    int32_t y = (int32_t)(block / RASTER_BLOCKS_ACROSS * RASTER_BLOCK_SIZE);
    return (raster_box){x, y, x + RASTER_BLOCK_SIZE - 1, y + RASTER_BLOCK_SIZE - 1};
}

/* The position of one of a block's quads, which are counted row by row. */
static inline unsigned raster_block_quad(unsigned block, unsigned quad)
{
    const unsigned side = RASTER_BLOCK_SIZE / 2;
    return (block / RASTER_BLOCKS_ACROSS * side + quad / side) << RASTER_TILE_ROW_SHIFT |
           (block % RASTER_BLOCKS_ACROSS * side + quad % side);
}

_Static_assert(RASTER_BLOCKS_ACROSS == 8, "a row of blocks is a byte");

/* The first column and row are included, and the end ones are not. */
static inline raster_blocks raster_block_rectangle(int32_t first_column, int32_t first_row,
                                                   int32_t end_column, int32_t end_row)
{
    uint64_t columns = bit_mask(end_column) & ~bit_mask(first_column);
    uint64_t rows = bit_mask(end_row * RASTER_BLOCKS_ACROSS) & ~bit_mask(first_row * RASTER_BLOCKS_ACROSS);
    const uint64_t first_column_of_every_row = 0x0101010101010101;
    return columns * first_column_of_every_row & rows;
}

/* The blocks that have a pixel in `box`, and those that lie wholly inside it. The box is in the tile's
 * coordinates, and is not empty. */

static inline raster_blocks raster_blocks_touching(raster_box box)
{
    const int32_t size = RASTER_BLOCK_SIZE;
    return raster_block_rectangle(box.left / size, box.top / size, box.right / size + 1,
                                  box.bottom / size + 1);
}

static inline raster_blocks raster_blocks_within(raster_box box)
{
    const int32_t size = RASTER_BLOCK_SIZE;
    return raster_block_rectangle((box.left + size - 1) / size, (box.top + size - 1) / size,
                                  (box.right + 1) / size, (box.bottom + 1) / size);
}

/* The blocks whose first pixel has constant + per_x * x + per_y * y >= 0. The sum must fit in 32 bits. */
raster_blocks raster_blocks_on_side(int32_t constant, int32_t per_x, int32_t per_y);

/* Writes a copy of `model` for each quad of the blocks, with its position, and returns their end. */
raster_quad *raster_blocks_to_quads(raster_blocks blocks, raster_quad model, raster_quad *out);
