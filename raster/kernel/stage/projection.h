/* The end of the last pre-rasterization stage: from a vertex's outputs to what the rasterizer needs of it. */
#pragma once

#include "raster/kernel/stage/builder.h"

/* Fills the arrays of raster_vertex_params from the builder's outputs, for the wave that starts at the vertex
 * `first`. */
void raster_project_vertices(raster_builder *builder, ir_instr *first);
/* That wave's elements of an array that has an i32 for each vertex. */
ir_instr *raster_load_for_vertices(ir_builder *b, ir_instr *first, ir_instr *array);
