/* Clipping to the viewport's sides. No polygon is cut there. Instead, the samples outside are left
 * uncovered, as by a scissor that has subpixel precision. */
#pragma once

#include "raster/draw/draw_state.h"

/* Sets the draw's `viewport` and `viewport_splits_pixels`, and returns the pixels that have a sample
 * inside. */
raster_box raster_plan_viewport_sides(const raster_fixed_state *state, raster_draw_state *draw);

/* For a draw whose viewport splits pixels: clears the coverage of the samples outside the viewport. The
 * quads are in the tile whose first pixel is (x, y). Packs the quads that still have coverage, and returns
 * their end. */
raster_quad *raster_trim_to_viewport(const raster_draw_state *draw, int32_t x, int32_t y, raster_quad *quads,
                                     const raster_quad *end);
