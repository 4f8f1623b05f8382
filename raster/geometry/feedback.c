/* Copies captured outputs from the layout between stages to that of the application's buffers. The bytes of a
 * buffer that no output covers are left alone. */
#include "raster/geometry/feedback.h"

raster_captured *raster_capture(arena *a, const raster_primitive_batch *batch)
{
    const size_t stride = raster_io_stride(batch->layout), count = (size_t)batch->count * batch->size,
                 size = sizeof(raster_captured) + count * stride;
    raster_captured *captured = arena_alloc_raw(a, 1, size);
    if (!captured)
        return NULL;
    *captured = (raster_captured){
        .size = size, .stream = batch->stream, .count = batch->count, .primitive_size = batch->size};
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < stride; at += sizeof(raster_vec4))
            memcpy(captured->vertices + i * stride + at, batch->vertices + batch->indices[i] * stride + at,
                   sizeof(raster_vec4));
    }
    return captured;
}

/* A primitive is written whole, to all the buffers of its stream, or not at all. */
static void place(const raster_draw_state *draw, raster_captured *captured)
{
    raster_feedback_buffer *buffers = draw->stages->feedback;
    size_t capture_count;
    const ir_capture *captures = ir_captures(draw->linkage->last->module, &capture_count);
    uint64_t primitive_bytes[IR_MAX_FEEDBACK_BUFFERS] = {0}, fitting = captured->count;
    for (size_t i = 0; i < capture_count; i++) {
        const ir_capture *capture = &captures[i];
        if (capture->stream == captured->stream && buffers[capture->buffer].address)
            primitive_bytes[capture->buffer] = (uint64_t)capture->stride * captured->primitive_size;
    }
    for (size_t i = 0; i < IR_MAX_FEEDBACK_BUFFERS; i++) {
        if (primitive_bytes[i])
            fitting = MIN(fitting,
                          (buffers[i].size - MIN(buffers[i].offset, buffers[i].size)) / primitive_bytes[i]);
    }
    for (size_t i = 0; i < IR_MAX_FEEDBACK_BUFFERS; i++) {
        captured->places[i] = primitive_bytes[i] && fitting ? buffers[i].address + buffers[i].offset : NULL;
        buffers[i].offset += fitting * primitive_bytes[i];
    }
    _Atomic uint64_t *counters = draw->stages->counters.feedback[captured->stream];
    if (counters) {
        counters[0] += fitting;
        counters[1] += captured->count;
    }
    captured->count = (uint32_t)fitting;
}

void raster_place_captured(const raster_chunk *chunk)
{
    for (raster_captured *captured = chunk->captured; captured; captured = captured->next)
        place(chunk->draw, captured);
}

/* Whether the four captures from this one on are the components of one location, side by side in one buffer.
 */
static bool is_whole_vector(const ir_capture *first, const ir_capture *end)
{
    for (unsigned i = 1; i < 4; i++) {
        if (first + i == end || first[i].word != first->word + i || first[i].buffer != first->buffer ||
            first[i].offset != first->offset + i * sizeof(uint32_t))
            return false;
    }
    return first->word % 4 == 0;
}

static inline void copy_column(uint8_t *to, size_t to_stride, const uint8_t *from, size_t from_stride,
                               size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

static void write_vertices(const raster_shader *shader, const raster_captured *captured)
{
    size_t capture_count, count = (size_t)captured->count * captured->primitive_size;
    const ir_capture *captures = ir_captures(shader->module, &capture_count);
    const size_t stride = raster_io_stride(shader->output_layout);
    for (size_t i = 0; i < capture_count; i++) {
        const ir_capture *capture = &captures[i];
        if (!captured->places[capture->buffer])
            continue;
        uint8_t *to = captured->places[capture->buffer] + capture->offset;
        const uint8_t *from = captured->vertices + raster_io_offset(shader->output_layout, capture->word);
        if (is_whole_vector(capture, captures + capture_count)) {
            copy_column(to, capture->stride, from, stride, count, sizeof(raster_vec4));
            i += 3;
        } else {
            copy_column(to, capture->stride, from, stride, count, sizeof(uint32_t));
        }
    }
}

void raster_write_captured(const raster_chunk *chunk)
{
    for (const raster_captured *captured = chunk->captured; captured; captured = captured->next)
        write_vertices(chunk->draw->linkage->last, captured);
}
