#include "raster/shade.h"

#include <stdatomic.h>

static void run_kernel(raster_queue *queue, raster_span *span, const raster_kernel *kernel, uint32_t first,
                       uint32_t end)
{
    queue->params.uniforms = &span->job->uniforms;
    queue->params.samples_passed = &span->samples_passed;
    queue->params.triangles = queue->triangles;
    queue->params.quads = &queue->quads[first];
    queue->params.count = end - first;
    raster_run_kernel(kernel, &queue->params);
}

/* Brings the last span up to date with the quads that have been scanned. */
static void test_depth(raster_queue *queue)
{
    if (queue->tested_count == queue->quad_count)
        return;
    raster_span *span = &queue->spans[queue->span_count - 1];
    if (span->job->depth_kernel) {
        uint32_t left = 0;
        queue->params.count_left = &left;
        run_kernel(queue, span, span->job->depth_kernel, queue->tested_count, queue->quad_count);
        queue->params.count_left = NULL;
        queue->quad_count = queue->tested_count + (span->job->fragment_kernel ? left : 0);
    }
    span->end = queue->tested_count = queue->quad_count;
    if (!queue->quad_count)
        queue->triangle_count = 0;
}

/* Goes from the last quad to the first, taking away the samples that have been hidden by then. What is left
 * of a span is packed at its end. */
static void remove_hidden(raster_queue *queue)
{
    uint16_t hidden[RASTER_TILE_QUADS] = {0};
    for (raster_span *span = queue->spans + queue->span_count; span-- > queue->spans;) {
        if (span->job->shades_hidden)
            continue;
        uint16_t hides = span->job->hides ? UINT16_MAX : 0;
        raster_quad *kept = &queue->quads[span->end], *first = &queue->quads[span->first];
        for (const raster_quad *next = kept; next > first;) {
            raster_quad quad = *--next;
            uint16_t before = hidden[quad.position];
            hidden[quad.position] = before | (quad.coverage & hides);
            quad.coverage &= ~before;
            kept[-1] = quad;
            kept -= quad.coverage != 0;
        }
        span->first = (uint32_t)(kept - queue->quads);
    }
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

static void shade_span(raster_queue *queue, raster_span *span)
{
    const raster_job *job = span->job;
    for (uint32_t first = span->first, end; first < span->end; first = end) {
        end = job->reads_tile
                  ? find_overlap(queue->quads, first, span->end, job->fragment_kernel->source.width / 4)
                  : span->end;
        run_kernel(queue, span, job->fragment_kernel, first, end);
    }
    if (span->samples_passed)
        atomic_fetch_add_explicit(job->samples_passed, span->samples_passed, memory_order_relaxed);
}

void raster_queue_drain(raster_queue *queue)
{
    test_depth(queue);
    bool any_hides = false;
    for (uint32_t i = 0; i < queue->span_count; i++)
        any_hides |= queue->spans[i].job->hides;
    if (any_hides && queue->triangle_count > 1)
        remove_hidden(queue);
    for (uint32_t i = 0; i < queue->span_count; i++)
        shade_span(queue, &queue->spans[i]);
    queue->span_count = queue->triangle_count = queue->quad_count = queue->tested_count = 0;
}

static void begin_span(raster_queue *queue, const raster_job *job)
{
    const raster_span *last = queue->span_count ? &queue->spans[queue->span_count - 1] : NULL;
    if (last && last->job == job)
        return;
    test_depth(queue);
    /* A test that waits for its shader must not be overtaken by one that does not. */
    if (queue->span_count == RASTER_QUEUE_SPANS ||
        (last && last->job->tests_depth_late && !job->tests_depth_late))
        raster_queue_drain(queue);
    queue->spans[queue->span_count++] = (raster_span){job, queue->quad_count, queue->quad_count, 0};
}

static bool is_full(const raster_queue *queue)
{
    return queue->triangle_count == RASTER_QUEUE_TRIANGLES ||
           queue->quad_count > RASTER_QUEUE_QUADS - RASTER_SCAN_ROOM;
}

void raster_queue_add_run(raster_queue *queue, const raster_chunk *chunk, const raster_run *run)
{
    int32_t x = (int32_t)queue->params.tile_x, y = (int32_t)queue->params.tile_y;
    raster_box tile = {x, y, x + RASTER_TILE_SIZE - 1, y + RASTER_TILE_SIZE - 1};
    raster_window window = {x, y, raster_box_intersect(tile, chunk->job->bounds)};
    begin_span(queue, chunk->job);
    for (uint32_t i = 0; i < run->count; i++) {
        if (is_full(queue)) {
            test_depth(queue);
            if (is_full(queue))
                raster_queue_drain(queue);
            begin_span(queue, chunk->job);
        }
        uint32_t count = raster_scan(chunk, chunk->primitives[run->primitives[i]], &window,
                                     &queue->triangles[queue->triangle_count], queue->triangle_count,
                                     &queue->quads[queue->quad_count]);
        queue->quad_count += count;
        queue->triangle_count += count != 0;
    }
}
