/* The traced pixel's tile starts an event for each triangle that covers the pixel. */
#pragma once

#include "raster/tile/quad_buffer.h"

/* `x` and `y` are the tile's first pixel. */
bool raster_is_traced_tile(const raster_draw_state *draw, int32_t x, int32_t y);
/* For the triangle that has just been scanned into `count` records, which the buffer has not yet counted. */
void raster_trace_triangle(raster_quad_buffer *buffer, const raster_draw_state *draw, uint32_t count);
