/* Line stippling, which drops the samples that fall in the gaps of a pattern before anything tests or shades
 * them. */
#pragma once

#include "raster/tile/scan.h"

/* Packs the quads that still have coverage, and returns how many there are. */
uint32_t raster_stipple_quads(const raster_draw_state *draw, const raster_line *line,
                              const raster_tile_scissor *tile, raster_quad *quads, uint32_t count);
