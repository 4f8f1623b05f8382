/* Block variants. The early-Z and fragment kernels take a list of quads, each with its position and
 * coverage. The block variant of such a kernel takes fully covered 8x8 blocks of one triangle instead, so
 * it reads no list and applies no coverage mask.
 *
 * The variant gives the same bits faster, but doubles the time to compile. So a fragment kernel gets its
 * variant only once it is hot, and has drawn enough blocks to repay that.
 */
#pragma once

#include "raster/draw/draw_state.h"

/* Gives `kernel` its block variant, not yet prepared, if that is now worthwhile. `kernel` may be NULL. It is
 * no error to go without. */
void raster_plan_block_variant(raster_kernel *kernel, const raster_draw_state *draw, unsigned register_lanes);

/* Returns the variant to run `blocks` with. If there is none, it counts the blocks towards one, and returns
 * NULL. Any thread may call it. */
const raster_kernel *raster_use_block_variant(raster_kernel *kernel, raster_blocks blocks);
