/* The blend modes of image editors, from VK_EXT_blend_operation_advanced. */
#pragma once

#include "raster/kernel/idioms.h"
#include "raster/kernel/pixel_key.h"

void raster_blend_advanced(ir_builder *b, raster_blend_equation equation, ir_instr *const source[4],
                           ir_instr *const destination[4], ir_instr *result[4]);
