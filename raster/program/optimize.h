/* From SPIR-V to an optimized shader, by way of the disk cache. Call these in ir_try. NULL on failure. */
#pragma once

#include "passes/check/check.h"
#include "raster/raster.h"

/* Reads a shader under the device's profile. With `check`, it gets the sanitizer's guards. */
ir_module *raster_optimize_spirv(arena *a, arena *scratch, const raster_device *device,
                                 const ir_spirv_source *source, check_context *check, tw_error *error);
/* Takes a module that has been through pass_prepare, and returns it. */
ir_module *raster_optimize_module(const raster_device *device, ir_module *module, tw_error *error);
