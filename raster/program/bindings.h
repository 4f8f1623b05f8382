/* What a draw or a dispatch binds, as its kernels see it. */
#pragma once

#include "raster/program/program.h"

/* Gives `uniforms` the program's descriptors and push constants, with copies in the arena whose size depends
 * on the program alone. False if memory runs out. */
bool raster_bind(arena *a, const raster_program *program, const raster_descriptor_array *descriptors,
                 const uint8_t *push_constants, raster_uniforms *uniforms);
