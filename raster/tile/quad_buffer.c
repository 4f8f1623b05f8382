/* Triangles come in by two paths. Small ones are collected into a group, and scanned together by
 * scan_simd.c. The others are scanned one by one by scan.c, which may also return whole blocks. Where the
 * draw has a scan kernel, either may only set the triangles up, and leave the pixels and early-Z to that.
 * A whole point takes the second path.
 *
 * Early-Z (run_early_z) runs on all the new quads at once, when the draw changes, the buffer fills or
 * blocks come in. Draining the buffer removes hidden surfaces, and then runs the fragment kernel on each
 * span in order.
 */
#include "raster/tile/quad_buffer.h"

#include <stdatomic.h>

#include "raster/draw/block_variant.h"
#include "raster/draw/prefetch.h"
#include "raster/draw/scan_kernel.h"
#include "raster/draw/viewport.h"
#include "raster/tile/blocks.h"
#include "raster/tile/hidden_surfaces.h"
#include "raster/tile/stipple.h"
#include "raster/tile/trace.h"

static void run_kernel(raster_quad_buffer *buffer, raster_span *span, const raster_kernel *kernel)
{
    buffer->params.uniforms = &span->draw->uniforms;
    buffer->params.samples_passed = &span->samples_passed;
    raster_run_kernel(kernel, &buffer->params);
}

static void run_on_quads(raster_quad_buffer *buffer, raster_span *span, const raster_kernel *kernel,
                         uint32_t first, uint32_t end)
{
    buffer->params.triangles = buffer->triangles;
    buffer->params.quads = &buffer->quads[first];
    buffer->params.count = (end - first) / raster_draw_quad_records(span->draw);
    run_kernel(buffer, span, kernel);
}

static void run_on_blocks(raster_quad_buffer *buffer, raster_span *span, const raster_kernel *kernel,
                          raster_blocks blocks)
{
    buffer->params.triangles = &buffer->triangles[span->triangle];
    buffer->params.blocks = blocks;
    buffer->params.block_results = &buffer->block_results;
    run_kernel(buffer, span, kernel);
}

static void trim_to_viewport(raster_quad_buffer *buffer, const raster_draw_state *draw)
{
    const raster_quad *end =
        raster_trim_to_viewport(draw, (int32_t)buffer->params.tile_x, (int32_t)buffer->params.tile_y,
                                &buffer->quads[buffer->tested_count], &buffer->quads[buffer->quad_count]);
    buffer->quad_count = (uint32_t)(end - buffer->quads);
}

/* Tests the quads that are still untested. The early-Z kernel drops those that fail. */
static void test_quads(raster_quad_buffer *buffer)
{
    if (buffer->tested_count == buffer->quad_count)
        return;
    raster_span *span = &buffer->spans[buffer->span_count - 1];
    if (span->draw->viewport_splits_pixels)
        trim_to_viewport(buffer, span->draw);
    if (span->draw->early_z_kernel && buffer->tested_count < buffer->quad_count) {
        uint32_t left = 0;
        buffer->params.count_left = &left;
        run_on_quads(buffer, span, span->draw->early_z_kernel, buffer->tested_count, buffer->quad_count);
        buffer->params.count_left = NULL;
        buffer->quad_count = buffer->tested_count +
                             (span->draw->fragment_kernel ? left * raster_draw_quad_records(span->draw) : 0);
    }
    span->end = buffer->tested_count = buffer->quad_count;
}

static raster_scan_output begin_scan(raster_quad_buffer *buffer)
{
    return (raster_scan_output){&buffer->quads[buffer->quad_count],
                                buffer->scan_kernel ? buffer->boxes : NULL};
}

/* Runs Hi-Z and the scan kernel on the boxes before `end`, and returns the number of strips. */
static uint32_t scan_boxes(raster_quad_buffer *buffer, raster_span *span, const raster_scan_box *end)
{
    const bool has_hi_z = span->draw->hi_z.can_cull;
    buffer->params.triangles = buffer->triangles;
    if (has_hi_z)
        end = buffer->cull_boxes(&buffer->hi_z, span->draw, &buffer->params, buffer->boxes, end);
    if (end == buffer->boxes)
        return 0;
    uint32_t strip_count = 0;
    buffer->params.boxes = buffer->boxes;
    buffer->params.count = (uint64_t)(end - buffer->boxes);
    buffer->params.quads = buffer->strips;
    buffer->params.count_left = &strip_count;
    run_kernel(buffer, span, buffer->scan_kernel);
    buffer->params.count_left = NULL;
    if (has_hi_z)
        raster_hi_z_note_scan(&buffer->hi_z, buffer->boxes, end, buffer->strips, strip_count);
    return strip_count;
}

/* Takes in the quads that a scanner has written, or scans its boxes. */
static void end_scan(raster_quad_buffer *buffer, raster_scan_output end)
{
    buffer->quad_count = (uint32_t)(end.quads - buffer->quads);
    if (!end.boxes || end.boxes == buffer->boxes)
        return;
    test_quads(buffer);
    raster_span *span = &buffer->spans[buffer->span_count - 1];
    uint32_t strip_count = scan_boxes(buffer, span, end.boxes);
    if (!span->draw->fragment_kernel)
        return;
    const raster_quad *last =
        buffer->strips_to_quads(buffer->strips, strip_count, &buffer->quads[buffer->quad_count]);
    span->end = buffer->tested_count = buffer->quad_count = (uint32_t)(last - buffer->quads);
}

static void scan_group(raster_quad_buffer *buffer)
{
    if (!buffer->group.count)
        return;
    raster_scan_output out = begin_scan(buffer);
    buffer->scan_small(buffer->spans[buffer->span_count - 1].draw, &buffer->scissor, &buffer->group,
                       buffer->triangles, buffer->triangle_count, &out);
    buffer->triangle_count += buffer->group.count;
    buffer->group.count = 0;
    end_scan(buffer, out);
}

/* Scans and tests all that has come in for the last span. */
static void run_early_z(raster_quad_buffer *buffer)
{
    scan_group(buffer);
    test_quads(buffer);
    if (!buffer->quad_count && !buffer->has_blocks)
        buffer->triangle_count = 0;
}

/* Returns the first quad of a wave that covers a sample which an earlier one covers too, or `end`. With
 * interlock, any two quads in the same place overlap. `covered` is all zeros before and after. */
static uint32_t find_overlap_in_wave(const raster_draw_state *draw, const raster_quad *quads, uint32_t first,
                                     uint32_t end, uint32_t covered[RASTER_TILE_QUADS])
{
    const uint32_t records = raster_draw_quad_records(draw), always = draw->interlocks ? UINT32_MAX : 0;
    uint32_t at = first;
    for (; at < end; at += records) {
        uint32_t coverage = raster_quad_coverage(&quads[at], records) | always;
        if (covered[quads[at].position] & coverage)
            break;
        covered[quads[at].position] |= coverage;
    }
    for (uint32_t i = first; i < at; i += records)
        covered[quads[i].position] = 0;
    return at;
}

/* The lanes of a wave read the tile at the same time, so blending a quad that overlaps another needs a new
 * wave. Returns the first such quad, or `end`. The answer also holds for narrower waves, which the kernel may
 * have by the time that it runs. */
static uint32_t find_overlap(raster_quad_buffer *buffer, const raster_draw_state *draw, uint32_t first,
                             uint32_t end)
{
    const uint32_t wave_size =
        jit_kernel_width(draw->fragment_kernel->code) / RASTER_QUAD_PIXELS * raster_draw_quad_records(draw);
    const raster_quad *quads = buffer->quads;
    for (uint32_t wave = first; wave < end; wave += wave_size) {
        uint32_t wave_end = MIN(wave + wave_size, end);
        if (quads[wave].triangle == quads[wave_end - 1].triangle)
            continue;
        uint32_t overlap = find_overlap_in_wave(draw, quads, wave, wave_end, buffer->covered);
        if (overlap < wave_end)
            return overlap;
    }
    return end;
}

static void shade_blocks(raster_quad_buffer *buffer, raster_span *span)
{
    const raster_kernel *block_variant = raster_use_block_variant(span->draw->fragment_kernel, span->blocks);
    if (block_variant) {
        run_on_blocks(buffer, span, block_variant, span->blocks);
        return;
    }
    const raster_quad *end =
        raster_blocks_to_quads(span->blocks, raster_whole_quad(span), &buffer->quads[RASTER_BUFFERED_QUADS]);
    run_on_quads(buffer, span, span->draw->fragment_kernel, RASTER_BUFFERED_QUADS,
                 (uint32_t)(end - buffer->quads));
}

/* For pipeline statistics. Such a draw is shaded even where it is hidden, so it has no exposed quads. */
static uint64_t count_invocations(const raster_quad_buffer *buffer, const raster_span *span)
{
    bool by_sample = span->draw->fragment_kernel->source.key->fragment.shades_samples;
    uint64_t count = (uint64_t)__builtin_popcountll(span->blocks) * RASTER_BLOCK_PIXELS *
                     (by_sample ? span->draw->sample_count : 1);
    const unsigned records = raster_draw_quad_records(span->draw);
    for (uint32_t i = span->first; i < span->end; i += records) {
        uint32_t coverage = raster_quad_coverage(&buffer->quads[i], records), pixels = 0;
        for (uint32_t left = coverage; left; left >>= RASTER_QUAD_PIXELS)
            pixels |= left & RASTER_QUAD_MASK;
        count += (uint64_t)__builtin_popcount(by_sample ? coverage : pixels);
    }
    return count;
}

static void shade_span(raster_quad_buffer *buffer, raster_span *span)
{
    const raster_draw_state *draw = span->draw;
    if (draw->stages && draw->stages->counters.statistics[RASTER_FRAGMENT_INVOCATIONS] &&
        draw->fragment_kernel)
        raster_count(draw, RASTER_FRAGMENT_INVOCATIONS, count_invocations(buffer, span));
    for (uint32_t first = span->first, end; first < span->end; first = end) {
        end = draw->reads_tile ? find_overlap(buffer, draw, first, span->end) : span->end;
        run_on_quads(buffer, span, draw->fragment_kernel, first, end);
    }
    if (span->first_exposed < span->end_exposed)
        run_on_quads(buffer, span, draw->fragment_kernel, span->first_exposed, span->end_exposed);
    if (span->blocks)
        shade_blocks(buffer, span);
    if (span->samples_passed)
        atomic_fetch_add_explicit(draw->samples_passed, span->samples_passed, memory_order_relaxed);
}

void raster_quad_buffer_drain(raster_quad_buffer *buffer)
{
    run_early_z(buffer);
    bool has_opaque_draw = false;
    for (uint32_t i = 0; i < buffer->span_count; i++)
        has_opaque_draw |= buffer->spans[i].draw->is_opaque;
    if (has_opaque_draw && buffer->triangle_count > 1)
        raster_remove_hidden_surfaces(buffer);
    for (uint32_t i = 0; i < buffer->span_count; i++) {
        if (i + 2 < buffer->span_count)
            raster_prefetch_descriptors(buffer->spans[i + 2].draw);
        if (i + 1 < buffer->span_count)
            raster_prefetch_buffers(buffer->spans[i + 1].draw);
        shade_span(buffer, &buffer->spans[i]);
    }
    buffer->span_count = buffer->triangle_count = buffer->quad_count = buffer->tested_count = 0;
    buffer->has_blocks = false;
    buffer->hi_z.direction = 0;
}

/* Late-Z runs when the buffer is drained, so a later draw's early-Z would overtake it.
 *
 * Also, a drain in the middle of a draw ends a wave early, which a shader with subgroup operations can
 * see. So such a draw starts with an empty buffer, and where the buffer fills then depends on that draw
 * alone. What earlier draws leave there even varies from frame to frame: their blocks take room as quads
 * only until a block variant is compiled.
 */
static bool must_drain_between(const raster_draw_state *earlier, const raster_draw_state *later)
{
    return (earlier->is_late_z && !later->is_late_z) || later->observes_wave;
}

static void begin_span(raster_quad_buffer *buffer, const raster_draw_state *draw)
{
    const raster_span *last = buffer->span_count ? &buffer->spans[buffer->span_count - 1] : NULL;
    if (last && last->draw == draw && !last->blocks)
        return;
    run_early_z(buffer);
    if (buffer->span_count == RASTER_BUFFERED_SPANS || (last && must_drain_between(last->draw, draw)))
        raster_quad_buffer_drain(buffer);
    raster_hi_z_note_draw(&buffer->hi_z, draw);
    buffer->spans[buffer->span_count++] =
        (raster_span){.draw = draw, .first = buffer->quad_count, .end = buffer->quad_count};
}

/* Adds the quads of a block in which only some samples have passed early-Z. */
static void add_passed_quads(raster_quad_buffer *buffer, const raster_span *span, unsigned block)
{
    const uint64_t *passed = buffer->block_results.passed[block];
    unsigned sample_count = span->draw->sample_count;
    raster_quad quad = raster_whole_quad(span);
    for (unsigned i = 0; i < RASTER_BLOCK_QUADS; i++) {
        quad.position = raster_block_quad(block, i);
        quad.coverage = 0;
        for (unsigned s = 0; s < sample_count; s++)
            quad.coverage |= (passed[s] >> RASTER_QUAD_PIXELS * i & RASTER_QUAD_MASK)
                             << RASTER_QUAD_PIXELS * s;
        buffer->quads[buffer->quad_count] = quad;
        buffer->quad_count += quad.coverage != 0;
    }
}

/* Runs Hi-Z and early-Z on blocks, and returns those that are still whole. What is left of the others goes
 * on as quads. */
static raster_blocks test_blocks(raster_quad_buffer *buffer, raster_span *span, raster_blocks blocks)
{
    blocks = raster_hi_z_cull(&buffer->hi_z, span->draw, &buffer->triangles[span->triangle], blocks);
    if (!blocks)
        return 0;
    const raster_kernel *block_variant = raster_use_block_variant(span->draw->early_z_kernel, blocks);
    if (!block_variant) {
        const raster_quad *end =
            raster_blocks_to_quads(blocks, raster_whole_quad(span), &buffer->quads[buffer->quad_count]);
        buffer->quad_count = (uint32_t)(end - buffer->quads);
        return 0;
    }
    run_on_blocks(buffer, span, block_variant, blocks);
    if (!span->draw->fragment_kernel)
        return 0;
    for (raster_blocks left = buffer->block_results.partial; left; left &= left - 1)
        add_passed_quads(buffer, span, raster_first_block(left));
    span->end = buffer->tested_count = buffer->quad_count;
    return buffer->block_results.whole;
}

/* The blocks belong to the latest triangle. If any pass their tests, they end the span. */
static void add_blocks(raster_quad_buffer *buffer, raster_blocks blocks)
{
    raster_span *span = &buffer->spans[buffer->span_count - 1];
    span->triangle = buffer->triangle_count - 1;
    buffer->has_blocks = true;
    run_early_z(buffer);
    span->blocks = span->draw->early_z_kernel ? test_blocks(buffer, span, blocks) : blocks;
    begin_span(buffer, span->draw);
}

/* Whether the next triangle, or the next group of small ones, might not fit. */
static bool is_full(const raster_quad_buffer *buffer, uint32_t quad_room)
{
    return buffer->triangle_count > RASTER_BUFFERED_TRIANGLES - RASTER_SMALL_GROUP ||
           buffer->quad_count > RASTER_BUFFERED_QUADS - quad_room;
}

static void make_room(raster_quad_buffer *buffer, const raster_draw_state *draw, uint32_t quad_room)
{
    if (!is_full(buffer, quad_room))
        return;
    run_early_z(buffer);
    if (is_full(buffer, quad_room))
        raster_quad_buffer_drain(buffer);
    begin_span(buffer, draw);
}

static inline __attribute__((always_inline)) void add_primitive(raster_quad_buffer *buffer,
                                                                const raster_chunk *chunk,
                                                                raster_primitive primitive,
                                                                raster_scan_function *scan)
{
    scan_group(buffer);
    make_room(buffer, chunk->draw, RASTER_SCAN_ROOM * raster_draw_quad_records(chunk->draw));
    const raster_scan_output start = begin_scan(buffer);
    raster_scan_output out = start;
    raster_blocks blocks = scan(chunk, primitive, &buffer->scissor,
                                &buffer->triangles[buffer->triangle_count], buffer->triangle_count, &out);
    uint32_t count = (uint32_t)(out.quads - start.quads);
    if (count && chunk->draw->stipple.factor)
        count = raster_stipple_quads(chunk->draw, buffer->triangles[buffer->triangle_count].line,
                                     &buffer->scissor, &buffer->quads[buffer->quad_count], count);
    if (chunk->draw->is_traced)
        raster_trace_triangle(buffer, chunk->draw, count);
    buffer->triangle_count += count || blocks || out.boxes != start.boxes;
    end_scan(buffer, (raster_scan_output){start.quads + count, out.boxes});
    if (blocks)
        add_blocks(buffer, blocks);
}

static void add_triangle(raster_quad_buffer *buffer, const raster_chunk *chunk, raster_primitive primitive)
{
    add_primitive(buffer, chunk, primitive, raster_scan);
}

static void add_points(raster_quad_buffer *buffer, const raster_chunk *chunk, const raster_bin_entry *entry)
{
    const uint32_t ahead = 8;
    for (uint32_t i = 0; i < entry->count + ahead; i++) {
        if (i < entry->count) {
            size_t vertex = chunk->primitives[entry->primitives[i]].vertices[0];
            __builtin_prefetch(&chunk->screen[vertex]);
            __builtin_prefetch(chunk->varyings + vertex * chunk->draw->varying_stride);
        }
        if (i >= ahead)
            add_primitive(buffer, chunk, chunk->primitives[entry->primitives[i - ahead]], raster_scan_point);
    }
}

/* Whether a triangle may reach a box's rows. */
static bool reaches_rows(const raster_screen_vertex *const vertices[3], raster_box box)
{
    int32_t top = MIN(MIN(vertices[0]->y, vertices[1]->y), vertices[2]->y);
    int32_t bottom = MAX(MAX(vertices[0]->y, vertices[1]->y), vertices[2]->y);
    return (bottom >= box.top * RASTER_SUBPIXELS) & (top <= (box.bottom + 1) * RASTER_SUBPIXELS);
}

/* Takes the small triangles from `next` on, as far as the group has room, and returns where it stopped. It
 * prefetches their vertices, which arrive while the group fills. A thin band misses most of its tile's
 * triangles, and drops those before they are set up. */
static inline __attribute__((always_inline)) const uint16_t *
add_to_group(raster_quad_buffer *buffer, const raster_chunk *chunk, const uint16_t *next, const uint16_t *end,
             bool is_widened)
{
    if (!buffer->group.count)
        make_room(buffer, chunk->draw, RASTER_GROUP_ROOM);
    const raster_chunk from = *chunk;
    size_t count = buffer->group.count, stride = chunk->draw->varying_stride;
    raster_triangle *triangles = &buffer->triangles[buffer->triangle_count];
    const raster_box band = buffer->band;
    const bool is_thin = band.bottom - band.top < RASTER_TILE_SIZE / 2;
    for (; next < end && count < RASTER_SMALL_GROUP && raster_is_small(from.primitives[*next]); next++) {
        const raster_primitive *primitive = &from.primitives[*next];
        const size_t last = (size_t)primitive->clipped - RASTER_SMALL_TRIANGLE;
        const size_t corners[3] = {last - last % RASTER_CORNERS, last - 1, last};
#pragma GCC unroll 3
        for (unsigned i = 0; i < 3; i++) {
            size_t vertex = primitive->vertices[i];
            __builtin_prefetch(buffer->group.vertices[count][i] =
                                   is_widened ? &from.clipped_vertices[corners[i]].screen
                                              : &from.screen[vertex]);
            __builtin_prefetch(triangles[count].varyings[i] = from.varyings + vertex * stride);
        }
        if (is_widened && from.lines)
            triangles[count].line = &from.lines[last / RASTER_CORNERS];
        count += !is_thin || reaches_rows(buffer->group.vertices[count], band);
    }
    buffer->group.count = (uint32_t)count;
    if (count == RASTER_SMALL_GROUP)
        scan_group(buffer);
    return next;
}

static void add_one_by_one(raster_quad_buffer *buffer, const raster_chunk *chunk,
                           const raster_bin_entry *entry)
{
    for (uint32_t i = 0; i < entry->count; i++) {
        raster_primitive primitive = chunk->primitives[entry->primitives[i]];
        if (raster_is_small(primitive))
            primitive.clipped -= RASTER_SMALL_TRIANGLE;
        add_triangle(buffer, chunk, primitive);
    }
}

void raster_quad_buffer_add(raster_quad_buffer *buffer, const raster_chunk *chunk,
                            const raster_bin_entry *entry)
{
    int32_t x = (int32_t)buffer->params.tile_x, y = (int32_t)buffer->params.tile_y;
    raster_box bounds = raster_box_intersect(buffer->band, chunk->draw->bounds);
    if (raster_box_is_empty(bounds))
        return;
    raster_chunk traced;
    if (chunk->draw->traced && raster_is_traced_tile(chunk->draw, x, y)) {
        traced = *chunk;
        traced.draw = chunk->draw->traced;
        chunk = &traced;
    }
    begin_span(buffer, chunk->draw);
    buffer->scan_kernel = raster_use_scan_kernel(chunk->draw);
    buffer->scissor = (raster_tile_scissor){x, y, bounds};
    if (raster_keeps_points_whole(chunk->draw)) {
        add_points(buffer, chunk, entry);
        return;
    }
    if (chunk->draw->is_traced) {
        add_one_by_one(buffer, chunk, entry);
        return;
    }
    for (const uint16_t *next = entry->primitives, *end = next + entry->count; next < end;) {
        if (!raster_is_small(chunk->primitives[*next]))
            add_triangle(buffer, chunk, chunk->primitives[*next++]);
        else if (raster_is_widened(chunk->draw))
            next = add_to_group(buffer, chunk, next, end, /*is_widened=*/true);
        else
            next = add_to_group(buffer, chunk, next, end, /*is_widened=*/false);
    }
}
