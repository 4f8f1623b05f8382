/* How the profile's GPU rounds a colour on its way into an image. Each function moves an f32 to a value that
 * texel.h, which rounds to nearest, then encodes as the GPU's bits. Under `portable`, and for a format that
 * a rule does not cover, it returns the value and emits nothing. */
#pragma once

#include "raster/kernel/texel.h"

/* A fragment shader's output, as the blender gets it. */
ir_instr *raster_round_output(ir_builder *b, const raster_format *format, ir_instr *value);
/* One channel of what the blender writes to a colour target. */
ir_instr *raster_round_target(ir_builder *b, const raster_format *format, ir_instr *value, unsigned channel);
/* One channel of what a shader stores to a storage image. */
ir_instr *raster_round_stored(ir_builder *b, const raster_format *format, ir_instr *value);
