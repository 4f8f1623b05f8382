/* Lines and points are drawn as quadrilaterals. */
#pragma once

#include "raster/geometry/clip.h"

/* Copies a vertex, moved by so many subpixels. It is one vector addition, since a load of the whole vertex
 * would have to wait for narrower stores. */
static inline void raster_shift_vertex(raster_clipped_vertex *to, const raster_clipped_vertex *from,
                                       int32_t x, int32_t y)
{
    raster_ivec4 words;
    memcpy(&words, &from->screen, sizeof words);
    words += (raster_ivec4){x, y};
    memmove(to->barycentrics, from->barycentrics, sizeof to->barycentrics);
    memcpy(&to->screen, &words, sizeof words);
}

/* Makes a rectangle if the draw's line mode asks for one. Otherwise it makes a parallelogram, whose ends
 * lie along the line's minor axis. The ends may be vertices of `out`. */
void raster_widen_line(const raster_draw_state *draw, const raster_clipped_vertex *start,
                       const raster_clipped_vertex *end, raster_polygon *out);

/* Half the side of a point's square, in subpixels. */
static inline int32_t raster_point_radius(const raster_draw_state *draw, float size)
{
    return raster_snap(&draw->uniforms, size / 2.0);
}

/* Makes the square of a point. The barycentrics of its corners hold gl_PointCoord. */
static inline void raster_make_square(const raster_screen_vertex *centre, int32_t radius,
                                      raster_clipped_vertex corners[RASTER_CORNERS])
{
#pragma GCC unroll 4
    for (unsigned i = 0; i < RASTER_CORNERS; i++) {
        bool right = i == 1 || i == 2, below = i >= 2;
        raster_shift_vertex(&corners[i], &(raster_clipped_vertex){*centre, .barycentrics = {right, below}},
                            right ? radius : -radius, below ? radius : -radius);
    }
}

/* The same square as a polygon, for a size in pixels. */
void raster_widen_point(const raster_draw_state *draw, const raster_screen_vertex *centre, float size,
                        raster_polygon *out);
