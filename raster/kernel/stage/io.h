/* Code that moves vertices and patches to and from the memory between two stages. */
#pragma once

#include "raster/kernel/stage/builder.h"

#define raster_stage_param(b, type, field) raster_param(b, type, raster_stage_params, field)

/* These move all the builder's outputs that the shader's output layout has. `vertex` indexes `array`. An
 * output that the shader never writes is stored as zero. */
void raster_store_outputs(raster_builder *builder, ir_instr *array, ir_instr *vertex);
void raster_load_outputs(raster_builder *builder, ir_instr *array, ir_instr *vertex);

/* The replacement for a `load_io` or `store_io`, on element `index` of an array with that layout. The index
 * must be valid in inactive lanes too. */
ir_instr *raster_access_io(ir_builder *b, const ir_instr *access, raster_io_layout layout, ir_instr *array,
                           ir_instr *index);
/* The same for a `load_io` from a vertex of `primitive`, which the kernel finds through its `indices`. */
ir_instr *raster_load_primitive_input(raster_builder *builder, const ir_instr *load, ir_instr *primitive);
/* Element `index` of an array of i32 that the kernel only reads. */
ir_instr *raster_read_element(ir_builder *b, ir_instr *array, ir_instr *index);
