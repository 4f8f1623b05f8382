/* The blit kernel, which scales and converts texels for part of one row of the destination. */
#pragma once

#include "raster/kernel/kernel.h"

/* Where a destination texel falls along one axis of the source: between two texels, with a weight. */
typedef struct raster_blit_coordinate {
    uint32_t offsets[2]; /* in bytes, of the texels on either side; a nearest filter takes the first */
    float weight;        /* of the second texel */
    uint32_t unused;
} raster_blit_coordinate;

/* The kernel writes `count` texels, one for each element of `columns`. `row` and `slice` are single elements.
 * It works in whole waves, so `columns` and `texels` must have room for `count` rounded up to the width. */
typedef struct raster_blit_params {
    const uint8_t *source;
    const raster_blit_coordinate *columns, *row, *slice;
    uint8_t *texels;
    uint64_t count;
} raster_blit_params;

raster_build_function raster_build_blit_kernel;
