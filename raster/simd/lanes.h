/* The names that one build of this folder gives its stages. lanes.h says what they do. */
#pragma once

#include "raster/simd/simd.h"

#ifndef RASTER_LANES
#define RASTER_LANES 4
#endif

#define LANES_PASTE(name, lanes) raster_##name##_##lanes
#define LANES_EXPAND(name, lanes) LANES_PASTE(name, lanes)
#define LANES_NAME(name) LANES_EXPAND(name, RASTER_LANES)

void LANES_NAME(share_vertices)(raster_assembly *assembly, uint32_t count, uint32_t base);
uint32_t LANES_NAME(cull)(const raster_draw_state *job, const raster_vertex_params *shaded,
                          raster_assembly *assembly, raster_survivor *survivors);
uint32_t LANES_NAME(scan)(const raster_draw_state *job, const raster_tile_scissor *window,
                          raster_small_group *group, raster_triangle *triangles, uint32_t first,
                          raster_quad *quads);
