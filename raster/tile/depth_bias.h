/* Depth bias (polygon offset). */
#pragma once

#include "raster/geometry/chunk.h"

static inline bool raster_has_depth_bias(const raster_draw_state *draw)
{
    return draw->bias_constant != 0 || draw->bias_slope != 0;
}

/* Moves the depth plane of a triangle that has been set up from `vertices`. `clipped` is one of those, or
 * NULL for a triangle that is drawn from its own vertices. */
void raster_bias_depth(const raster_draw_state *draw, const raster_screen_vertex *const vertices[3],
                       const raster_clipped_vertex *clipped, raster_triangle *triangle);
