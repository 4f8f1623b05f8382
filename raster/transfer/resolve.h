/* Resolving one image into another. */
#pragma once

#include "raster/raster.h"

/* Averages the samples of a region of a colour image, or takes the first of an integer's. The images have one
 * format. The rule for threads is that of rendering, and no pass may be open. */
bool raster_resolve_image(raster_device *device, const raster_image *to, const raster_image *from,
                          const VkImageResolve *region, tw_error *error);
