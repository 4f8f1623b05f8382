/* Where the samples of a pixel are with 4x MSAA: Vulkan's standard sample locations, a rotated grid. */
#pragma once

#include "raster/resource/image.h"
#include "raster/resource/limits.h"

enum {
    RASTER_SAMPLE_STEP = RASTER_SUBPIXELS / 8,    /* the locations are multiples of an eighth of a pixel */
    RASTER_SAMPLE_REACH = 3 * RASTER_SAMPLE_STEP, /* the largest offset from the centre along an axis */
    RASTER_LANE_SAMPLES = 0x1111,                 /* the bits of a quad's coverage that belong to lane 0 */
};

/* A sample's offset from the pixel's centre, in subpixels. Axis 0 is x. The offsets along each axis sum to
 * zero. */
static inline int32_t raster_sample_offset(unsigned sample, unsigned axis)
{
    static const int32_t steps[RASTER_MAX_SAMPLES][2] = {{-1, -3}, {3, -1}, {-3, 1}, {1, 3}};
    return steps[sample][axis] * RASTER_SAMPLE_STEP;
}
