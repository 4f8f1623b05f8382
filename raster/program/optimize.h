/* From SPIR-V to an optimized shader, by way of the disk cache. Call these in ir_try. They return NULL on
 * failure. */
#pragma once

#include "raster/program/compiler.h"

/* Reads a shader under the compiler's profile. Unless `check` is NULL, the shader gets the sanitizer's
 * checks. */
ir_module *raster_optimize_spirv(arena *a, arena *scratch, const raster_compiler *compiler,
                                 const ir_spirv_source *source, check_context *check,
                                 ir_observations *observations, tw_error *error);
/* Takes a module that has been through pass_prepare, and returns it. */
ir_module *raster_optimize_module(const raster_compiler *compiler, ir_module *module, tw_error *error);
