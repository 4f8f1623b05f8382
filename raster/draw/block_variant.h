/* When a depth or fragment kernel gets its twin for whole blocks.
 *
 * The twin gives the same bits sooner, but costs as much again to compile. So it waits until the kernel has
 * met enough blocks to repay that, unless it is small and the draw looks set to fill a large target.
 */
#pragma once

#include "raster/draw/draw_state.h"

/* Makes the twin if it is due, and returns it; it may not have been compiled yet. `kernel` may be NULL, and
 * is one of `variants` otherwise. NULL if there is no twin, which is no error. */
raster_kernel *raster_plan_block_variant(raster_variants *variants, raster_kernel *kernel,
                                         const raster_draw_state *job, uint32_t vertex_count);

/* The twin to run `blocks` with. If there is none, they count towards it. Any thread may call it. */
const raster_kernel *raster_use_block_variant(raster_kernel *kernel, raster_blocks blocks);
