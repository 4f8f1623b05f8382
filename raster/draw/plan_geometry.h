/* The part of a draw's plan that concerns its vertices and primitives. */
#pragma once

#include "raster/draw/draw_state.h"

/* Plans where the draw's indices and vertex attributes come from. False if memory runs out. */
bool raster_plan_vertex_input(arena *a, const raster_draw *draw, raster_draw_state *planned);
/* Plans assembly, clipping, the viewport and culling, and fills in the key of the kernel that projects the
 * vertices. `area` is the render area, and the plan's `viewport_index` must be set. */
void raster_plan_geometry(const raster_draw *draw, raster_box area, raster_draw_state *planned,
                          raster_vertex_key *key);

/* Fills in the part of the vertex kernel's key that concerns vertex fetch. */
void raster_plan_attributes(const raster_draw *draw, raster_vertex_key *key);

/* Whether the draw has many small instances, which then share chunks and waves. */
bool raster_mixes_instances(const raster_draw *draw);
