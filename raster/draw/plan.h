#pragma once

#include "raster/batch.h"

/* Reduces a draw to a job, in the arena, with copies of all that the draw's structs hold. Its kernels may not
 * have been compiled yet. NULL if memory runs out. */
raster_job *raster_job_create(arena *a, raster_variants *depth_kernels, const raster_pass *pass,
                              const raster_draw *draw);

/* The same for a draw that repeats the state of `last`, which saves planning it. */
raster_job *raster_job_repeat(arena *a, const raster_job *last, const raster_draw *draw);
/* Whether it does. `last` is the job of the pass's previous draw, or NULL. */
bool raster_job_is_repeated(const raster_job *last, const raster_draw *draw);
