/* Chunks: the unit of the front end's work. A chunk is a stretch of a draw that one worker assembles,
 * shades, clips and bins without waiting for any other. */
#pragma once

#include "raster/draw/draw_state.h"

enum {
    RASTER_CHUNK_PRIMITIVES = 2048,
    RASTER_CHUNK_OUTLINES = 512, /* the limit for triangles that are drawn as their edges or vertices */
    RASTER_CHUNK_VERTICES = 3 * RASTER_CHUNK_PRIMITIVES,

    /* A triangle is "small" if it needs no clipping and its bounding box has at most this many quads. Its
     * edge functions are then exact in 32 bits, so SIMD code can cull and scan several at once. */
    RASTER_SMALL_QUADS = 256,
};

/* The most primitives that can be culled, clipped and binned at once. */
static inline uint32_t raster_primitives_in_part(const raster_draw_state *draw)
{
    return draw->polygon_mode == VK_POLYGON_MODE_FILL ? RASTER_CHUNK_PRIMITIVES : RASTER_CHUNK_OUTLINES;
}

/* A vertex that the clipper has made, or a corner of the rectangle that stands for a line or a point. */
typedef struct raster_clipped_vertex {
    raster_screen_vertex screen;
    /* Its place in the original primitive: the weights of the second and third vertex. */
    float barycentrics[2];
    /* These are set when its polygon is kept in a chunk. */
    float depth_slope; /* for part of an outline: that of the original triangle, for depth bias */
    uint32_t index_in_fan;
} raster_clipped_vertex;

enum {
    RASTER_CORNERS = 4, /* of a rectangle */

    /* Values of raster_primitive.clipped for a triangle that is drawn from its own vertices. */
    RASTER_LARGE_TRIANGLE = 0,
    RASTER_SMALL_TRIANGLE = 40 << 10, /* above any clipped vertex, with room in 16 bits to add to it */
};

/* A triangle, or a whole point, that has survived culling. */
typedef struct raster_primitive {
    /* Of the original primitive, in the chunk's arrays. The first is the provoking one. */
    uint16_t vertices[3];
    /* One of the values above. A triangle of a fan adds the index of its last vertex among the chunk's
     * clipped vertices. Only a rectangle's triangles can be both small and in a fan. */
    union {
        uint16_t clipped;
        uint16_t radius; /* in place of that, for a whole point: in subpixels */
    };
} raster_primitive;

static inline bool raster_is_small(raster_primitive primitive)
{
    return primitive.clipped >= RASTER_SMALL_TRIANGLE;
}

/* Consecutive primitives of one instance of a draw, or all the primitives of several small instances.
 *
 * In a draw with a raster_stage_plan, a chunk may become any number of primitives, for several layers and
 * viewports. Those are binned as "parts": further chunks, each with one `view` and one viewport's `draw`. */
typedef struct raster_chunk {
    const raster_draw_state *draw;
    uint32_t instance, instance_count;
    uint32_t view; /* and the layer that it is drawn in */
    /* The positions, in the draw's sequence of vertices or indices, at which its primitives may start. */
    uint32_t first, count;
    uint32_t strip_start; /* the position where the strip or fan at `first` began */
    uint32_t first_id;    /* of its first primitive; only a draw with stages has IDs */

    /* Binning fills in the rest. */
    const raster_screen_vertex *screen;
    const uint8_t *varyings;
    const raster_primitive *primitives;
    const raster_clipped_vertex *clipped_vertices;
    const raster_line *lines; /* one for each rectangle if the draw describes its lines, or else NULL */
    struct raster_captured *captured; /* what it has for transform feedback, as a list */
} raster_chunk;
