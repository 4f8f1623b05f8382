/* Assembly lists the indices of each primitive, with the provoking vertex first, and lets the vertex cache
 * find which of them are shared. list_indices handles every topology, primitive restart and indices past
 * the end of their buffer. Plain lists and triangle strips have faster paths with the same results. */
#include "raster/geometry/assemble.h"

_Static_assert(RASTER_CHUNK_OUTLINES / RASTER_MAX_MIXED_DRAW >= 1,
               "an instance of a mixed draw fits in a chunk");

static inline uint32_t read_index(const uint8_t *indices, unsigned size, uint32_t position)
{
    if (size == 0)
        return position;
    if (size == 1)
        return indices[position];
    uint32_t index = 0;
    if (size == 2)
        memcpy(&index, indices + (size_t)position * 2, 2);
    else
        memcpy(&index, indices + (size_t)position * 4, 4);
    return index;
}

static uint32_t index_at(const raster_draw_state *draw, uint32_t position)
{
    return position < draw->present_indices ? read_index(draw->indices, draw->index_size, position) : 0;
}

static bool is_restart(const raster_draw_state *draw, uint32_t position)
{
    return draw->restarts && index_at(draw, position) == bit_mask(8 * draw->index_size);
}

/* Returns the position after the chunk's last primitive restart, which the next chunk needs. This runs on
 * the queue's thread and must be quick, so it searches backwards with memrchr for the byte 0xff, of which
 * a restart index is made. */
static uint32_t find_last_strip(const raster_chunk *chunk)
{
    const raster_draw_state *draw = chunk->draw;
    size_t size = draw->index_size, end = MIN(chunk->first + chunk->count, draw->present_indices);
    while (end > chunk->first) {
        const uint8_t *byte =
            memrchr(draw->indices + chunk->first * size, UINT8_MAX, (end - chunk->first) * size);
        if (!byte)
            break;
        end = (size_t)(byte - draw->indices) / size;
        if (is_restart(draw, (uint32_t)end))
            return (uint32_t)end + 1;
    }
    return chunk->strip_start;
}

/* Whether a restart falls inside the primitive that starts at `at`. */
static bool is_cut_short(const raster_draw_state *draw, uint32_t at, unsigned span)
{
    for (unsigned i = 1; draw->restarts && i < span; i++) {
        if (is_restart(draw, at + i))
            return true;
    }
    return false;
}

/* Whether a primitive starts at `at`. `*start` is where the current strip or fan began, and moves on at a
 * restart. */
static bool starts_primitive(const raster_draw_state *draw, uint32_t at, uint32_t *start)
{
    if (is_restart(draw, at))
        *start = at + 1;
    return at >= *start && (at - *start) % draw->shape.step == 0 && !is_cut_short(draw, at, draw->shape.span);
}

static uint32_t count_primitives(const raster_chunk *chunk)
{
    if (!chunk->draw->restarts)
        return (uint32_t)divide_up(chunk->count, chunk->draw->shape.step);
    uint32_t count = 0, start = chunk->strip_start;
    for (uint32_t at = chunk->first; at < chunk->first + chunk->count; at++)
        count += starts_primitive(chunk->draw, at, &start);
    return count;
}

uint32_t raster_count_input_vertices(const raster_draw_state *draw)
{
    uint32_t count = draw->count;
    for (uint32_t at = 0; draw->restarts && at < draw->present_indices; at++)
        count -= is_restart(draw, at);
    return count;
}

static uint32_t most_primitives(const raster_draw_state *draw)
{
    if (!draw->stages)
        return raster_primitives_in_part(draw);
    return MIN(draw->stages->chunk_primitives, RASTER_CHUNK_VERTICES / MAX(draw->shape.vertex_count, 3u));
}

uint32_t raster_instances_in_chunk(const raster_draw_state *draw, uint32_t count)
{
    return most_primitives(draw) / (uint32_t)divide_up(MAX(count, 1), draw->shape.step);
}

bool raster_next_chunk(raster_chunk *chunk, uint32_t count)
{
    const raster_draw_state *draw = chunk->draw;
    raster_topology shape = draw->shape;
    uint32_t left = count - chunk->first - chunk->count;
    if (left < shape.span)
        return false;
    if (draw->stages)
        chunk->first_id += count_primitives(chunk);
    if (draw->restarts)
        chunk->strip_start = find_last_strip(chunk);
    chunk->first += chunk->count;
    chunk->count = MIN(left - shape.span + 1, most_primitives(draw) * shape.step);
    return true;
}

typedef uint32_t four_indices __attribute__((vector_size(16)));

/* Writes `count` consecutive numbers, four at a time, so it may write up to three more. */
static void count_from(uint32_t first, uint32_t count, uint32_t *out)
{
    four_indices next = first + (four_indices){0, 1, 2, 3};
    for (uint32_t i = 0; i < count; i += 4, next += 4)
        memcpy(out + i, &next, sizeof next);
}

/* A list without indices shares no vertex. */
static void assemble_in_order(const raster_chunk *chunk, uint32_t index_count, raster_assembly *out)
{
    typedef uint16_t eight_indices __attribute__((vector_size(16)));
    eight_indices next = {0, 1, 2, 3, 4, 5, 6, 7};
    for (uint32_t i = 0; i < index_count; i += 8, next += 8)
        memcpy(&out->local_indices[i], &next, sizeof next);
    count_from(chunk->first + (uint32_t)chunk->draw->first_vertex, index_count, out->vertices);
    out->vertex_count = index_count;
}

static void copy_indices(const raster_chunk *chunk, uint32_t index_count, uint32_t *out)
{
    const raster_draw_state *draw = chunk->draw;
    const uint8_t *indices = draw->indices + (size_t)chunk->first * draw->index_size;
    if (draw->index_size == 4) {
        memcpy(out, indices, index_count * sizeof *out);
        return;
    }
    uint32_t i = 0;
    for (uint16_t eight[8]; i + COUNT_OF(eight) <= index_count; i += COUNT_OF(eight)) {
        memcpy(eight, indices + i * sizeof *eight, sizeof eight);
        for (size_t k = 0; k < COUNT_OF(eight); k++)
            out[i + k] = eight[k];
    }
    for (; i < index_count; i++)
        out[i] = read_index(indices, 2, i);
}

/* A triangle of a strip with adjacency, as its vertices and the adjacent ones in turn. The vertices across
 * its shared edges belong to the triangles before and after it, except at the ends of the strip. */
static void list_adjacent_triangle(const raster_draw_state *draw, uint32_t start, uint32_t at,
                                   uint32_t *indices)
{
    const uint32_t span = draw->shape.span, step = draw->shape.step;
    bool is_last =
        at + step + span > draw->count || is_restart(draw, at + span) || is_restart(draw, at + span + 1);
    uint32_t behind = at == start ? at + 1 : at - 2, ahead = is_last ? at + 5 : at + 6;
    const uint32_t even[] = {at, behind, at + 2, ahead, at + 4, at + 3},
                   odd[] = {at, at + 3, at + 4, ahead, at + 2, behind};
    bool is_odd = (at - start) / step % 2;
    unsigned rotation = is_odd && draw->last_vertex_provokes ? 4 : 0;
    for (unsigned i = 0; i < span; i++)
        indices[i] = index_at(draw, (is_odd ? odd : even)[(i + rotation) % span]);
}

/* Adds a patch, or a primitive whose adjacent vertices are wanted. */
static void add_long_primitive(const raster_draw_state *draw, uint32_t start, uint32_t at,
                               raster_assembly *out)
{
    uint32_t *indices = &out->indices[out->primitive_count++ * draw->shape.vertex_count];
    for (unsigned i = 0; i < draw->shape.vertex_count; i++)
        indices[i] = index_at(draw, at + i);
    if (draw->shape.alternates)
        list_adjacent_triangle(draw, start, at, indices);
}

/* Adds the primitive at position `at`, in a strip or fan that began at `start`. Its vertices are rotated,
 * which keeps the winding, to put the provoking one first. Later stages want it last if it is the last that
 * provokes. */
static void add_primitive(const raster_draw_state *draw, uint32_t start, uint32_t at, raster_assembly *out)
{
    raster_topology shape = draw->shape;
    unsigned odd = shape.alternates && (at - start) / shape.step % 2;
    uint32_t first = at + shape.first;
    uint32_t strip[] = {first, first + (1 + odd) * shape.spacing, first + (2 - odd) * shape.spacing};
    uint32_t fan[] = {at + 1, at + 2, start};
    bool is_fan = draw->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
    unsigned vertex = draw->last_vertex_provokes ? shape.vertex_count - 1 - (odd || is_fan) : 0;
    if (draw->last_vertex_provokes && draw->stages)
        vertex = (vertex + 1) % shape.vertex_count;
    uint32_t *indices = &out->indices[out->primitive_count++ * shape.vertex_count];
    for (unsigned i = 0; i < shape.vertex_count; i++) {
        indices[i] = index_at(draw, (is_fan ? fan : strip)[vertex]);
        vertex = vertex + 1 < shape.vertex_count ? vertex + 1 : 0;
    }
}

static void list_indices(const raster_chunk *chunk, raster_assembly *out)
{
    const raster_draw_state *draw = chunk->draw;
    uint32_t start = chunk->strip_start;
    out->primitive_count = 0;
    for (uint32_t at = chunk->first; at < chunk->first + chunk->count; at++) {
        if (!starts_primitive(draw, at, &start))
            continue;
        if (draw->shape.vertex_count > 3)
            add_long_primitive(draw, start, at, out);
        else
            add_primitive(draw, start, at, out);
    }
}

/* A faster list_indices, for a triangle strip with no index past the end of its buffer. */
static void list_strip(const raster_chunk *chunk, raster_assembly *out)
{
    const raster_draw_state *draw = chunk->draw;
    const uint64_t restart = draw->restarts ? bit_mask(8 * draw->index_size) : UINT64_MAX;
    uint32_t a = index_at(draw, chunk->first), b = index_at(draw, chunk->first + 1), *next = out->indices;
    const bool is_last = draw->last_vertex_provokes;
    uint32_t odd = (chunk->first - chunk->strip_start) % 2;
    for (uint32_t at = chunk->first, end = at + chunk->count; at < end; at++) {
        uint32_t c = read_index(draw->indices, draw->index_size, at + 2);
        next[0] = is_last ? c : a;
        next[1 + odd] = is_last ? a : b;
        next[2 - odd] = is_last ? b : c;
        next += a != restart && b != restart && c != restart ? 3 : 0;
        odd = a != restart && !odd;
        a = b;
        b = c;
    }
    out->primitive_count = (uint32_t)(next - out->indices) / 3;
}

static bool has_restart(const raster_draw_state *draw, const uint32_t *indices, uint32_t count)
{
    const uint32_t restart = (uint32_t)bit_mask(8 * draw->index_size);
    bool found = false;
    for (uint32_t i = 0; draw->restarts && i < count; i++)
        found |= indices[i] == restart;
    return found;
}

/* OpenGL's convention: rotates each line or triangle of a list, to put its last vertex first. */
static void put_last_vertices_first(raster_assembly *out, unsigned vertex_count)
{
    uint16_t *each = out->local_indices, *end = each + (size_t)out->primitive_count * vertex_count;
    for (; each < end; each += vertex_count) {
        uint16_t last = each[vertex_count - 1];
        each[vertex_count - 1] = each[vertex_count - 2];
        each[1] = each[0];
        each[0] = last;
    }
}

/* A faster list_indices and vertex cache, for a list with no adjacency, no restart in the chunk and no index
 * past the end of its buffer. False if it is not such a list. */
static bool assemble_list(const raster_chunk *chunk, raster_reuse_function *reuse_vertices,
                          raster_assembly *out)
{
    const raster_draw_state *draw = chunk->draw;
    raster_topology shape = draw->shape;
    out->primitive_count = (chunk->count + shape.step - 1) / shape.step;
    uint32_t index_count = out->primitive_count * shape.vertex_count;
    if (shape.step != shape.vertex_count || draw->index_size == 1 ||
        chunk->first + index_count > draw->present_indices ||
        (chunk->first - chunk->strip_start) % shape.step)
        return false;
    if (draw->index_size) {
        copy_indices(chunk, index_count, out->indices);
        if (has_restart(draw, out->indices, index_count))
            return false;
        reuse_vertices(out, index_count, (uint32_t)draw->first_vertex);
    } else {
        assemble_in_order(chunk, index_count, out);
    }
    if (draw->last_vertex_provokes && !draw->stages && shape.vertex_count > 1)
        put_last_vertices_first(out, shape.vertex_count);
    return true;
}

static void assemble_instance(const raster_chunk *chunk, raster_reuse_function *reuse_vertices,
                              raster_assembly *out)
{
    const raster_draw_state *draw = chunk->draw;
    if (assemble_list(chunk, reuse_vertices, out))
        return;
    if (draw->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP &&
        !(draw->last_vertex_provokes && draw->stages) &&
        chunk->first + chunk->count + 2 <= draw->present_indices)
        list_strip(chunk, out);
    else
        list_indices(chunk, out);
    reuse_vertices(out, out->primitive_count * draw->shape.vertex_count, (uint32_t)draw->first_vertex);
}

static void repeat_for_instances(const raster_chunk *chunk, raster_assembly *out)
{
    const uint32_t vertices = out->vertex_count,
                   index_count = out->primitive_count * chunk->draw->vertices_per_primitive;
    for (uint32_t n = 0; n < chunk->instance_count; n++) {
        for (uint32_t i = 0; i < vertices; i++) {
            out->vertices[n * vertices + i] = out->vertices[i];
            out->instances[n * vertices + i] = chunk->instance + n;
        }
        for (uint32_t i = 0; i < index_count; i++)
            out->local_indices[n * index_count + i] = (uint16_t)(out->local_indices[i] + n * vertices);
    }
    out->vertex_count *= chunk->instance_count;
    out->primitive_count *= chunk->instance_count;
}

void raster_fill_last_wave(uint32_t *values, uint32_t count, unsigned width)
{
    for (uint32_t i = count; i & (width - 1); i++)
        values[i] = values[0];
}

void raster_assemble(const raster_chunk *chunk, raster_reuse_function *reuse_vertices, raster_assembly *out)
{
    const raster_draw_state *draw = chunk->draw;
    unsigned width =
        (draw->stages ? draw->stages->kernels[IR_STAGE_VERTEX] : draw->vertex_kernel)->source.width;
    assemble_instance(chunk, reuse_vertices, out);
    if (draw->mixes_instances) {
        repeat_for_instances(chunk, out);
        raster_fill_last_wave(out->instances, out->vertex_count, width);
    }
    raster_fill_last_wave(out->vertices, out->vertex_count, width);
}
