/* Printing the code of a shader's kernel, for `tilewave compile` and shader reports. */
#pragma once

#include "jit/jit.h"

/* Prints the kernel that an optimized shader of any stage becomes under ordinary state: vec4 attributes,
 * trilinear RGBA8 textures, and RGBA8 targets without blending. A module that is a kernel already is
 * printed as it is. */
bool raster_list_kernel(jit *j, const ir_module *shader, jit_listing listing, FILE *out, tw_error *error);
/* How many SIMD registers a wave of an optimized shader spans. */
unsigned raster_count_registers(const jit *j, const ir_module *shader);
