/* Where the samples of a pixel are with MSAA: at Vulkan's standard sample locations, or at a program's own.
 */
#pragma once

#include "raster/resource/image.h"
#include "raster/resource/limits.h"

enum {
    RASTER_SAMPLE_STEP_BITS = 4, /* the locations are multiples of a step, a sixteenth of a pixel */
    RASTER_SAMPLE_STEP = RASTER_SUBPIXELS >> RASTER_SAMPLE_STEP_BITS,
    RASTER_LANE_SAMPLES = 0x11111111, /* the bits of a quad's coverage that belong to lane 0 */
};

/* How far each sample lies from its standard location, in steps along x and y. No sample leaves its pixel. */
typedef struct raster_sample_shifts {
    int8_t steps[RASTER_MAX_SAMPLES][2];
} raster_sample_shifts;

static inline bool raster_are_samples_shifted(const raster_sample_shifts *shifts)
{
    return memcmp(shifts, &(raster_sample_shifts){0}, sizeof *shifts) != 0;
}

/* The offset from the pixel's centre of one of `count` samples, in subpixels. Axis 0 is x. `shifts` may be
 * NULL for the standard locations, whose offsets along each axis sum to zero. */
static inline int32_t raster_sample_offset(unsigned count, const raster_sample_shifts *shifts,
                                           unsigned sample, unsigned axis)
{
    /* The pattern for n samples starts at index n. */
    static const int8_t steps[2 * RASTER_MAX_SAMPLES][2] = {
        [2] = {4, 4},   {-4, -4},                  /* 2 samples */
        [4] = {-2, -6}, {6, -2},  {-6, 2}, {2, 6}, /* 4 samples */
        [8] = {1, -3},  {-1, 3},  {5, 1},  {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
    };
    return (steps[count + sample][axis] + (shifts ? shifts->steps[sample][axis] : 0)) * RASTER_SAMPLE_STEP;
}

/* No such offset is larger than this. */
static inline int32_t raster_sample_reach(unsigned samples_log2, const raster_sample_shifts *shifts)
{
    return RASTER_HALF_PIXEL - (raster_are_samples_shifted(shifts) ? 0 : RASTER_HALF_PIXEL >> samples_log2);
}
