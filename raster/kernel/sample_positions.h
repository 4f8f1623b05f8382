/* Where the samples of a pixel are with MSAA: Vulkan's standard sample locations. */
#pragma once

#include "raster/resource/image.h"
#include "raster/resource/limits.h"

enum {
    RASTER_SAMPLE_STEP = RASTER_SUBPIXELS / 16, /* the locations are multiples of a sixteenth of a pixel */
    RASTER_LANE_SAMPLES = 0x11111111,           /* the bits of a quad's coverage that belong to lane 0 */
};

/* The offset from the pixel's centre of one of `count` samples, in subpixels. Axis 0 is x. The offsets along
 * each axis sum to zero. */
static inline int32_t raster_sample_offset(unsigned count, unsigned sample, unsigned axis)
{
    /* The pattern for n samples starts at index n. */
    static const int8_t steps[2 * RASTER_MAX_SAMPLES][2] = {
        [2] = {4, 4},   {-4, -4},                  /* 2 samples */
        [4] = {-2, -6}, {6, -2},  {-6, 2}, {2, 6}, /* 4 samples */
        [8] = {1, -3},  {-1, 3},  {5, 1},  {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
    };
    return steps[count + sample][axis] * RASTER_SAMPLE_STEP;
}

/* The largest such offset. */
static inline int32_t raster_sample_reach(unsigned samples_log2)
{
    return RASTER_HALF_PIXEL - (RASTER_HALF_PIXEL >> samples_log2);
}
