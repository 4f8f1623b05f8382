/* Makes sets of blocks from half-planes with bit arithmetic, and turns a set back into
 * quads. */
#include "raster/tile/blocks.h"

raster_blocks raster_blocks_on_side(int32_t constant, int32_t per_x, int32_t per_y)
{
    const raster_ivec4 columns = {0, 1, 2, 3}, bits = {1, 2, 4, 8};
    raster_ivec4 left = constant + per_x * RASTER_BLOCK_SIZE * columns;
    raster_ivec4 right = left + per_x * RASTER_BLOCK_SIZE * 4, halves[2] = {0};
#pragma GCC unroll 8
    for (int32_t row = 0; row < RASTER_BLOCKS_ACROSS; row++) {
        int32_t least = -per_y * RASTER_BLOCK_SIZE * row;
        raster_ivec4 in_row = ((left >= least) & bits) | ((right >= least) & bits << 4);
        halves[row / 4] |= in_row << row % 4 * RASTER_BLOCKS_ACROSS;
    }
    uint32_t top = (uint32_t)(halves[0][0] | halves[0][1] | halves[0][2] | halves[0][3]);
    uint32_t bottom = (uint32_t)(halves[1][0] | halves[1][1] | halves[1][2] | halves[1][3]);
    return (raster_blocks)bottom << 32 | top;
}

/* The order makes every four consecutive quads a 4x4 square, so that a wave's pixels lie close together.
 * That suits textures and divergent shaders best. */
raster_quad *raster_blocks_to_quads(raster_blocks blocks, raster_quad model, raster_quad *out)
{
    static const uint8_t order[RASTER_BLOCK_QUADS] = {0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15};
    const unsigned shift = 8 * offsetof(raster_quad, position);
    uint64_t record;
    model.position = 0;
    memcpy(&record, &model, sizeof record);
    for (; blocks; blocks &= blocks - 1) {
        uint64_t first = record | (uint64_t)raster_block_quad(raster_first_block(blocks), 0) << shift;
#pragma GCC unroll 16
        for (unsigned i = 0; i < RASTER_BLOCK_QUADS; i++)
            memcpy(out++, &(uint64_t){first + ((uint64_t)raster_block_quad(0, order[i]) << shift)},
                   sizeof *out);
    }
    return out;
}
