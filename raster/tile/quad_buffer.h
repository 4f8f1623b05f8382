/* The queue of quads between scanning and shading, in one tile.
 *
 * Depth and stencil are tested as quads come in. Shading waits until the queue is full or the tile ends, so
 * that the pixels which a later opaque triangle hides are never shaded, whatever order things were drawn in.
 */
#pragma once

#include "raster/simd/simd.h"
#include "raster/tile/hi_z.h"

enum {
    RASTER_BUFFERED_QUADS = 16 * RASTER_TILE_QUADS,
    RASTER_BUFFERED_TRIANGLES = 2048,
    RASTER_BUFFERED_SPANS = 256,
};

/* The consecutive quads of one job, and then the whole blocks of one of its triangles. */
typedef struct raster_span {
    const raster_draw_state *job;
    uint32_t first, end;
    uint64_t samples_passed; /* for an occlusion query, which gets it when the span has been shaded */
    raster_blocks blocks;
    uint32_t triangle;                   /* of the blocks */
    uint32_t first_exposed, end_exposed; /* the quads that are left of those which are partly hidden */
} raster_span;

/* A quad of the span's blocks, but for its position. */
static inline raster_quad raster_whole_quad(const raster_span *span)
{
    uint16_t samples = span->job->drawn_samples;
    return (raster_quad){.triangle = span->triangle, .rasterized = samples, .coverage = samples};
}

/* A zeroed one is empty. The caller sets the tile's place and buffers in `params`. */
typedef struct raster_quad_buffer {
    raster_fragment_params params;
    uint32_t triangle_count, span_count;
    uint32_t quad_count, tested_count; /* those past the second have yet to meet the depth kernel */
    bool has_blocks;                   /* so triangles may be needed that no quad names */
    raster_hi_z occlusion; /* forgotten at each drain, after which the depth buffer may be any other */
    raster_block_results block_results;
    raster_tile_scissor window; /* of the last span */
    raster_small_group group;   /* of the last span, and yet to be scanned */
    raster_span spans[RASTER_BUFFERED_SPANS];
    raster_triangle triangles[RASTER_BUFFERED_TRIANGLES];
    /* The part past the queue is for blocks that a kernel must be given as quads. */
    raster_quad quads[RASTER_BUFFERED_QUADS + RASTER_TILE_QUADS];
} raster_quad_buffer;

void raster_quad_buffer_add(raster_quad_buffer *queue, const raster_chunk *chunk,
                            const raster_bin_entry *run);
/* Shades all that is waiting. */
void raster_quad_buffer_drain(raster_quad_buffer *queue);
