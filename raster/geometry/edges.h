/* The integer geometry of a triangle on screen, which binning and scanning must agree on. */
#pragma once

#include "raster/draw/draw_state.h"

/* Twice the area, in square subpixels. Positive for a clockwise triangle, with y pointing down. */
static inline int64_t raster_signed_area(const raster_screen_vertex *a, const raster_screen_vertex *b,
                                         const raster_screen_vertex *c)
{
    return (int64_t)(b->x - a->x) * (c->y - a->y) - (int64_t)(c->x - a->x) * (b->y - a->y);
}

/* The pixels whose centres are within `reach` subpixels of the triangle's extent. By the top-left rule, one
 * exactly on its right or bottom is not. */
static inline raster_box raster_pixel_bounds(const raster_screen_vertex *a, const raster_screen_vertex *b,
                                             const raster_screen_vertex *c, int32_t reach)
{
    const int32_t half = (1 << (RASTER_SUBPIXEL_BITS - 1)) - reach;
    int32_t left = MIN(a->x, b->x), top = MIN(a->y, b->y), right = MAX(a->x, b->x), bottom = MAX(a->y, b->y);
    return (raster_box){
        (MIN(left, c->x) + half - 1) >> RASTER_SUBPIXEL_BITS,
        (MIN(top, c->y) + half - 1) >> RASTER_SUBPIXEL_BITS,
        (MAX(right, c->x) - half - 1) >> RASTER_SUBPIXEL_BITS,
        (MAX(bottom, c->y) - half - 1) >> RASTER_SUBPIXEL_BITS,
    };
}
