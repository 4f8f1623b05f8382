#pragma once

#include "raster/draw/draw_state.h"

/* Reduces a draw to a job, in the arena, with copies of all that the draw's structs hold. Its kernels may not
 * have been compiled yet. NULL if memory runs out. */
raster_draw_state *raster_plan_draw(arena *a, raster_variants *depth_kernels, const raster_pass *pass,
                                    const raster_draw *draw);

/* The same for a draw that repeats the state of `last`, which saves planning it. */
raster_draw_state *raster_repeat_draw(arena *a, const raster_draw_state *last, const raster_draw *draw);
/* Whether it does. `last` is the job of the pass's previous draw, or NULL. */
bool raster_is_repeated_draw(const raster_draw_state *last, const raster_draw *draw);
