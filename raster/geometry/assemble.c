#include "raster/geometry/assemble.h"

#include "raster/simd/simd.h"

/* A primitive takes `span` vertices, and the next starts `step` further on. Its corners are every `spacing`th
 * of them from `first`; any others are the adjacent vertices, which only a geometry shader would see. */
typedef struct topology {
    uint8_t corners, span, step, first, spacing;
    bool alternates; /* every other triangle is wound backwards */
} topology;

static const topology topologies[] = {
    [VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = {1, 1, 1, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {2, 2, 2, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {2, 2, 1, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {3, 3, 3, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {3, 3, 1, 0, 1, true},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {3, 3, 1, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = {2, 4, 4, 1, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = {2, 4, 1, 1, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = {3, 6, 6, 0, 2, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] = {3, 6, 2, 0, 2, true},
};

unsigned raster_vertices_per_primitive(VkPrimitiveTopology shape)
{
    return topologies[shape].corners;
}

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

static uint32_t index_at(const raster_draw_state *job, uint32_t position)
{
    return position < job->present_indices ? read_index(job->indices, job->index_size, position) : 0;
}

static bool is_restart(const raster_draw_state *job, uint32_t position)
{
    return job->restarts && index_at(job, position) == bit_mask(8 * job->index_size);
}

/* The position after the chunk's last restart. This is on the queue's thread, so it searches from the end,
 * for the byte that a restart is made of. */
static uint32_t find_last_strip(const raster_chunk *chunk)
{
    const raster_draw_state *job = chunk->job;
    size_t size = job->index_size, end = MIN(chunk->first + chunk->count, job->present_indices);
    while (end > chunk->first) {
        const uint8_t *byte =
            memrchr(job->indices + chunk->first * size, UINT8_MAX, (end - chunk->first) * size);
        if (!byte)
            break;
        end = (size_t)(byte - job->indices) / size;
        if (is_restart(job, (uint32_t)end))
            return (uint32_t)end + 1;
    }
    return chunk->strip_start;
}

static uint32_t most_primitives(const raster_draw_state *job)
{
    return job->polygon_mode == VK_POLYGON_MODE_FILL ? RASTER_CHUNK_PRIMITIVES : RASTER_CHUNK_OUTLINES;
}

uint32_t raster_instances_in_chunk(const raster_draw_state *job, uint32_t count)
{
    return most_primitives(job) / (uint32_t)divide_up(MAX(count, 1), topologies[job->topology].step);
}

bool raster_next_chunk(raster_chunk *chunk, uint32_t count)
{
    const raster_draw_state *job = chunk->job;
    topology shape = topologies[job->topology];
    uint32_t left = count - chunk->first - chunk->count;
    if (left < shape.span)
        return false;
    if (job->restarts)
        chunk->strip_start = find_last_strip(chunk);
    chunk->first += chunk->count;
    chunk->count = MIN(left - shape.span + 1, most_primitives(job) * shape.step);
    return true;
}

typedef uint32_t four_indices __attribute__((vector_size(16)));

/* Writes `count` consecutive numbers, and up to three more. */
static void count_from(uint32_t first, uint32_t count, uint32_t *out)
{
    four_indices next = first + (four_indices){0, 1, 2, 3};
    for (uint32_t i = 0; i < count; i += 4, next += 4)
        memcpy(out + i, &next, sizeof next);
}

/* A list without indices shares no vertex. */
static void assemble_in_order(const raster_chunk *chunk, uint32_t corners, raster_assembly *out)
{
    typedef uint16_t eight_corners __attribute__((vector_size(16)));
    eight_corners next = {0, 1, 2, 3, 4, 5, 6, 7};
    for (uint32_t i = 0; i < corners; i += 8, next += 8)
        memcpy(&out->corners[i], &next, sizeof next);
    count_from(chunk->first + (uint32_t)chunk->job->first_vertex, corners, out->vertices);
    out->vertex_count = corners;
}

/* A list whose indices are all there, and are all corners. */
static void copy_indices(const raster_chunk *chunk, uint32_t corners, uint32_t *out)
{
    const raster_draw_state *job = chunk->job;
    const uint8_t *indices = job->indices + (size_t)chunk->first * job->index_size;
    if (job->index_size == 4) {
        memcpy(out, indices, corners * sizeof *out);
        return;
    }
    uint32_t i = 0;
    for (uint16_t eight[8]; i + COUNT_OF(eight) <= corners; i += COUNT_OF(eight)) {
        memcpy(eight, indices + i * sizeof *eight, sizeof eight);
        for (size_t k = 0; k < COUNT_OF(eight); k++)
            out[i + k] = eight[k];
    }
    for (; i < corners; i++)
        out[i] = read_index(indices, 2, i);
}

static bool is_cut_short(const raster_draw_state *job, uint32_t at, unsigned span)
{
    for (unsigned i = 1; job->restarts && i < span; i++) {
        if (is_restart(job, at + i))
            return true;
    }
    return false;
}

/* Adds the primitive at `at`, in a strip that began at `start`. Turning its corners to bring the provoking
 * one to the front keeps its winding. */
static void add_primitive(const raster_draw_state *job, uint32_t start, uint32_t at, raster_assembly *out)
{
    topology shape = topologies[job->topology];
    unsigned odd = shape.alternates && (at - start) / shape.step % 2;
    uint32_t first = at + shape.first;
    uint32_t strip[] = {first, first + (1 + odd) * shape.spacing, first + (2 - odd) * shape.spacing};
    uint32_t fan[] = {at + 1, at + 2, start};
    bool is_fan = job->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
    unsigned corner = job->last_vertex_provokes ? shape.corners - 1 - (odd || is_fan) : 0;
    uint32_t *indices = &out->indices[out->primitive_count++ * shape.corners];
    for (unsigned i = 0; i < shape.corners; i++) {
        indices[i] = index_at(job, (is_fan ? fan : strip)[corner]);
        corner = corner + 1 < shape.corners ? corner + 1 : 0;
    }
}

static void list_indices(const raster_chunk *chunk, raster_assembly *out)
{
    const raster_draw_state *job = chunk->job;
    topology shape = topologies[job->topology];
    uint32_t start = chunk->strip_start;
    out->primitive_count = 0;
    for (uint32_t at = chunk->first; at < chunk->first + chunk->count; at++) {
        if (is_restart(job, at))
            start = at + 1;
        else if ((at - start) % shape.step == 0 && !is_cut_short(job, at, shape.span))
            add_primitive(job, start, at, out);
    }
}

/* What list_indices gives for a triangle strip whose indices are all there and whose first vertices provoke.
 */
static void list_strip(const raster_chunk *chunk, raster_assembly *out)
{
    const raster_draw_state *job = chunk->job;
    const uint64_t restart = job->restarts ? bit_mask(8 * job->index_size) : UINT64_MAX;
    uint32_t a = index_at(job, chunk->first), b = index_at(job, chunk->first + 1), *next = out->indices;
    uint32_t odd = (chunk->first - chunk->strip_start) % 2;
    for (uint32_t at = chunk->first, end = at + chunk->count; at < end; at++) {
        uint32_t c = read_index(job->indices, job->index_size, at + 2);
        next[0] = a;
        next[1 + odd] = b;
        next[2 - odd] = c;
        next += a != restart && b != restart && c != restart ? 3 : 0;
        odd = a != restart && !odd;
        a = b;
        b = c;
    }
    out->primitive_count = (uint32_t)(next - out->indices) / 3;
}

static void assemble_instance(const raster_chunk *chunk, raster_assembly *out)
{
    const raster_draw_state *job = chunk->job;
    topology shape = topologies[job->topology];
    out->primitive_count = (chunk->count + shape.step - 1) / shape.step;
    uint32_t corners = out->primitive_count * shape.corners;
    bool is_plain_list = shape.step == shape.corners && !job->restarts && !job->last_vertex_provokes &&
                         job->index_size != 1 && chunk->first + corners <= job->present_indices;
    if (is_plain_list && !job->index_size) {
        assemble_in_order(chunk, corners, out);
        return;
    }
    if (is_plain_list)
        copy_indices(chunk, corners, out->indices);
    else if (job->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP && !job->last_vertex_provokes &&
             chunk->first + chunk->count + 2 <= job->present_indices)
        list_strip(chunk, out);
    else
        list_indices(chunk, out);
    job->lanes->share_vertices(out, out->primitive_count * shape.corners, (uint32_t)job->first_vertex);
}

static void repeat_for_instances(const raster_chunk *chunk, raster_assembly *out)
{
    const uint32_t vertices = out->vertex_count,
                   corners = out->primitive_count * chunk->job->vertices_per_primitive;
    for (uint32_t n = 0; n < chunk->instance_count; n++) {
        for (uint32_t i = 0; i < vertices; i++) {
            out->vertices[n * vertices + i] = out->vertices[i];
            out->instances[n * vertices + i] = chunk->instance + n;
        }
        for (uint32_t i = 0; i < corners; i++)
            out->corners[n * corners + i] = (uint16_t)(out->corners[i] + n * vertices);
    }
    out->vertex_count *= chunk->instance_count;
    out->primitive_count *= chunk->instance_count;
}

/* The vertex kernel's last wave shades copies of a real vertex. */
static void fill_last_wave(uint32_t *values, uint32_t count, unsigned width)
{
    for (uint32_t i = count; i & (width - 1); i++)
        values[i] = values[0];
}

void raster_assemble(const raster_chunk *chunk, raster_assembly *out)
{
    unsigned width = chunk->job->vertex_kernel->source.width;
    assemble_instance(chunk, out);
    if (chunk->job->mixes_instances) {
        repeat_for_instances(chunk, out);
        fill_last_wave(out->instances, out->vertex_count, width);
    }
    fill_last_wave(out->vertices, out->vertex_count, width);
}
