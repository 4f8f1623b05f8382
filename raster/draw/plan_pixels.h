/* What a draw's state asks of its pixels: which kernels they meet, and what the queue may assume of those. */
#pragma once

#include "raster/draw/draw_state.h"

typedef struct raster_pixel_plan {
    bool tests_early, shades; /* whether there is a depth kernel, and a fragment kernel */
    raster_depth_key early;
    raster_fragment_key fragment;
} raster_pixel_plan;

/* Also fills in the job's fields and uniforms that concern pixels. The job must have its topology. */
void raster_plan_pixels(const raster_pass *pass, const raster_draw *draw, raster_draw_state *job,
                        raster_pixel_plan *plan);
