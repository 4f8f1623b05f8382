/* The part of a draw's plan that concerns the stages between the vertex shader and the rasterizer. */
#pragma once

#include "raster/draw/draw_state.h"

/* Whether the draw needs a raster_stage_plan. */
bool raster_needs_stages(const raster_draw *draw);
/* Whether the work before rasterization has effects of its own, and so must run even if nothing is drawn. */
bool raster_geometry_has_effects(const raster_draw *draw);

/* How the draw takes its input primitives, and how many vertices those that it rasterizes have. */
raster_topology raster_input_shape(const raster_draw *draw);
unsigned raster_rasterized_size(const raster_draw *draw);

/* Plans all but `viewports` and `viewports_overlap`. `uniforms` are the draw's. NULL if memory runs out. */
raster_stage_plan *raster_plan_stages(arena *a, const raster_pass *pass, const raster_draw *draw,
                                      const raster_uniforms *uniforms);
