/* A walk from the last span to the first, which remembers the samples that have been hidden so far. */
#include "raster/tile/hidden_surfaces.h"

#include "raster/tile/blocks.h"

enum {
    QUADS_ACROSS = RASTER_BLOCK_SIZE / 2
};

typedef struct hidden {
    raster_blocks blocks; /* known to be hidden in full */
    uint16_t samples[RASTER_TILE_QUADS];
} hidden;

/* What is left of a span is packed at its end. */
static void sift_quads(raster_quad_buffer *queue, raster_span *span, hidden *h)
{
    uint16_t hides = span->job->hides ? UINT16_MAX : 0;
    raster_quad *kept = &queue->quads[span->end], *first = &queue->quads[span->first];
    for (const raster_quad *next = kept; next > first;) {
        raster_quad quad = *--next;
        uint16_t before = h->samples[quad.position];
        h->samples[quad.position] = before | (quad.coverage & hides);
        quad.coverage &= ~before;
        kept[-1] = quad;
        kept -= quad.coverage != 0;
    }
    span->first = (uint32_t)(kept - queue->quads);
}

static bool hides_part(const hidden *h, unsigned block)
{
    uint64_t any = 0;
    for (unsigned quad = 0; quad < RASTER_BLOCK_QUADS; quad += QUADS_ACROSS) {
        uint64_t row;
        memcpy(&row, &h->samples[raster_block_quad(block, quad)], sizeof row);
        any |= row;
    }
    return any;
}

static void hide_block(hidden *h, unsigned block)
{
    h->blocks |= (raster_blocks)1 << block;
    for (unsigned quad = 0; quad < RASTER_BLOCK_QUADS; quad += QUADS_ACROSS)
        memset(&h->samples[raster_block_quad(block, quad)], 0xff, QUADS_ACROSS * sizeof h->samples[0]);
}

/* Puts the quads of a block that still show at the end of the queue. */
static void expose_quads(raster_quad_buffer *queue, const raster_span *span, const hidden *h, unsigned block)
{
    raster_quad *kept = &queue->quads[queue->quad_count];
    const raster_quad *end = raster_blocks_to_quads((raster_blocks)1 << block, raster_whole_quad(span), kept);
    for (const raster_quad *next = kept; next < end; next++) {
        raster_quad quad = *next;
        quad.coverage &= ~h->samples[quad.position];
        *kept = quad;
        kept += quad.coverage != 0;
    }
    queue->quad_count = (uint32_t)(kept - queue->quads);
}

/* Where the queue has no room for its quads, a block that is partly hidden is shaded in full. */
static void sift_blocks(raster_quad_buffer *queue, raster_span *span, hidden *h)
{
    span->blocks &= ~h->blocks;
    span->first_exposed = queue->quad_count;
    for (raster_blocks left = span->blocks; left; left &= left - 1) {
        unsigned block = raster_first_block(left);
        if (hides_part(h, block) && queue->quad_count + RASTER_BLOCK_QUADS <= RASTER_BUFFERED_QUADS) {
            span->blocks ^= (raster_blocks)1 << block;
            expose_quads(queue, span, h, block);
        }
        if (span->job->hides)
            hide_block(h, block);
    }
    span->end_exposed = queue->quad_count;
}

void raster_remove_hidden_surfaces(raster_quad_buffer *queue)
{
    hidden h = {0};
    for (raster_span *span = queue->spans + queue->span_count; span-- > queue->spans;) {
        if (span->job->shades_hidden)
            continue;
        sift_blocks(queue, span, &h);
        sift_quads(queue, span, &h);
    }
}
