/* Primitive assembly: cutting a draw into chunks, and finding a chunk's primitives and the vertices that
 * they need. */
#pragma once

#include "raster/geometry/chunk.h"
#include "raster/simd/lanes.h"

enum {
    /* The limits of the two methods in vertex_cache_simd.c. */
    RASTER_RANGE_PER_INDEX = 3,
    RASTER_MAX_RANGE = RASTER_RANGE_PER_INDEX * RASTER_CHUNK_VERTICES,
    RASTER_VERTEX_CACHE_SIZE = 4096,

    RASTER_PADDED_VERTICES = RASTER_CHUNK_VERTICES + IR_MAX_WIDTH, /* with room to fill the last wave */
};

/* A chunk as a small indexed mesh of its own. */
typedef struct raster_assembly {
    uint32_t primitive_count, vertex_count;
    /* The vertices of each primitive in turn, as indices into `vertices`. */
    uint16_t local_indices[RASTER_CHUNK_VERTICES + 3 * RASTER_MAX_LANES];
    uint32_t vertices[RASTER_PADDED_VERTICES];  /* the gl_VertexIndex of each vertex to shade */
    uint32_t instances[RASTER_PADDED_VERTICES]; /* its gl_InstanceIndex, in a draw that mixes instances */

    /* Scratch space. */
    uint32_t
        indices[RASTER_CHUNK_VERTICES]; /* the vertices of each primitive in turn, as the draw names them */
    uint16_t local_index_of[RASTER_MAX_RANGE];
    uint8_t is_used[RASTER_MAX_RANGE];
} raster_assembly;

/* The vertex cache. From the first `count` of the assembly's `indices`, each plus `base`, it fills in
 * `vertices`, `vertex_count` and `local_indices`. */
typedef void raster_reuse_function(raster_assembly *assembly, uint32_t count, uint32_t base);
raster_reuse_function raster_reuse_vertices_4, raster_reuse_vertices_8;

/* How many whole instances of a draw of `count` vertices or indices fit in a chunk. */
uint32_t raster_instances_in_chunk(const raster_draw_state *draw, uint32_t count);

/* Moves `chunk` on to the next stretch of a draw of `count` vertices or indices, or returns false at the end.
 * At the start, the chunk has its draw set and its positions zero. */
bool raster_next_chunk(raster_chunk *chunk, uint32_t count);

/* In a draw with stages, a primitive's vertices are in the order that shaders and transform feedback see. In
 * any other they are rotated, to put the provoking one first. */
void raster_assemble(const raster_chunk *chunk, raster_reuse_function *reuse_vertices, raster_assembly *out);

/* Pads an array that has a value for each vertex to whole waves, with copies of its first. */
void raster_fill_last_wave(uint32_t *values, uint32_t count, unsigned width);
/* The draw's vertices or indices, without its primitive restarts. */
uint32_t raster_count_input_vertices(const raster_draw_state *draw);
