/* Cutting a batch of primitives into parts, each of which has one layer and one viewport, and is small enough
 * to be binned at once. */
#pragma once

#include "raster/geometry/assemble.h"
#include "raster/geometry/primitive_batch.h"

/* An iterator over a batch's parts. */
typedef struct raster_parts {
    const raster_chunk *chunk;
    const raster_primitive_batch *batch;
    /* For each primitive, its layer and viewport as one number; and the primitives in the order to draw them.
     * Both are NULL if the shader chooses neither. */
    const uint32_t *targets, *order;
    uint32_t next;
} raster_parts;

/* False if memory runs out. */
bool raster_begin_parts(raster_parts *parts, raster_scratch *memory, const raster_chunk *chunk,
                        const raster_primitive_batch *batch);
/* Fills in the next part that can draw anything, or returns false at the end. The assembly's `vertices` index
 * those of the batch, and `ids` gets a primitive ID for each of them if the linkage needs that. */
bool raster_next_part(raster_parts *parts, raster_chunk *part, raster_reuse_function *reuse_vertices,
                      raster_assembly *assembly, uint32_t *ids);
