/* The planes that primitives are clipped to. The vertex kernel, which computes outcodes, and the clipper both
 * take them from here.
 *
 * Primitives are not clipped to the viewport's sides, only to a guard band far outside the largest image. So
 * few triangles need clipping, and the scissor test drops the pixels in between.
 */
#pragma once

#include "ir/shader/interface.h"
#include "raster/kernel/abi.h"

/* The guard band's sides, in pixels, for both x and y. */
enum {
    RASTER_GUARD_MIN = -RASTER_GUARD_BAND,
    RASTER_GUARD_MAX = RASTER_MAX_IMAGE_SIZE + RASTER_GUARD_BAND,
};

/* The inside is where sign * position[axis] + offset * w >= 0, with x and y in pixels. */
typedef struct raster_clip_plane {
    unsigned axis;
    int sign, offset;
} raster_clip_plane;

static const raster_clip_plane raster_clip_planes[] = {
    {.axis = 2, .sign = 1, .offset = 0},                 /* near */
    {.axis = 2, .sign = -1, .offset = 1},                /* far */
    {.axis = 0, .sign = 1, .offset = -RASTER_GUARD_MIN}, /* left */
    {.axis = 0, .sign = -1, .offset = RASTER_GUARD_MAX}, /* right */
    {.axis = 1, .sign = 1, .offset = -RASTER_GUARD_MIN}, /* top */
    {.axis = 1, .sign = -1, .offset = RASTER_GUARD_MAX}, /* bottom */
};

/* A vertex's outcode has a bit for each plane that the vertex is outside of: first the planes above, then the
 * shader's clip distances, then its cull distances. */
enum {
    RASTER_DEPTH_PLANES = 2, /* near and far */
    RASTER_FIXED_PLANES = COUNT_OF(raster_clip_planes),
    RASTER_MAX_PLANES = RASTER_FIXED_PLANES + IR_MAX_DISTANCES,
    RASTER_CLIP_BITS = (1 << RASTER_MAX_PLANES) - 1, /* an outcode without its cull distances */
};
