/* What a draw or a dispatch binds, as its kernels see it. */
#pragma once

#include "raster/program/program.h"

/* Points `uniforms` at copies, in the arena, of the descriptor arrays and push constants that the program
 * uses. False if memory runs out. */
bool raster_bind(arena *a, const raster_program *program, const raster_descriptor_array *descriptors,
                 const uint8_t *push_constants, raster_uniforms *uniforms);
