/* Areas and bounding boxes of triangles, with a triangle in each lane. They match raster/geometry/edges.h. */
#pragma once

#include "raster/draw/box.h"
#include "raster/kernel/abi.h"
#include "raster/simd/vector.h"

typedef struct vertices {
    ints x, y;
    floats z, inverse_w;
} vertices;

typedef struct boxes {
    ints left, top, right, bottom;
} boxes;

/* From each lane's raster_screen_vertex. */
static inline vertices load_vertices(const void *const from[LANES])
{
    floats words[4];
    load_rows(from, words);
    return (vertices){(ints)words[0], (ints)words[1], words[2], words[3]};
}

/* Twice the area. Only for a small triangle does it fit in 32 bits. */
static inline ints signed_areas(const vertices v[3])
{
    return (v[1].x - v[0].x) * (v[2].y - v[0].y) - (v[2].x - v[0].x) * (v[1].y - v[0].y);
}

static inline boxes pixel_bounds(const vertices v[3], int32_t reach)
{
    const int32_t half = RASTER_HALF_PIXEL - reach;
    return (boxes){
        (least(least(v[0].x, v[1].x), v[2].x) + (half - 1)) >> RASTER_SUBPIXEL_BITS,
        (least(least(v[0].y, v[1].y), v[2].y) + (half - 1)) >> RASTER_SUBPIXEL_BITS,
        (greatest(greatest(v[0].x, v[1].x), v[2].x) - (half + 1)) >> RASTER_SUBPIXEL_BITS,
        (greatest(greatest(v[0].y, v[1].y), v[2].y) - (half + 1)) >> RASTER_SUBPIXEL_BITS,
    };
}

static inline boxes intersect(boxes a, raster_box b)
{
    return (boxes){greatest(a.left, splat(b.left)), greatest(a.top, splat(b.top)),
                   least(a.right, splat(b.right)), least(a.bottom, splat(b.bottom))};
}

/* The quads that a row or a column of pixels touches. */
static inline ints quads_across(ints first, ints last)
{
    return (last >> 1) - (first >> 1) + 1;
}
