/* The kernels that work on a tile's pixels. */
#pragma once

#include "raster/kernel/kernel.h"

raster_build_function raster_build_fragment_kernel;
/* The early-Z kernel. It must run at width 4, or if it takes blocks, at a block a wave. */
raster_build_function raster_build_depth_kernel;
/* It takes raster_resolve_params, and runs at any width. */
raster_build_function raster_build_resolve_kernel;
