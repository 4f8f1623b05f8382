/* The builders of the kernels that work on a tile's pixels. abi.h describes their parameters. */
#pragma once

#include "raster/kernel/kernel.h"

raster_build_function raster_build_fragment_kernel;
/* The early-Z kernel. Its width must be one quad, one block for the block variant, or one strip for the scan
 * kernel. */
raster_build_function raster_build_early_z_kernel;
/* The MSAA resolve kernel, which runs at any width. */
raster_build_function raster_build_resolve_kernel;
