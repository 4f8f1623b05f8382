/* Walks the buffer backwards, from the last span to the first, with a mask of the samples that opaque
 * draws have covered so far. Each quad loses the samples that are in the mask, and if its own draw is
 * opaque, adds its samples to the mask. No depth is compared: a quad that is in the buffer has already
 * passed its test. */
#include "raster/tile/hidden_surfaces.h"

#include "raster/tile/blocks.h"

enum {
    QUADS_ACROSS = RASTER_BLOCK_SIZE / 2
};

typedef struct hidden_mask {
    raster_blocks blocks; /* known to be hidden in full */
    uint16_t samples[RASTER_TILE_QUADS];
} hidden_mask;

/* The quads that remain are packed at the span's end. */
static void remove_hidden_quads(raster_quad_buffer *buffer, raster_span *span, hidden_mask *h)
{
    uint16_t opaque_samples = span->draw->is_opaque ? UINT16_MAX : 0;
    raster_quad *kept = &buffer->quads[span->end], *first = &buffer->quads[span->first];
    for (const raster_quad *next = kept; next > first;) {
        raster_quad quad = *--next;
        uint16_t before = h->samples[quad.position];
        h->samples[quad.position] = before | (quad.coverage & opaque_samples);
        quad.coverage &= ~before;
        kept[-1] = quad;
        kept -= quad.coverage != 0;
    }
    span->first = (uint32_t)(kept - buffer->quads);
}

static bool is_partly_hidden(const hidden_mask *h, unsigned block)
{
    uint64_t any = 0;
    for (unsigned quad = 0; quad < RASTER_BLOCK_QUADS; quad += QUADS_ACROSS) {
        uint64_t row;
        memcpy(&row, &h->samples[raster_block_quad(block, quad)], sizeof row);
        any |= row;
    }
    return any;
}

static void hide_block(hidden_mask *h, unsigned block)
{
    h->blocks |= (raster_blocks)1 << block;
    for (unsigned quad = 0; quad < RASTER_BLOCK_QUADS; quad += QUADS_ACROSS)
        memset(&h->samples[raster_block_quad(block, quad)], 0xff, QUADS_ACROSS * sizeof h->samples[0]);
}

/* Appends the quads of a block that still show to the buffer. */
static void expose_quads(raster_quad_buffer *buffer, const raster_span *span, const hidden_mask *h,
                         unsigned block)
{
    raster_quad *kept = &buffer->quads[buffer->quad_count];
    const raster_quad *end = raster_blocks_to_quads((raster_blocks)1 << block, raster_whole_quad(span), kept);
    for (const raster_quad *next = kept; next < end; next++) {
        raster_quad quad = *next;
        quad.coverage &= ~h->samples[quad.position];
        *kept = quad;
        kept += quad.coverage != 0;
    }
    buffer->quad_count = (uint32_t)(kept - buffer->quads);
}

/* A block that is partly hidden is split into quads. If the buffer has no room for them it is shaded
 * whole, which only wastes work. */
static void remove_hidden_blocks(raster_quad_buffer *buffer, raster_span *span, hidden_mask *h)
{
    span->blocks &= ~h->blocks;
    span->first_exposed = buffer->quad_count;
    for (raster_blocks left = span->blocks; left; left &= left - 1) {
        unsigned block = raster_first_block(left);
        if (is_partly_hidden(h, block) && buffer->quad_count + RASTER_BLOCK_QUADS <= RASTER_BUFFERED_QUADS) {
            span->blocks ^= (raster_blocks)1 << block;
            expose_quads(buffer, span, h, block);
        }
        if (span->draw->is_opaque)
            hide_block(h, block);
    }
    span->end_exposed = buffer->quad_count;
}

void raster_remove_hidden_surfaces(raster_quad_buffer *buffer)
{
    hidden_mask h = {0};
    for (raster_span *span = buffer->spans + buffer->span_count; span-- > buffer->spans;) {
        if (span->draw->shades_when_hidden || raster_draw_quad_records(span->draw) > 1)
            continue;
        remove_hidden_blocks(buffer, span, &h);
        remove_hidden_quads(buffer, span, &h);
    }
}
