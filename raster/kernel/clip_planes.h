/* The planes that primitives are clipped to. The vertex kernel and the clipper both take them from here. */
#pragma once

#include "ir/shader/interface.h"
#include "raster/kernel/abi.h"

/* The inside is where sign * position[axis] + reach * w >= 0, with x and y in pixels. */
typedef struct raster_clip_plane {
    unsigned axis;
    int sign, reach;
} raster_clip_plane;

static const raster_clip_plane raster_clip_planes[] = {
    {2, 1, 0},
    {2, -1, 1},
    {0, 1, RASTER_GUARD_BAND},
    {0, -1, RASTER_MAX_IMAGE_SIZE + RASTER_GUARD_BAND},
    {1, 1, RASTER_GUARD_BAND},
    {1, -1, RASTER_MAX_IMAGE_SIZE + RASTER_GUARD_BAND},
};

/* An outcode has a bit for each of those, then for each clip distance, and then for each cull distance. */
enum {
    RASTER_DEPTH_PLANES = 2, /* the first ones */
    RASTER_FIXED_PLANES = COUNT_OF(raster_clip_planes),
    RASTER_MAX_PLANES = RASTER_FIXED_PLANES + IR_MAX_DISTANCES,
    RASTER_CLIP_BITS = (1 << RASTER_MAX_PLANES) - 1,
};
