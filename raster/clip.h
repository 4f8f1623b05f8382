/* The primitives that are not drawn as their own three vertices: clipped triangles, lines and points. Each
 * becomes a convex polygon whose corners carry weights of those vertices, so no varying is interpolated here.
 */
#pragma once

#include "raster/batch.h"

enum {
    RASTER_MAX_POLYGON = 9 /* a triangle gains at most a corner a plane */
};

typedef struct raster_polygon {
    unsigned count; /* 0 if nothing is left */
    raster_corner corners[RASTER_MAX_POLYGON];
} raster_polygon;

/* The arrays that the vertex kernel has filled, and the places in them of a primitive's vertices. */
void raster_clip_triangle(const raster_vertex_params *shaded, const uint16_t vertices[3],
                          raster_polygon *out);
/* A line is a parallelogram, one pixel across its major axis. */
void raster_expand_line(const raster_vertex_params *shaded, const uint16_t vertices[2], raster_polygon *out);
void raster_expand_point(const raster_vertex_params *shaded, uint16_t vertex, raster_polygon *out);
