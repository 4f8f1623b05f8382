/* Culling a chunk's filled triangles, several at once. */
#pragma once

#include "raster/geometry/assemble.h"
#include "raster/geometry/bins.h"

/* A small triangle that is to be drawn, or any other triangle that may be. */
typedef struct raster_survivor {
    uint16_t primitive; /* in the assembly */
    uint16_t is_small;
    raster_tile_range tiles; /* that a small triangle's bounding box touches */
} raster_survivor;

/* Lists the survivors, and returns how many there are. It may overwrite RASTER_MAX_LANES more. */
typedef uint32_t raster_cull_function(const raster_draw_state *draw, const raster_vertex_params *shaded,
                                      raster_assembly *assembly, raster_survivor *survivors);
raster_cull_function raster_cull_4, raster_cull_8;
