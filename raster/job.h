#pragma once

#include "raster/batch.h"

/* Reduces a draw to a job, in the arena, with copies of all that the draw's structs hold. Its kernels may not
 * have been compiled yet. NULL if memory runs out. */
raster_job *raster_job_create(arena *a, raster_variants *depth_kernels, const raster_pass *pass,
                              const raster_draw *draw);

/* A copy of a program's descriptors, in the arena, where each has a view and a sampler. NULL if memory runs
 * out. */
raster_descriptor *raster_complete_descriptors(arena *a, const raster_program *program,
                                               const raster_descriptor *bound);
/* The kernel for such descriptors, which may not have been compiled yet. NULL if memory runs out. */
raster_kernel *raster_find_compute_kernel(raster_program *program, const raster_descriptor *descriptors);
