/* A shader's accesses to its push constants, buffers and images, as plain IR. */
#pragma once

#include "raster/kernel/stage/builder.h"

/* Emits what stands for a `load_push`, or for an op on descriptors that are not replaced yet. Returns its
 * value, or NULL for an op that has none. */
ir_instr *raster_build_access(raster_builder *builder, const ir_instr *instr);

/* What stands for a `resource`: the address of a raster_descriptor. It is one in inactive lanes too. */
ir_instr *raster_descriptor_address(raster_builder *builder, const ir_instr *resource);
