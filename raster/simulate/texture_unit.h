/* The simulator's texture unit, which is the rasterizer's own sampler under the profile. */
#pragma once

#include "jit/gpu/execute/executor.h"
#include "raster/kernel/abi.h"

/* Makes the descriptors of an image and a sampler, which point to `from`. */
void raster_describe_texture(const raster_descriptor *from, gpu_descriptor *descriptor);

/* An rdna_texture_unit for those descriptors. It uses the draw's sampler functions. */
bool raster_run_image_request(const raster_uniforms *uniforms, rdna_image_request *request);
