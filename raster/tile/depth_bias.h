/* Depth bias. */
#pragma once

#include "raster/draw/draw_state.h"

static inline bool raster_has_depth_bias(const raster_draw_state *job)
{
    return job->bias_constant != 0 || job->bias_slope != 0;
}

/* Moves the depth plane of a triangle that has been set up from `corners`. `piece` may be NULL. */
void raster_bias_depth(const raster_draw_state *job, const raster_screen_vertex *const corners[3],
                       const raster_clipped_triangle *piece, raster_triangle *triangle);
