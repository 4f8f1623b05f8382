/* What a draw's state asks of its vertices and primitives. */
#pragma once

#include "raster/batch.h"

/* Fills in the job's fields and uniforms that concern geometry, and the zeroed key of its vertex kernel.
 * False if memory runs out. */
bool raster_plan_geometry(arena *a, const raster_draw *draw, raster_job *job, raster_vertex_key *key);
