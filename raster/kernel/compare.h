/* Vulkan's comparison operators, for the depth and stencil tests and for depth-compare samplers. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "ir/builder.h"

/* Emits the bool `x op y`. The operands are both f32, or both i32 and not negative. */
ir_instr *raster_compare(ir_builder *b, VkCompareOp op, ir_instr *x, ir_instr *y);
