/* The loops of a kernel that takes whole blocks of one triangle. */
#pragma once

#include "raster/kernel/pixel/pixel.h"

typedef struct raster_block_walk {
    ir_instr *left;  /* a variable: the blocks that are still to do */
    ir_instr *block; /* the number of the one at hand */
    ir_instr *loop, *column, *row;
    unsigned across, down; /* the quads of a wave */
} raster_block_walk;

/* Opens a loop over the waves of the kernel's blocks, and returns a wave's pixels. `width` is at most a
 * block's pixels. */
raster_pixels raster_begin_blocks(ir_builder *b, unsigned width, bool is_multisampled,
                                  raster_block_walk *walk);
void raster_end_blocks(ir_builder *b, const raster_block_walk *walk);
