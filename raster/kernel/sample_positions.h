/* Where the samples of a multisampled pixel are: Vulkan's standard positions. */
#pragma once

#include "raster/resource/image.h"
#include "raster/resource/limits.h"

enum {
    RASTER_SAMPLE_STEP = (1 << RASTER_SUBPIXEL_BITS) / 8,
    RASTER_SAMPLE_REACH = 3 * RASTER_SAMPLE_STEP, /* the furthest that one lies along an axis */
    RASTER_LANE_SAMPLES = 0x1111,                 /* in a quad's coverage, those of its first lane */
};

/* From the pixel's centre, in subpixels. Axis 0 is x. The offsets along each axis sum to zero. */
static inline int32_t raster_sample_offset(unsigned sample, unsigned axis)
{
    static const int32_t steps[RASTER_MAX_SAMPLES][2] = {{-1, -3}, {3, -1}, {-3, 1}, {1, 3}};
    return steps[sample][axis] * RASTER_SAMPLE_STEP;
}
