/* The queue of quads between scanning and shading, in one tile.
 *
 * Depth and stencil are tested as quads come in. Shading waits until the queue is full or the tile ends, so
 * that the pixels which a later opaque triangle hides are never shaded, whatever order things were drawn in.
 */
#pragma once

#include "raster/scan.h"

enum {
    RASTER_QUEUE_QUADS = 8 * RASTER_TILE_QUADS,
    RASTER_QUEUE_TRIANGLES = 2048,
    RASTER_QUEUE_SPANS = 256,
};

/* The consecutive quads of one job. */
typedef struct raster_span {
    const raster_job *job;
    uint32_t first, end;
    uint64_t samples_passed; /* for an occlusion query, which gets it when the span has been shaded */
} raster_span;

/* A zeroed one is empty. The caller sets the tile's place and buffers in `params`. */
typedef struct raster_queue {
    raster_fragment_params params;
    uint32_t triangle_count, span_count;
    uint32_t quad_count, tested_count; /* those past the second have yet to meet the depth kernel */
    raster_span spans[RASTER_QUEUE_SPANS];
    raster_triangle triangles[RASTER_QUEUE_TRIANGLES];
    raster_quad quads[RASTER_QUEUE_QUADS];
} raster_queue;

void raster_queue_add_run(raster_queue *queue, const raster_chunk *chunk, const raster_run *run);
/* Shades all that is waiting. */
void raster_queue_drain(raster_queue *queue);
