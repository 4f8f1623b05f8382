/* The blit kernel, which makes part of one row of the destination. */
#pragma once

#include "raster/kernel/kernel.h"

/* Where a destination texel falls along one axis of the source. */
typedef struct raster_blit_tap {
    uint32_t offsets[2]; /* in bytes, of the texels on either side; a nearest filter takes the first */
    float weight;        /* of the second */
    uint32_t unused;
} raster_blit_tap;

/* It works in whole waves, so `columns` and `texels` have room for that. */
typedef struct raster_blit_params {
    const uint8_t *source;
    const raster_blit_tap *columns, *row, *slice;
    uint8_t *texels;
    uint64_t count;
} raster_blit_params;

raster_build_function raster_build_blit_kernel;
