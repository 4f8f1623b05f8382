/* Clipping. A primitive becomes a convex polygon whose corners carry weights of its vertices, so no varying
 * is interpolated here. */
#pragma once

#include "raster/draw/draw_state.h"
#include "raster/kernel/clip_planes.h"

enum {
    RASTER_MAX_POLYGON = 3 + RASTER_MAX_PLANES /* a triangle gains at most a corner a plane */
};

typedef struct raster_polygon {
    unsigned count; /* 0 if nothing is left */
    raster_clipped_vertex corners[RASTER_MAX_POLYGON];
} raster_polygon;

/* Clips one of the job's triangles or lines. `shaded` has the arrays that the vertex kernel has filled, and
 * `vertices` the places in them. */
void raster_clip(const raster_draw_state *job, const raster_vertex_params *shaded, const uint16_t *vertices,
                 raster_polygon *out);

/* From pixels to subpixels, on the profile's grid. */
int32_t raster_snap(const raster_uniforms *uniforms, double pixels);
