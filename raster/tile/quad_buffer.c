#include "raster/tile/quad_buffer.h"

#include <stdatomic.h>

#include "raster/draw/block_variant.h"
#include "raster/draw/prefetch.h"
#include "raster/draw/viewport.h"
#include "raster/tile/blocks.h"
#include "raster/tile/hidden_surfaces.h"

static void run_kernel(raster_quad_buffer *queue, raster_span *span, const raster_kernel *kernel)
{
    queue->params.uniforms = &span->job->uniforms;
    queue->params.samples_passed = &span->samples_passed;
    raster_run_kernel(kernel, &queue->params);
}

static void run_on_quads(raster_quad_buffer *queue, raster_span *span, const raster_kernel *kernel,
                         uint32_t first, uint32_t end)
{
    queue->params.triangles = queue->triangles;
    queue->params.quads = &queue->quads[first];
    queue->params.count = end - first;
    run_kernel(queue, span, kernel);
}

static void run_on_blocks(raster_quad_buffer *queue, raster_span *span, const raster_kernel *kernel,
                          raster_blocks blocks)
{
    queue->params.triangles = &queue->triangles[span->triangle];
    queue->params.blocks = blocks;
    queue->params.block_results = &queue->block_results;
    run_kernel(queue, span, kernel);
}

static void scan_group(raster_quad_buffer *queue)
{
    if (!queue->group.count)
        return;
    const raster_draw_state *job = queue->spans[queue->span_count - 1].job;
    queue->quad_count += job->lanes->scan(job, &queue->window, &queue->group, queue->triangles,
                                          queue->triangle_count, &queue->quads[queue->quad_count]);
    queue->triangle_count += queue->group.count;
    queue->group.count = 0;
}

static void trim_to_viewport(raster_quad_buffer *queue, const raster_draw_state *job)
{
    const raster_quad *end =
        raster_trim_to_viewport(job, (int32_t)queue->params.tile_x, (int32_t)queue->params.tile_y,
                                &queue->quads[queue->tested_count], &queue->quads[queue->quad_count]);
    queue->quad_count = (uint32_t)(end - queue->quads);
}

/* Brings the last span up to date with the triangles that have come in. */
static void test_depth(raster_quad_buffer *queue)
{
    scan_group(queue);
    if (queue->tested_count == queue->quad_count)
        return;
    raster_span *span = &queue->spans[queue->span_count - 1];
    if (span->job->splits_pixels)
        trim_to_viewport(queue, span->job);
    if (span->job->depth_kernel && queue->tested_count < queue->quad_count) {
        uint32_t left = 0;
        queue->params.count_left = &left;
        run_on_quads(queue, span, span->job->depth_kernel, queue->tested_count, queue->quad_count);
        queue->params.count_left = NULL;
        queue->quad_count = queue->tested_count + (span->job->fragment_kernel ? left : 0);
    }
    span->end = queue->tested_count = queue->quad_count;
    if (!queue->quad_count && !queue->has_blocks)
        queue->triangle_count = 0;
}

/* The first quad that covers a sample which an earlier quad of its wave covers too, or `end`. */
static uint32_t find_overlap(const raster_quad *quads, uint32_t first, uint32_t end, uint32_t wave_quads)
{
    for (uint32_t wave = first; wave < end; wave += wave_quads) {
        uint32_t wave_end = MIN(wave + wave_quads, end);
        if (quads[wave].triangle == quads[wave_end - 1].triangle)
            continue;
        for (uint32_t i = wave + 1; i < wave_end; i++) {
            for (uint32_t k = wave; k < i; k++) {
                if (quads[k].position == quads[i].position && (quads[k].coverage & quads[i].coverage))
                    return i;
            }
        }
    }
    return end;
}

static void shade_blocks(raster_quad_buffer *queue, raster_span *span)
{
    const raster_kernel *twin = raster_use_block_variant(span->job->fragment_kernel, span->blocks);
    if (twin) {
        run_on_blocks(queue, span, twin, span->blocks);
        return;
    }
    const raster_quad *end =
        raster_blocks_to_quads(span->blocks, raster_whole_quad(span), &queue->quads[RASTER_BUFFERED_QUADS]);
    run_on_quads(queue, span, span->job->fragment_kernel, RASTER_BUFFERED_QUADS,
                 (uint32_t)(end - queue->quads));
}

static void shade_span(raster_quad_buffer *queue, raster_span *span)
{
    const raster_draw_state *job = span->job;
    for (uint32_t first = span->first, end; first < span->end; first = end) {
        end = job->reads_tile
                  ? find_overlap(queue->quads, first, span->end, job->fragment_kernel->source.width / 4)
                  : span->end;
        run_on_quads(queue, span, job->fragment_kernel, first, end);
    }
    if (span->first_exposed < span->end_exposed)
        run_on_quads(queue, span, job->fragment_kernel, span->first_exposed, span->end_exposed);
    if (span->blocks)
        shade_blocks(queue, span);
    if (span->samples_passed)
        atomic_fetch_add_explicit(job->samples_passed, span->samples_passed, memory_order_relaxed);
}

void raster_quad_buffer_drain(raster_quad_buffer *queue)
{
    test_depth(queue);
    bool any_hides = false;
    for (uint32_t i = 0; i < queue->span_count; i++)
        any_hides |= queue->spans[i].job->hides;
    if (any_hides && queue->triangle_count > 1)
        raster_remove_hidden_surfaces(queue);
    for (uint32_t i = 0; i < queue->span_count; i++) {
        if (i + 2 < queue->span_count)
            raster_prefetch_descriptors(queue->spans[i + 2].job);
        if (i + 1 < queue->span_count)
            raster_prefetch_buffers(queue->spans[i + 1].job);
        shade_span(queue, &queue->spans[i]);
    }
    queue->span_count = queue->triangle_count = queue->quad_count = queue->tested_count = 0;
    queue->has_blocks = false;
    queue->occlusion.direction = 0;
}

/* A test that waits for its shader must not be overtaken by one that does not.
 *
 * A drain in mid-draw ends a wave early. So a draw that observes its waves starts with an empty queue, and
 * where the queue fills then depends on that draw alone. What earlier draws leave there is not even the same
 * from frame to frame: their blocks take room as quads only until a block kernel has been compiled. */
static bool must_drain_between(const raster_draw_state *earlier, const raster_draw_state *later)
{
    return (earlier->tests_depth_late && !later->tests_depth_late) || later->observes_wave;
}

static void begin_span(raster_quad_buffer *queue, const raster_draw_state *job)
{
    const raster_span *last = queue->span_count ? &queue->spans[queue->span_count - 1] : NULL;
    if (last && last->job == job && !last->blocks)
        return;
    test_depth(queue);
    if (queue->span_count == RASTER_BUFFERED_SPANS || (last && must_drain_between(last->job, job)))
        raster_quad_buffer_drain(queue);
    raster_hi_z_note_draw(&queue->occlusion, job);
    queue->spans[queue->span_count++] =
        (raster_span){.job = job, .first = queue->quad_count, .end = queue->quad_count};
}

/* Adds the quads of a block that has passed the depth kernel in part. */
static void add_survivors(raster_quad_buffer *queue, const raster_span *span, unsigned block)
{
    const uint64_t *passed = queue->block_results.passed[block];
    unsigned sample_count = span->job->sample_reach ? RASTER_MAX_SAMPLES : 1;
    raster_quad quad = raster_whole_quad(span);
    for (unsigned i = 0; i < RASTER_BLOCK_QUADS; i++) {
        quad.position = raster_block_quad(block, i);
        quad.coverage = 0;
        for (unsigned s = 0; s < sample_count; s++)
            quad.coverage |= (passed[s] >> 4 * i & 15) << 4 * s;
        queue->quads[queue->quad_count] = quad;
        queue->quad_count += quad.coverage != 0;
    }
}

/* Returns the blocks that are still whole. What is left of the others goes on as quads. */
static raster_blocks test_blocks(raster_quad_buffer *queue, raster_span *span, raster_blocks blocks)
{
    blocks = raster_hi_z_cull(&queue->occlusion, span->job, &queue->triangles[span->triangle], blocks);
    if (!blocks)
        return 0;
    const raster_kernel *twin = raster_use_block_variant(span->job->depth_kernel, blocks);
    if (!twin) {
        const raster_quad *end =
            raster_blocks_to_quads(blocks, raster_whole_quad(span), &queue->quads[queue->quad_count]);
        queue->quad_count = (uint32_t)(end - queue->quads);
        return 0;
    }
    run_on_blocks(queue, span, twin, blocks);
    if (!span->job->fragment_kernel)
        return 0;
    for (raster_blocks left = queue->block_results.partial; left; left &= left - 1)
        add_survivors(queue, span, raster_first_block(left));
    span->end = queue->tested_count = queue->quad_count;
    return queue->block_results.whole;
}

/* They belong to the latest triangle. If any are left, they end its span. */
static void add_blocks(raster_quad_buffer *queue, raster_blocks blocks)
{
    raster_span *span = &queue->spans[queue->span_count - 1];
    span->triangle = queue->triangle_count - 1;
    queue->has_blocks = true;
    test_depth(queue);
    span->blocks = span->job->depth_kernel ? test_blocks(queue, span, blocks) : blocks;
    begin_span(queue, span->job);
}

/* Whether the next triangle, or the next group of small ones, might not fit. */
static bool is_full(const raster_quad_buffer *queue, uint32_t quad_room)
{
    return queue->triangle_count > RASTER_BUFFERED_TRIANGLES - RASTER_SMALL_GROUP ||
           queue->quad_count > RASTER_BUFFERED_QUADS - quad_room;
}

static void make_room(raster_quad_buffer *queue, const raster_draw_state *job, uint32_t quad_room)
{
    if (!is_full(queue, quad_room))
        return;
    test_depth(queue);
    if (is_full(queue, quad_room))
        raster_quad_buffer_drain(queue);
    begin_span(queue, job);
}

static void add_triangle(raster_quad_buffer *queue, const raster_chunk *chunk, raster_primitive primitive)
{
    scan_group(queue);
    make_room(queue, chunk->job, RASTER_SCAN_ROOM);
    raster_blocks blocks = 0;
    uint32_t count = raster_scan(chunk, primitive, &queue->window, &queue->triangles[queue->triangle_count],
                                 queue->triangle_count, &queue->quads[queue->quad_count], &blocks);
    queue->quad_count += count;
    queue->triangle_count += count || blocks;
    if (blocks)
        add_blocks(queue, blocks);
}

/* Takes the small triangles from `next` on, as far as the group has room, and returns where it stopped. Their
 * vertices come from memory while it fills. */
static const uint16_t *add_to_group(raster_quad_buffer *queue, const raster_chunk *chunk,
                                    const uint16_t *next, const uint16_t *end)
{
    if (!queue->group.count)
        make_room(queue, chunk->job, RASTER_GROUP_ROOM);
    const raster_chunk from = *chunk;
    size_t count = queue->group.count, stride = chunk->job->varying_stride;
    raster_triangle *triangles = &queue->triangles[queue->triangle_count];
    end = next + MIN((size_t)(end - next), RASTER_SMALL_GROUP - count);
    for (; next < end && from.primitives[*next].piece == RASTER_SMALL; next++, count++) {
        const uint16_t *vertices = from.primitives[*next].vertices;
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++) {
            size_t vertex = vertices[i];
            __builtin_prefetch(queue->group.corners[count][i] = &from.screen[vertex]);
            __builtin_prefetch(triangles[count].varyings[i] = from.varyings + vertex * stride);
        }
    }
    queue->group.count = (uint32_t)count;
    if (count == RASTER_SMALL_GROUP)
        scan_group(queue);
    return next;
}

void raster_quad_buffer_add(raster_quad_buffer *queue, const raster_chunk *chunk, const raster_bin_entry *run)
{
    int32_t x = (int32_t)queue->params.tile_x, y = (int32_t)queue->params.tile_y;
    raster_box tile = {x, y, x + RASTER_TILE_SIZE - 1, y + RASTER_TILE_SIZE - 1};
    begin_span(queue, chunk->job);
    queue->window = (raster_tile_scissor){x, y, raster_box_intersect(tile, chunk->job->bounds)};
    for (const uint16_t *next = run->primitives, *end = next + run->count; next < end;) {
        if (chunk->primitives[*next].piece == RASTER_SMALL)
            next = add_to_group(queue, chunk, next, end);
        else
            add_triangle(queue, chunk, chunk->primitives[*next++]);
    }
}
