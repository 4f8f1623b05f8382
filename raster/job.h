#pragma once

#include "raster/batch.h"

/* Reduces a draw to a job, in the arena, with copies of all that the draw's structs hold. Its kernels may not
 * have been compiled yet. NULL if memory runs out. */
raster_job *raster_job_create(arena *a, raster_variants *depth_kernels, const raster_pass *pass,
                              const raster_draw *draw);
