/* Clipping to the viewport's sides. No polygon is cut there: a sample that lies outside is just not covered.
 */
#pragma once

#include "raster/draw/draw_state.h"

/* Sets the job's `viewport` and `splits_pixels`, and returns the pixels that have a sample inside. */
raster_box raster_plan_viewport_sides(const raster_state *state, raster_draw_state *job);

/* For a job that splits pixels: takes the samples outside its viewport from the quads of the tile whose first
 * pixel is (x, y). Packs the quads that are left, and returns their end. */
raster_quad *raster_trim_to_viewport(const raster_draw_state *job, int32_t x, int32_t y, raster_quad *quads,
                                     const raster_quad *end);
