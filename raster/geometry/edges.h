/* A triangle's area and bounding box in integers, which binning and scanning must agree on. */
#pragma once

#include "raster/geometry/chunk.h"

/* Twice the area, in square subpixels. Positive for a clockwise triangle, with y pointing down. */
static inline int64_t raster_signed_area(const raster_screen_vertex *a, const raster_screen_vertex *b,
                                         const raster_screen_vertex *c)
{
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(c->x - a->x) * (b->y - a->y);
}

/* The pixels whose centres are within `reach` subpixels of the triangle's bounding box. By the top-left
 * rule, a centre exactly on the right or bottom side is outside. */
static inline raster_box raster_pixel_bounds(const raster_screen_vertex *a, const raster_screen_vertex *b,
                                             const raster_screen_vertex *c, int32_t reach)
{
    const int32_t half = RASTER_HALF_PIXEL - reach;
    int32_t left = MIN(a->x, b->x), top = MIN(a->y, b->y), right = MAX(a->x, b->x), bottom = MAX(a->y, b->y);
    return (raster_box){
        (MIN(left, c->x) + half - 1) >> RASTER_SUBPIXEL_BITS,
        (MIN(top, c->y) + half - 1) >> RASTER_SUBPIXEL_BITS,
        (MAX(right, c->x) - half - 1) >> RASTER_SUBPIXEL_BITS,
        (MAX(bottom, c->y) - half - 1) >> RASTER_SUBPIXEL_BITS,
    };
}

/* The pixels that a point covers. */
static inline raster_box raster_point_bounds(const raster_screen_vertex *centre, int32_t radius)
{
    const raster_screen_vertex first = {.x = centre->x - radius, .y = centre->y - radius},
                               last = {.x = centre->x + radius, .y = centre->y + radius};
    return raster_pixel_bounds(&first, &last, &last, 0);
}
