/* Lowers a shader's accesses to push constants, buffers and images into plain loads, stores and
 * arithmetic. */
#pragma once

#include "raster/kernel/stage/builder.h"

/* Emits the replacement for a `load_push`, or for a buffer or image op. The op's `resource` sources must not
 * have been replaced yet. Returns the op's value, or NULL if it has none. */
ir_instr *raster_build_access(raster_builder *builder, const ir_instr *instr);

/* Emits the replacement for a `resource` op: the address of its raster_descriptor. The array index is
 * clamped, so the address is valid even in inactive lanes. */
ir_instr *raster_descriptor_address(raster_builder *builder, const ir_instr *resource);
