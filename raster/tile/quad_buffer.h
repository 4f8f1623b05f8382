/* The quad buffer: what one tile has scanned but not yet shaded.
 *
 * Triangles are scanned into quads and blocks, and go through Hi-Z and early-Z as they come in. Shading
 * waits until the buffer is full or the tile ends. By then, hidden-surface removal can drop the pixels
 * that later opaque triangles cover, whatever order the scene was drawn in. Waiting also lets the quads of
 * many small triangles fill a wave.
 */
#pragma once

#include "raster/geometry/bins.h"
#include "raster/tile/hi_z.h"
#include "raster/tile/scan.h"

enum {
    RASTER_BUFFERED_QUADS = 16 * RASTER_TILE_QUADS,
    RASTER_BUFFERED_TRIANGLES = 2048,
    RASTER_BUFFERED_SPANS = 256,
};

/* A span is the consecutive quads of one draw, followed by the whole blocks of at most one of its
 * triangles. */
typedef struct raster_span {
    const raster_draw_state *draw;
    uint32_t first, end;
    uint64_t samples_passed; /* for an occlusion query, which gets it when the span has been shaded */
    raster_blocks blocks;
    uint32_t triangle;                   /* the one that the blocks belong to */
    uint32_t first_exposed, end_exposed; /* the quads that remain of blocks which are partly hidden */
} raster_span;

/* A fully covered quad of the span's blocks, with no position yet. */
static inline raster_quad raster_whole_quad(const raster_span *span)
{
    uint16_t samples = (uint16_t)span->draw->sample_mask;
    return (raster_quad){.triangle = span->triangle, .rasterized = samples, .coverage = samples};
}

/* Counts and indices of quads here are in records; see raster_quad_records.
 *
 * A zeroed buffer is empty. The owner sets the functions and `band`, and in `params`, the table,
 * and the tile's position and attachments. */
typedef struct raster_quad_buffer {
    raster_scan_small_function *scan_small;
    raster_cull_boxes_function *cull_boxes;
    raster_strips_to_quads_function *strips_to_quads;
    raster_fragment_params params;
    raster_box band; /* the pixels of the tile that are to be drawn */
    uint32_t triangle_count, span_count;
    uint32_t quad_count, tested_count; /* the first `tested_count` have been through early-Z */
    bool has_blocks;                   /* then a triangle may be needed though no quad names it */
    raster_hi_z hi_z; /* reset at each drain, after which the tile may be cleared or replaced */
    raster_block_results block_results;
    raster_tile_scissor scissor;      /* of the last span */
    raster_small_group group;         /* small triangles of the last span, still to be scanned */
    const raster_kernel *scan_kernel; /* of the last span, or NULL */
    raster_scan_box boxes[RASTER_TILE_BLOCKS];
    uint32_t covered[RASTER_TILE_QUADS]; /* by position: room for finding the quads of a wave that overlap */
    raster_quad strips[RASTER_GROUP_ROOM];
    raster_span spans[RASTER_BUFFERED_SPANS];
    raster_triangle triangles[RASTER_BUFFERED_TRIANGLES];
    /* The extra room is for blocks that must be given to a kernel as quads. */
    raster_quad quads[RASTER_BUFFERED_QUADS + RASTER_TILE_QUADS];
} raster_quad_buffer;

/* Scans and tests the triangles of a bin entry. It may shade what was waiting, to make room. */
void raster_quad_buffer_add(raster_quad_buffer *buffer, const raster_chunk *chunk,
                            const raster_bin_entry *entry);
/* Shades all that is waiting. */
void raster_quad_buffer_drain(raster_quad_buffer *buffer);
