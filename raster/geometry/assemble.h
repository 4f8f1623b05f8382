/* From a draw's indices to primitives, and to the vertices that they need shaded. */
#pragma once

#include "raster/draw/draw_state.h"

enum {
    RASTER_MAX_LANES = 8, /* in raster/simd */
    /* Indices that span less than this many vertices for each of them are shared exactly, and others by hash.
     */
    RASTER_RANGE_A_CORNER = 3,
    RASTER_MAX_RANGE = RASTER_RANGE_A_CORNER * RASTER_CHUNK_VERTICES,
    RASTER_HASHED_PLACES = 4096,
    RASTER_PADDED_VERTICES = RASTER_CHUNK_VERTICES + IR_MAX_WIDTH,
};

typedef struct raster_assembly {
    uint32_t primitive_count, vertex_count;
    /* Places in `vertices`, primitive after primitive. */
    uint16_t corners[RASTER_CHUNK_VERTICES + 3 * RASTER_MAX_LANES];
    uint32_t vertices[RASTER_PADDED_VERTICES];
    uint32_t instances[RASTER_PADDED_VERTICES]; /* of each vertex, in a job that mixes them */

    /* Scratch space. */
    uint32_t indices[RASTER_CHUNK_VERTICES]; /* of each corner */
    uint16_t places[RASTER_MAX_RANGE];
    uint8_t is_used[RASTER_MAX_RANGE];
} raster_assembly;

/* Of each primitive: 1, 2 or 3. */
unsigned raster_vertices_per_primitive(VkPrimitiveTopology shape);

/* How many whole instances of a draw of `count` vertices or indices fit in a chunk. */
uint32_t raster_instances_in_chunk(const raster_draw_state *job, uint32_t count);

/* Steps `chunk`, whose job is set and whose positions start as zero, to the next stretch of such a draw.
 * False at the end. */
bool raster_next_chunk(raster_chunk *chunk, uint32_t count);

void raster_assemble(const raster_chunk *chunk, raster_assembly *out);
