/* Clipping. A primitive becomes a convex polygon. Each vertex of the polygon carries its barycentrics in
 * the original primitive, so no varying is interpolated here. */
#pragma once

#include <math.h>

#include "raster/geometry/chunk.h"
#include "raster/kernel/clip_planes.h"

enum {
    RASTER_MAX_POLYGON = 3 + RASTER_MAX_PLANES /* each plane adds at most one vertex */
};

typedef struct raster_polygon {
    unsigned count; /* 0 if nothing is left */
    raster_clipped_vertex vertices[RASTER_MAX_POLYGON];
    raster_line line; /* that it stands for, if it is a widened one */
} raster_polygon;

/* Clips one of the draw's triangles or lines. `shaded` has the arrays that the vertex kernel has filled,
 * and `vertices` indexes them. */
void raster_clip(const raster_draw_state *draw, const raster_vertex_params *shaded, const uint16_t *vertices,
                 raster_polygon *out);

/* Converts pixels to subpixels, rounding to the profile's subpixel precision. */
static inline int32_t raster_snap(const raster_uniforms *uniforms, double pixels)
{
    unsigned bits = uniforms->subpixel_bits;
    return (int32_t)lrint(CLAMP(pixels, RASTER_GUARD_MIN, RASTER_GUARD_MAX) * (1 << bits)) *
           (RASTER_SUBPIXELS >> bits);
}
