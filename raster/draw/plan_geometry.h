/* What a draw's state asks of its vertices and primitives. */
#pragma once

#include "raster/draw/draw_state.h"

/* Fills in the job's fields and uniforms that the geometry state decides, and the zeroed key of its vertex
 * kernel. */
void raster_plan_geometry(const raster_draw *draw, raster_draw_state *job, raster_vertex_key *key);
/* Fills in the rest: where its indices and vertices come from. False if memory runs out. */
bool raster_plan_sources(arena *a, const raster_draw *draw, raster_draw_state *job);

/* Whether the draw is of many small instances, which then share chunks and waves. */
bool raster_mixes_instances(const raster_draw *draw);
