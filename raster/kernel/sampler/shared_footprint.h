/* A fast path of bilinear filtering, for waves whose lanes read adjacent texels, as in a blur or another
 * full-screen pass. It gives the same bits as the general filter. */
#pragma once

#include "raster/kernel/sampler/texture.h"

/* Whether the fast path is possible and worthwhile for this texture. This is decided as the kernel is
 * built. */
bool raster_can_share_footprint(const raster_texture *t);

/* Broadcasts the value that the wave's first lane has. */
ir_instr *raster_from_first_lane(ir_builder *b, ir_instr *value);
/* Emits the test of whether a wave can take the fast path. Every lane must be active and away from the
 * image's edges, and must be exactly as many texels from the first lane as it is places from it in the lane
 * grid. All the lanes then have the same weights. `positions` are from raster_filter_position. */
ir_instr *raster_fits_shared_footprint(const raster_texture *t, ir_instr *const positions[2],
                                       ir_instr *is_at_edge);
/* Emits the fast path, for a wave that has passed that test. `offset` is the byte offset of the first lane's
 * top left texel. */
void raster_filter_shared_footprint(const raster_texture *t, ir_instr *offset, ir_instr *row_pitch,
                                    ir_instr *const weights[4], ir_instr *channels[4]);
