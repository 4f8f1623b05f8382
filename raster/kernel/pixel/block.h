/* The loops of a kernel's block variant, which draws whole 8x8 blocks of one triangle instead of a list of
 * quads. */
#pragma once

#include "raster/kernel/pixel/pixel.h"

typedef struct raster_block_loop {
    ir_instr *remaining;    /* a variable: the raster_blocks that are still to be drawn */
    ir_instr *block;        /* the current block's index in the tile */
    ir_instr *loop;         /* the loop over blocks */
    ir_instr *column, *row; /* of the wave's first quad in the block, in quads */
    unsigned across, down;  /* the size of a wave, in quads */
} raster_block_loop;

/* Opens the loops over every wave of the kernel's `blocks`, and returns the current wave's pixels. `width` is
 * at most RASTER_BLOCK_PIXELS. raster_end_blocks closes the loops. */
raster_pixels raster_begin_blocks(ir_builder *b, unsigned width, raster_sample_pattern pattern,
                                  raster_block_loop *loops);
void raster_end_blocks(ir_builder *b, const raster_block_loop *loops);
