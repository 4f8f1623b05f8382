/* Polygon modes LINE and POINT: triangles that are drawn as their edges or as their vertices. An outline
 * is an iterator over the rectangles that make those. Each rectangle is wound as the triangle is, so it is
 * culled as the triangle would be, and has the same gl_FrontFacing. */
#pragma once

#include "raster/geometry/clip.h"

typedef struct raster_outline {
    const raster_draw_state *draw;
    const raster_vertex_params *shaded;
    const uint16_t *vertices;
    const raster_polygon *clipped;
    unsigned next;
    bool is_clockwise;
    float depth_slope; /* the triangle's, for depth bias */
} raster_outline;

/* `clipped` is what raster_clip left of the triangle. The outline keeps the pointers. */
raster_outline raster_begin_outline(const raster_draw_state *draw, const raster_vertex_params *shaded,
                                    const uint16_t vertices[3], const raster_polygon *clipped);
/* False at the end. A part may be empty. */
bool raster_next_in_outline(raster_outline *outline, raster_polygon *part);
