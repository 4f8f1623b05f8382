/* From a draw's indices to primitives, and to the vertices that they need shaded. */
#pragma once

#include "raster/batch.h"

typedef struct raster_assembly {
    uint32_t primitive_count, vertex_count;
    uint16_t corners[RASTER_CHUNK_VERTICES]; /* indices into `vertices`, primitive after primitive */
    uint32_t vertices[RASTER_CHUNK_VERTICES + IR_MAX_WIDTH];
    uint16_t seen[4096]; /* where a vertex with these low bits was last put; only a hint */
} raster_assembly;

/* Of each primitive: 1, 2 or 3. */
unsigned raster_corner_count(VkPrimitiveTopology shape);

/* Steps `chunk`, whose job is set and whose other fields start as zero, to the next stretch of a draw of
 * `count` vertices or indices. False at the end. */
bool raster_next_chunk(raster_chunk *chunk, uint32_t count);

void raster_assemble(const raster_chunk *chunk, raster_assembly *out);
